package cli

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sluice/internal/base/finding"
	"sluice/internal/state/project"
	"sluice/internal/work/setup"
)

func (a *app) doctorCommand() *cobra.Command {
	var asked setup.Checkup
	command := &cobra.Command{
		Use: "doctor", Short: "Check the set-up, test the gates, and show the disk space in use", Args: cobra.NoArgs,
		Run: a.inProject(func(ctx context.Context, p *project.Project, _ []string) (reply, error) {
			why := "Running the tests several times, to see that bad changes are refused."
			if asked.Compare {
				why = "Running the tests in a clean room and in a fresh clone."
			}
			defer a.explainWait(why)()
			health := setup.Doctor(ctx, p, asked)
			text := func(out io.Writer) { writeHealth(out, health, asked.Clean) }
			return reply{payload: asJSON(health), findings: health.Findings, text: text}, nil
		}),
	}
	command.Flags().BoolVar(&asked.Clean, "clean", false,
		"remove idle workspaces, build caches, cached results and agents' raw output")
	command.Flags().BoolVar(&asked.Login, "login", false, "also make one tiny call of each agent, to check its login")
	command.Flags().BoolVar(&asked.Compare, "compare", false,
		"also run the tests in a fresh clone with no sandbox, and name those that differ from the clean room")
	return command
}

func writeHealth(out io.Writer, h setup.Health, cleaned bool) {
	line := func(label, text string) { fmt.Fprintf(out, "%-11s %s\n", label, finding.Line(text, 200)) }
	if h.Git != "" {
		line("git", h.Git)
	}
	line("sandbox", string(h.Sandbox))
	for _, role := range slices.Sorted(maps.Keys(h.Agents)) {
		a := h.Agents[role]
		line(role, a.Use+a.Command+" "+a.Model+" "+a.Effort)
	}
	if len(h.LoggedIn) > 0 {
		line("logged in", strings.Join(h.LoggedIn, ", "))
	}
	for _, probe := range h.SelfTest {
		verdict := "FAILED: "
		if probe.OK {
			verdict = "ok: "
		}
		line("self-test", verdict+probe.Name)
	}
	for _, c := range h.Comparisons {
		const form = "[%s] %d passed in the clean room and %d in a fresh clone; %d differ"
		differing := len(c.OnlyInRoom) + len(c.OnlyInClone)
		line("compared", fmt.Sprintf(form, c.Suite, c.PassedInRoom, c.PassedInClone, differing))
	}
	pool := h.Workspaces
	line("workspaces", fmt.Sprintf("%d take %s, and their build caches %s, in %s",
		pool.Workspaces, size(pool.Bytes), size(pool.CacheBytes), pool.Dir))
	line("record", size(h.RecordBytes))
	if cleaned {
		line("freed", size(h.Freed))
	} else if pool.Bytes+pool.CacheBytes > 0 {
		fmt.Fprintln(out, "`sluice doctor --clean` frees what can be made again.")
	}
}

func size(bytes int64) string {
	switch {
	case bytes >= 1<<30:
		return fmt.Sprintf("%.1f GB", float64(bytes)/(1<<30))
	case bytes >= 1<<20:
		return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20))
	}
	return fmt.Sprintf("%d KB", (bytes+1023)>>10)
}
