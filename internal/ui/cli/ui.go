package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"sluice/internal/state/project"
	"sluice/internal/ui/web"
)

func (a *app) uiCommand() *cobra.Command {
	var port int
	command := &cobra.Command{
		Use: "ui", Short: "Serve a local page with the inbox, the run, the requirements and the cost",
		Args: cobra.NoArgs,
		Run: a.inProject(func(ctx context.Context, p *project.Project, _ []string) (reply, error) {
			server, err := web.Listen(p, port)
			if err != nil {
				return reply{}, err
			}
			// No browser is started, as its command line would show the token to every process.
			fmt.Fprintln(a.stdout, server.NewLink())
			fmt.Fprintln(a.stderr, "The link opens once, within ten minutes. "+
				"Press Enter for another, and Ctrl-C to stop.")
			go func() {
				for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
					fmt.Fprintln(a.stdout, server.NewLink())
				}
			}()
			return reply{}, server.Serve(ctx)
		}),
	}
	command.Flags().IntVar(&port, "port", 0, "the `port` on 127.0.0.1 (default: any free one)")
	return command
}
