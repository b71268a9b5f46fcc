package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"sluice/internal/base/finding"
	"sluice/internal/state/project"
	"sluice/internal/work/specops"
)

func (a *app) specopsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "specops", Short: "Install domain packs, and keep them up to date",
		Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.specopsAdd(), a.specopsDiff(), a.specopsSync(), a.specopsRemove())
	return command
}

type specopsWork func(context.Context, *project.Project, specops.Options) (specops.Report, error)

// specopsVerb gives a command the flags that all four have, and has it run work.
func (a *app) specopsVerb(
	command *cobra.Command, options *specops.Options, work specopsWork, text func(io.Writer, specops.Report),
) {
	flags := command.Flags()
	flags.SortFlags = false
	dir := flags.String("project-dir", ".", "the project's `folder`")
	flags.StringVar(&options.CacheDir, "cache-dir", "",
		"the `folder` that keeps fetched packs (default: in your cache)")
	flags.BoolVar(&options.Offline, "offline", false, "fetch nothing, as CSDA_OFFLINE=1 does")
	flags.BoolVar(&options.DryRun, "dry-run", false, "say what would happen, and write nothing")
	command.Run = func(command *cobra.Command, args []string) {
		offline := os.Getenv("CSDA_OFFLINE")
		options.Offline = options.Offline || offline == "1" || offline == "true"
		run := func(ctx context.Context, p *project.Project, _ []string) (reply, error) {
			report, err := work(ctx, p, *options)
			return reply{payload: asJSON(report), findings: report.Findings, text: func(out io.Writer) {
				var told strings.Builder
				if err == nil {
					text(&told, report)
				}
				fmt.Fprint(out, finding.Plain(told.String()))
			}}, err
		}
		a.handle(command.Context(), *dir, args, run)
	}
}

func addPackFlags(command *cobra.Command, options *specops.Options, pack string) {
	flags := command.Flags()
	flags.StringVar(&options.Pack, "pack", "", pack)
	flags.StringVar(&options.Version, "pack-version", "", "the pack's `tag`, branch or commit")
	options.Vars = map[string]string{}
	flags.Func("var", "a template variable, as `KEY=VALUE`; the lock keeps it", func(pair string) error {
		key, value, hasValue := strings.Cut(pair, "=")
		if !hasValue || !regexp.MustCompile(`^[A-Z][A-Z0-9_]*$`).MatchString(key) {
			return errors.New("write it as KEY=VALUE, with the key in capitals")
		}
		options.Vars[key] = value
		return nil
	})
}

func addMergeFlags(command *cobra.Command, options *specops.Options) {
	flags := command.Flags()
	flags.BoolVar(&options.Force, "force", false, "replace your committed edits with the pack's version")
	flags.BoolVar(&options.AbortOnConflict, "abort-on-conflict", false, "write nothing if anything conflicts")
	flags.BoolVar(&options.AcceptMoved, "accept-moved", false,
		"take a version that names another commit than it did when it was locked")
	command.MarkFlagsMutuallyExclusive("force", "abort-on-conflict")
}

func (a *app) specopsAdd() *cobra.Command {
	var options specops.Options
	var source specops.Source
	command := &cobra.Command{
		Use: "add", Short: "Install a pack", Args: cobra.NoArgs,
		Example: "  sluice specops add --pack-repo https://example.com/parking.git --pack-version v0.1.0 " +
			"--pack backend --var DOMAIN=parking",
		PreRunE: func(*cobra.Command, []string) error {
			switch {
			case options.Pack == "":
				return errors.New("--pack is missing")
			case (source.Repo == "") == (source.Root == ""):
				return errors.New("give either --pack-repo or --pack-root")
			case source.Repo != "" && options.Version == "":
				return errors.New("--pack-repo needs --pack-version")
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVar(&source.Repo, "pack-repo", "", "the `address` of the git repository that has the pack")
	flags.StringVar(&source.Root, "pack-root", "", "a `folder` of packs, in place of a repository")
	addPackFlags(command, &options, "the pack's `id`: the folder that holds its pack.yaml")
	flags.StringVar(&source.IDPrefix, "id-prefix", "",
		"a `word` for the pack's ids: AUTH makes REQ-001 into REQ-AUTH-001")
	flags.StringVar(&source.Name, "name", "", "the pack's `name` in this project (default: its id)")
	addMergeFlags(command, &options)
	add := func(ctx context.Context, p *project.Project, options specops.Options) (specops.Report, error) {
		return specops.Add(ctx, p, source, options)
	}
	a.specopsVerb(command, &options, add, printSynced)
	return command
}

const whichPack = "the `name` of one pack (default: all)"

func (a *app) specopsDiff() *cobra.Command {
	var options specops.Options
	command := &cobra.Command{
		Use: "diff", Short: "Show what a pack's authors changed, in requirements and then in files",
		Args: cobra.NoArgs,
	}
	addPackFlags(command, &options, whichPack)
	a.specopsVerb(command, &options, specops.Diff, printPackDiff)
	flags := command.Flags()
	flags.BoolVar(&a.json, "plan", false, "the same as --json")
	flags.BoolFunc("as-change", "", func(string) error {
		//nolint:staticcheck // it starts with a name
		return errors.New("Sluice has no change folders; sync on a branch, and review that")
	})
	flags.Lookup("as-change").Hidden = true
	return command
}

func (a *app) specopsSync() *cobra.Command {
	var options specops.Options
	command := &cobra.Command{
		Use: "sync", Short: "Merge what changed in the packs, and keep your edits", Args: cobra.NoArgs,
	}
	addPackFlags(command, &options, whichPack)
	addMergeFlags(command, &options)
	a.specopsVerb(command, &options, specops.Sync, printSynced)
	return command
}

func (a *app) specopsRemove() *cobra.Command {
	var options specops.Options
	command := &cobra.Command{
		Use: "remove NAME", Short: "Take out what a pack brought, as far as you did not edit it",
		Args: cobra.ExactArgs(1),
		PreRunE: func(_ *cobra.Command, args []string) error {
			options.Pack = args[0]
			if options.Pack == "" {
				return errors.New("the pack's name is empty")
			}
			return nil
		},
	}
	a.specopsVerb(command, &options, specops.Remove, printSynced)
	return command
}

func printRequirementChanges(out io.Writer, p specops.PackReport) {
	if p.From == "" || p.From == p.To {
		fmt.Fprintln(out, p.Name, p.To)
	} else {
		fmt.Fprintln(out, p.Name, p.From, "→", cmp.Or(p.To, "removed"))
	}
	list := func(how string, requirements []specops.Requirement) {
		for _, r := range requirements {
			fmt.Fprintf(out, "  %-11s %s  %s\n", how, r.ID, finding.Line(r.Title, 72))
		}
	}
	list("added", p.Requirements.Added)
	list("changed", p.Requirements.Changed)
	list("removed", p.Requirements.Removed)
	if len(p.Requirements.Added)+len(p.Requirements.Changed)+len(p.Requirements.Removed) == 0 {
		fmt.Fprintln(out, "  The pack changes no requirement.")
	}
}

func printSynced(out io.Writer, report specops.Report) {
	for _, p := range report.Packs {
		printRequirementChanges(out, p)
		for _, file := range p.Files {
			onlyYours := file.Outcome == specops.Kept && file.Upstream == specops.Unchanged
			if file.Outcome != specops.Unchanged && !onlyYours {
				fmt.Fprintf(out, "  %-11s %s\n", file.Outcome, file.Path)
			}
		}
	}
	printStale(out, report)
	switch {
	case report.Written && !report.Findings.Failed():
		fmt.Fprintln(out, "Review and commit the result; `sluice plan` shows what is left to build.")
	case !report.Written:
		fmt.Fprintln(out, "Nothing was written.")
	}
}

func printStale(out io.Writer, report specops.Report) {
	if len(report.Stale) > 0 {
		fmt.Fprintln(out, "Done before, and to be built again:", strings.Join(report.Stale, ", "))
	}
}

func printPackDiff(out io.Writer, report specops.Report) {
	var patches strings.Builder
	for _, p := range report.Packs {
		printRequirementChanges(out, p)
		for _, file := range p.Files {
			if file.Upstream != specops.Unchanged {
				remark := map[specops.Outcome]string{
					specops.Merged:   "  (merges with what you have)",
					specops.Conflict: "  (conflicts with your edit)",
					specops.Kept:     "  (yours stays)",
				}[file.Outcome]
				fmt.Fprintf(out, "  %-11s %s%s\n", file.Upstream, file.Path, remark)
				patches.WriteString("\n" + file.Patch)
			}
		}
	}
	printStale(out, report)
	fmt.Fprint(out, patches.String())
}
