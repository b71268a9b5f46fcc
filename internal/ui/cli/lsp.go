package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"sluice/internal/ui/lsp"
)

func (a *app) lspCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "lsp", Short: "Serve an editor, over stdio", Args: cobra.NoArgs,
		Long: "Serve an editor over stdio, with the Language Server Protocol: the findings of validate, " +
			"pack lint and\n" +
			"board lint as you type, and completion, definitions and hovers for ids.",
		Run: func(command *cobra.Command, _ []string) {
			// Not through show: stdout belongs to the protocol, even with --json.
			if err := lsp.Serve(command.Context(), os.Stdin, os.Stdout, version()); err != nil {
				fmt.Fprintln(a.stderr, "error:", err)
				a.exit = exitRefused
			}
		},
	}
	command.Flags().Bool("stdio", true, "has no effect; some editors pass it")
	return command
}
