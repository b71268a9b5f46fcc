package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
	"sluice/internal/work/query"
	"sluice/internal/work/release"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Show where the requirements and the changes stand", Args: cobra.NoArgs,
		Run: a.inProject(func(_ context.Context, p *project.Project, _ []string) (reply, error) {
			status, found, err := query.ShowStatus(p)
			if err != nil {
				return reply{}, err
			}
			return reply{
				payload: asJSON(status), findings: append(found, release.Unfinished(p)...),
				text: func(out io.Writer) { writeStatus(out, status) },
			}, nil
		}),
	}
}

func writeStatus(out io.Writer, status *query.Status) {
	counts := []string{fmt.Sprintf("%d done", status.Total-status.Pending), fmt.Sprintf("%d pending", status.Pending)}
	if status.ByHand > 0 {
		counts[0] += fmt.Sprintf(" (%d marked by hand, with no proof)", status.ByHand)
	}
	if stale := status.Counts[spec.Stale]; stale > 0 {
		counts = append(counts, fmt.Sprintf("%d of those stale", stale))
	}
	fmt.Fprintf(out, "%s: %s.\n", finding.Count(status.Total, "requirement"), strings.Join(counts, ", "))
	writeDigest(out, status.Results)
	for _, r := range status.Results {
		if r.State.Open() && r.Why != "" {
			fmt.Fprintf(out, "%s is %s, as %s. Stops: %s.\n", r.ID, r.Color, finding.Line(r.Why, 200), r.Stops)
		}
	}
	if status.NextCommand == query.LandCommand {
		fmt.Fprintf(out, "Next: %s  # merge into %s\n", status.NextCommand, query.Targets(status.Results, change.Ready))
	} else if status.NextCommand != "" {
		fmt.Fprintf(out, "Next: %s\n", status.NextCommand)
	}
}
