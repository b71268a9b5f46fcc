package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"sluice/internal/base/finding"
	"sluice/internal/state/project"
	"sluice/internal/work/release"
)

func (a *app) changelogCommand() *cobra.Command {
	var write bool
	command := &cobra.Command{
		Use: "changelog", Short: "Show what is not released, or add it to CHANGELOG.md", Args: cobra.NoArgs,
		Run: a.inProject(func(ctx context.Context, p *project.Project, _ []string) (reply, error) {
			shown, err := release.ShowChangelog(ctx, p, write)
			if err != nil {
				return reply{}, err
			}
			return reply{payload: asJSON(shown), text: func(out io.Writer) {
				fmt.Fprintln(out, cmp.Or(strings.TrimSpace(finding.Plain(shown.Notes)), "Nothing is unreleased."))
				if shown.Written {
					fmt.Fprintf(out, "\nChanged, for you to reword and commit: %s\n", shown.File)
				} else if shown.Added > 0 {
					lines := finding.Count(shown.Added, "line")
					fmt.Fprintf(out, "\n`sluice changelog --write` adds %s to %s.\n", lines, shown.File)
				}
			}}, nil
		}),
	}
	command.Flags().BoolVar(&write, "write", false, "add the missing entries to the file, and change none that it has")
	return command
}
