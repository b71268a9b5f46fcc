package cli

import "github.com/spf13/cobra"

func (a *app) harnessCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "harness", Short: "Other names for run and prompt", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	// csda's `harness init` writes the harness's settings, as init does here.
	command.AddCommand(a.runCommand(), a.promptCommand(), a.initCommand())
	return command
}
