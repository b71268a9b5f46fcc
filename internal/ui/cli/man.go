package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// manCommand prints sluice(1) from the commands' own help. Cobra's generator would link a Markdown
// renderer into every start of the program.
func manCommand() *cobra.Command {
	return &cobra.Command{
		Use: "man", Short: "Print the manual page", Args: cobra.NoArgs, Hidden: true,
		Run: func(command *cobra.Command, _ []string) {
			root, out := command.Root(), command.OutOrStdout()
			fmt.Fprintf(out, ".TH SLUICE 1 \"\" Sluice \"User Commands\"\n.SH NAME\nsluice \\- %s\n", roff(root.Short))
			fmt.Fprint(out, ".SH SYNOPSIS\n.B sluice\n.I command\n[flags]\n")
			fmt.Fprintf(out, ".SH DESCRIPTION\n%s\n.SH OPTIONS\n", roff(root.Long))
			root.InitDefaultVersionFlag()
			manFlags(out, root)
			fmt.Fprintln(out, ".SH COMMANDS")
			manCommands(out, root)
			fmt.Fprintln(out, ".SH EXIT STATUS")
			fmt.Fprintf(out, ".TP\n%d\nAll went through.\n", exitOK)
			fmt.Fprintf(out, ".TP\n%d\nSomething was refused, parked, left waiting or found wrong.\n", exitRefused)
			fmt.Fprintf(out, ".TP\n%d\nA fault in the usage, the settings or the set-up.\n", exitUsage)
			fmt.Fprintf(out, ".TP\n%d\nInterrupted.\n", exitInterrupted)
		},
	}
}

func manCommands(out io.Writer, parent *cobra.Command) {
	for _, command := range parent.Commands() {
		if !command.IsAvailableCommand() {
			continue
		}
		fmt.Fprintf(out, ".SS %s\n%s.\n", roff(parent.CommandPath()+" "+command.Use), roff(command.Short))
		if command.Name() == "completion" { // its parts' help is pages of shell recipes
			continue
		}
		if command.Long != "" {
			fmt.Fprintf(out, ".PP\n%s\n", roff(command.Long))
		}
		if command.Example != "" {
			fmt.Fprintf(out, ".PP\n.nf\n%s\n.fi\n", roff(command.Example))
		}
		manFlags(out, command)
		manCommands(out, command)
	}
}

func manFlags(out io.Writer, command *cobra.Command) {
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if value, usage := pflag.UnquoteUsage(flag); !flag.Hidden {
			fmt.Fprintf(out, ".TP\n\\fB%s\\fR \\fI%s\\fR\n%s\n", roff("--"+flag.Name), roff(value), roff(usage))
		}
	})
}

// roff escapes text, so that no line of it is a request and what a reader copies can be typed.
func roff(text string) string {
	escaped := strings.NewReplacer(
		`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, `"`, `\(dq`,
		"\n\n", "\n.PP\n\\&", "\n", "\n\\&",
	).Replace(text)
	return `\&` + escaped
}
