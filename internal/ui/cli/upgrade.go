package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"sluice/internal/base/finding"
	"sluice/internal/state/project"
	"sluice/internal/work/setup"
)

func (a *app) upgradeCommand() *cobra.Command {
	var check bool
	command := &cobra.Command{
		Use: "upgrade", Short: "Render the generated files again, and keep your edits", Args: cobra.NoArgs,
		Long: "Upgrade brings the skills, AGENTS.md, CLAUDE.md and the GitHub workflow that init wrote to this\n" +
			"version of Sluice, and merges your edits. The result is yours to commit.",
		Run: a.inProject(func(ctx context.Context, p *project.Project, _ []string) (reply, error) {
			done, err := setup.Upgrade(ctx, p, check)
			if check && len(done.Files) > 0 {
				message := finding.Count(len(done.Files), "file") + " would change"
				const fix = "run `sluice upgrade`, and commit the result"
				done.Findings = append(done.Findings, finding.New("outdated", message, fix))
			}
			return reply{payload: asJSON(done), findings: done.Findings, text: func(out io.Writer) {
				for _, change := range done.Files {
					fmt.Fprintf(out, "%-8s  %s\n", change.Action, finding.Plain(change.File))
				}
				switch {
				case err != nil || done.Findings.Failed():
				case len(done.Files) == 0:
					fmt.Fprintln(out, "Nothing to upgrade.")
				default:
					fmt.Fprintln(out, "Next: read `git diff`, and commit these files together")
				}
			}}, err
		}),
	}
	command.Flags().BoolVar(&check, "check", false, "write nothing, and exit 1 if something would change")
	return command
}
