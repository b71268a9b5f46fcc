package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/model/proof"
	"sluice/internal/state/project"
	"sluice/internal/work/scaffold"
	"sluice/internal/work/setup"
)

func (a *app) initCommand() *cobra.Command {
	var request scaffold.Request
	var github, yes bool
	command := &cobra.Command{
		Use: "init", Short: "Set Sluice up in this repository, or with --config, scaffold a new project",
		Args: cobra.NoArgs,
		Long: "Init detects the agent and the test command, and commits sluice.toml and skills for chat agents.\n" +
			"With --config, it scaffolds a new project in a folder of its own.",
		Example: "  sluice init\n  sluice init --config project.yaml --stack go",
	}
	flags, forNew := command.Flags(), pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags, forNew.SortFlags = false, false
	addAgentFlag(flags, &request.Overrides)
	addTestFlag(flags, &request.Overrides)
	flags.BoolVar(&github, "github", false, "also write a GitHub workflow that runs the gates on pull requests")
	flags.BoolVar(&request.NoSkills, "no-skills", false, "leave out the skills, AGENTS.md and CLAUDE.md")
	forNew.StringVar(&request.Config, "config", "",
		"scaffold a new project from this `file`: project.yaml or project.config")
	forNew.BoolVarP(&yes, "yes", "y", false, "scaffold a new project from sample values, if there is no --config")
	forNew.StringVar(&request.Stack, "stack", "",
		"add a skeleton with its scenario runner for this `stack`: go, python or typescript")
	forNew.StringVar(&request.Out, "out", ".", "the `folder` that gets the new project's folder")
	forNew.BoolVar(&request.DryRun, "dry-run", false, "list the new project's files, and write none")
	forNew.BoolVar(&request.NoGit, "no-git", false, "make no repository and no commit")
	forNew.BoolVar(&request.NoSample, "no-sample-req", false, "leave out the sample requirement REQ-000")
	forNew.BoolVar(&request.Force, "force", false, "add the missing files to a folder that exists; nothing is replaced")
	flags.AddFlagSet(forNew)
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		switch {
		case request.Config == "" && !yes:
			forNew.VisitAll(func(flag *pflag.Flag) {
				if flag.Changed {
					err = fmt.Errorf("--%s is for a new project, which needs --config FILE", flag.Name)
				}
			})
			if err == nil {
				a.inProject(func(ctx context.Context, p *project.Project, _ []string) (reply, error) {
					const why = "Running the tests once, in a clean checkout. " +
						"For a shorter command, press Ctrl-C and give --test-cmd."
					defer a.explainWait(why)()
					return initExisting(ctx, p, a.dir, request.Overrides, !request.NoSkills, github)
				})(command, args)
			}
		case github:
			err = errors.New("--github is for a project that exists: run `sluice init --github` in the new one")
		case a.dir != ".":
			err = errors.New("--project-dir is for a project that exists, and --out says where a new one goes")
		default:
			a.show(initNew(command.Context(), request))
		}
		return err
	}
	return command
}

func initNew(ctx context.Context, request scaffold.Request) (reply, error) {
	outcome, err := scaffold.Create(ctx, request)
	if len(outcome.Written) == 0 && err != nil {
		return reply{findings: outcome.Findings}, err
	}
	return reply{payload: asJSON(outcome), findings: outcome.Findings, text: func(out io.Writer) {
		verb := "Wrote"
		if outcome.Committed {
			verb = "Wrote and committed"
		} else if request.DryRun {
			verb = "Would write"
		}
		fmt.Fprintf(out, "%s %s in %s\n", verb, finding.Count(len(outcome.Written), "file"), outcome.ProjectDir)
		for _, name := range outcome.Written {
			fmt.Fprintf(out, "  %s\n", name)
		}
		if err == nil && !request.DryRun {
			fmt.Fprintf(out, "Next, in that folder: %s\n", outcome.Next)
		}
	}}, err
}

func initExisting(
	ctx context.Context, p *project.Project, dir string, overrides config.Overrides, skills, github bool,
) (reply, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return reply{}, err
	}
	outcome, err := setup.Init(ctx, p, dir, overrides)
	if err == nil {
		err = outcome.Generate(ctx, p, skills, github)
	}
	return reply{payload: asJSON(outcome), findings: outcome.Findings, text: func(out io.Writer) {
		if len(outcome.Written) > 0 {
			fmt.Fprintf(out, "Wrote and committed %s.\n", strings.Join(outcome.Written, ", "))
			if outcome.Agent != "" {
				fmt.Fprintf(out, "Agent: %s\n", outcome.Agent)
			}
			if len(outcome.Stacks) > 0 {
				fmt.Fprintf(out, "Stack: %s\n", strings.Join(outcome.Stacks, ", "))
			}
			for _, trial := range outcome.Trials {
				fmt.Fprintf(out, "Tests: %s\n", trial)
			}
		}
		if err == nil {
			fmt.Fprintf(out, "Next: %s\n", outcome.NextCommand)
		}
	}}, err
}

func (a *app) adoptCommand() *cobra.Command {
	return &cobra.Command{
		Use: "adopt", Short: "Record what the checks already find as debt, which can only shrink", Args: cobra.NoArgs,
		Run: a.inProject(func(ctx context.Context, p *project.Project, _ []string) (reply, error) {
			adoption, err := setup.Adopt(ctx, p)
			return reply{payload: asJSON(adoption), findings: adoption.Findings, text: func(out io.Writer) {
				for _, name := range slices.Sorted(maps.Keys(adoption.Debt)) {
					fmt.Fprintf(out, "Debt: %s, %s\n", name, finding.Count(adoption.Debt[name], "finding"))
				}
				if failing := len(adoption.FailingTests); failing > 0 {
					fmt.Fprintf(out, "Accepted, and left out of proofs: %s\n", finding.Count(failing, "failing test"))
				}
				for _, trial := range adoption.Trials {
					fmt.Fprintf(out, "Tests: %s\n", trial)
				}
				if err == nil {
					said := "Nothing new to record. The tests are accepted as they are now."
					if adoption.Written {
						said = "Wrote and committed " + proof.DebtFile + "."
					}
					fmt.Fprintln(out, said)
				}
			}}, err
		}),
	}
}
