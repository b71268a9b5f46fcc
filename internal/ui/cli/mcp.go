package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"sluice/internal/ui/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "mcp", Short: "Serve Sluice's tools to an agent, over stdio", Args: cobra.NoArgs,
		Long: "Mcp serves the project's tools over the Model Context Protocol, until its input ends. An agent's\n" +
			"client starts it. No tool approves, answers or lands.",
		Example: "  claude mcp add sluice -- sluice mcp",
		Run: func(command *cobra.Command, _ []string) {
			// Standard output belongs to the protocol, also with --json.
			err := mcp.Serve(command.Context(), plainJSON(os.Stdout), a.dir, version())
			if err != nil && command.Context().Err() == nil {
				fmt.Fprintln(a.stderr, "error:", err)
				a.exit = exitRefused
			}
		},
	}
}
