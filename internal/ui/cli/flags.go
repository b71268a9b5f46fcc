package cli

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/judge/review"
	"sluice/internal/state/project"
	"sluice/internal/work/deliver"
)

// count is a flag for a number of one or more.
type count struct{ value *int }

func (c count) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return errors.New("it must be a whole number, 1 or more")
	}
	*c.value = n
	return nil
}

func (count) String() string { return "" }
func (count) Type() string   { return "n" }

func addTypeFlag(flags *pflag.FlagSet, into *spec.Type) {
	const usage = "the `kind` of work: feature, fix, refactor, docs, chore or test"
	flags.Func("type", usage, func(name string) (err error) {
		*into, err = spec.ParseType(name)
		if err != nil {
			return errors.New(finding.From(err)[0].Fix)
		}
		return nil
	})
}

func addAgentFlag(flags *pflag.FlagSet, into *config.Overrides) {
	agents := strings.Join(config.NativeAgents, ", ")
	flags.StringVar(&into.Agent, "agent", "", "the `agent`: "+agents+", or a command with {prompt_file}")
	flags.StringVar(&into.Model, "model", "", "the agent's `model`")
}

func addTestFlag(flags *pflag.FlagSet, into *config.Overrides) {
	flags.StringVar(&into.TestCommand, "test-cmd", "",
		"the `command` that runs the tests; {report} in it asks for JUnit XML")
}

func addTimeoutFlag(flags *pflag.FlagSet, into *config.Overrides) {
	flags.Var(&into.Timeout, "timeout",
		"the limit on each agent call and command, as seconds or like 45m (default 30m)")
}

// runFlags are the arguments of run, which plan and prompt take too.
type runFlags struct {
	request          deliver.Request
	land, reviewPlan bool
	flags            *pflag.FlagSet
}

func addRunFlags(command *cobra.Command) *runFlags {
	f := &runFlags{flags: command.Flags()}
	flags := f.flags
	options := &f.request.Options
	flags.SortFlags = false
	flags.StringSliceVar(&f.request.IDs, "req", nil, "a requirement's `id`, as an argument would name it")
	flags.StringVar(&f.request.Ask, "ask", "", "deliver this `text` and no requirement")
	flags.StringVar(&f.request.Spike, "spike", "",
		"have several builders answer this `question`; only the decision record that you choose lands")
	flags.StringArrayVar(&f.request.Variants, "variant", nil,
		"an `option` for a spike to try; give two to four, or none for two free tries")
	flags.Func("min-color", "raise the work to this `color`: yellow or red", func(name string) error {
		f.request.MinColor = risk.Color(strings.ToLower(name))
		if !f.request.MinColor.Above("") {
			return errors.New("use green, yellow or red")
		}
		return nil
	})
	addTypeFlag(flags, &f.request.Type)
	flags.BoolVar(&f.request.Breaking, "breaking", false, "mark the work as a breaking change")
	flags.BoolVar(&f.request.Retry, "retry", false,
		"get the changes going again if they are parked, waiting or rejected")
	flags.BoolVar(&f.land, "land", false, "land what is ready at the end")
	flags.BoolVar(&f.reviewPlan, "review-plan", false,
		"first have a reviewer read the plan for contradictions and defects")
	flags.BoolVar(&options.NoReview, "no-review", false, "skip the reviewer")
	flags.BoolVar(&options.IgnoreClaims, "ignore-claims", false, "work also on what somebody has claimed on the board")
	flags.StringArrayVar(&options.Allow, "allow", nil, "sensitive files that match this `glob` need no approval")
	flags.Var(count{&options.Jobs}, "jobs", "how many agents work at once (default 6)")
	flags.Var(count{&options.Attempts}, "max-attempts", "how many attempts a task gets (default 3)")
	const budgetUsage = "the most that the run may cost, in `dollars` (default: $15 for each task)"
	flags.Func("budget", budgetUsage, func(text string) (err error) {
		options.BudgetUSD, err = strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
		if err != nil || !(options.BudgetUSD > 0) || math.IsInf(options.BudgetUSD, 0) {
			return errors.New("it must be an amount above 0, such as 40 or 12.50")
		}
		return nil
	})
	addTimeoutFlag(flags, &options.Overrides)
	addAgentFlag(flags, &options.Overrides)
	addTestFlag(flags, &options.Overrides)
	flags.StringVar(&f.request.Branch, "base-branch", "", "the `branch` to build on (default: the one checked out)")
	return f
}

// with returns the request once the positional arguments are added: ids, or one plan.
func (f *runFlags) with(ids []string) (deliver.Request, error) {
	request := f.request
	request.IDs = append(request.IDs, ids...)
	if f.flags.Changed("spike") || len(request.Variants) > 0 {
		if len(request.Variants) == 0 {
			request.Variants = []string{"", ""}
		}
		n := len(request.Variants)
		twoToFour := n >= 2 && n <= 4
		if strings.TrimSpace(request.Spike) == "" || !twoToFour || len(request.IDs) > 0 || request.Ask != "" {
			const fix = `sluice run --spike "Which queue?" --variant Redis --variant Postgres`
			return request, finding.Usage("usage", "a spike is one question with two to four variants", fix)
		}
	}
	at := slices.IndexFunc(ids, isPath)
	if at >= 0 {
		path, err := filepath.Abs(ids[at])
		_, statErr := os.Stat(path)
		if err != nil || statErr != nil {
			const fix = "name a plan file, or a folder of plans"
			return request, finding.Usage("no_plan", "there is no file or folder "+ids[at], fix)
		}
		if len(request.IDs) > 1 || request.Ask != "" {
			const fix = "name one file, or the folder that holds the plans"
			return request, finding.Usage("usage", "a plan goes alone", fix)
		}
		// Only the folders are resolved, so that a plan which is a link keeps its name.
		dir, err := filepath.EvalSymlinks(filepath.Dir(path))
		request.IDs = nil
		request.Plan = filepath.Join(dir, filepath.Base(path))
		return request, err
	}
	switch asked := f.flags.Changed("ask"); {
	case f.reviewPlan:
		return request, finding.Usage("usage", "--review-plan needs a plan", "name the plan's file or folder")
	case asked && strings.TrimSpace(request.Ask) == "":
		return request, finding.Usage("usage", "--ask is empty", `say what to do: --ask "Fix the typo in the README"`)
	case asked && len(request.IDs) > 0:
		const fix = "put the whole text in quotes, or run them one after the other"
		return request, finding.Usage("usage", "--ask and requirement ids cannot go together", fix)
	}
	return request, nil
}

// isPath tells a plan from an id, which has no slash and no dot, and is not the name of a file.
func isPath(argument string) bool {
	_, err := os.Stat(argument)
	return strings.ContainsAny(argument, `/\.`) || err == nil && !strings.HasPrefix(strings.ToUpper(argument), "REQ-")
}

// reviewed returns what a reviewer finds in the plan, if that was asked for.
func (f *runFlags) reviewed(ctx context.Context, p *project.Project, request deliver.Request) finding.List {
	if !f.reviewPlan {
		return nil
	}
	found, err := review.Plan(ctx, p, review.PlanRequest{
		Selection: request.Selection, Branch: request.Branch, Overrides: request.Options.Overrides,
	})
	return append(found, finding.From(err)...)
}
