package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/proc"
	"sluice/internal/work/deliver"
)

const fleetProgram = "sluice-fleet"

// Fleet is what only sluice-fleet has, since Temporal's SDK would slow every start of sluice.
type Fleet struct {
	Connect deliver.Connect
	Serve   func(context.Context, config.Worker, func(string)) error
}

// joinFleet returns what connects to the fleet. In sluice, it hands the command over to sluice-fleet.
func (a *app) joinFleet() (deliver.Connect, error) {
	if a.fleet != nil {
		return a.fleet.Connect, nil
	}
	self, _ := os.Executable() // without it, PATH is searched
	for _, place := range []string{filepath.Join(filepath.Dir(self), fleetProgram), fleetProgram} {
		program := proc.Find(place)
		if program != "" {
			return nil, proc.Become(append([]string{program}, os.Args[1:]...))
		}
	}
	const fix = "take it from Sluice's archive, or: go install ./cmd/sluice-fleet"
	return nil, finding.Usage("no_fleet", fleetProgram+" is neither beside sluice nor on PATH", fix)
}

func (a *app) workerCommand() *cobra.Command {
	var settings config.Worker
	command := &cobra.Command{
		Use: "worker --remote URL", Short: "Do the jobs of `sluice run --fleet`, with this machine's agents and tools",
		Args: cobra.NoArgs,
		Run: func(command *cobra.Command, _ []string) {
			if min(settings.Agents, settings.Gates) < 0 || settings.Agents+settings.Gates == 0 {
				const fix = "give --agents or --gates a number above 0"
				a.show(reply{}, finding.Usage("usage", "this worker would do nothing", fix))
				return
			}
			if _, err := os.Stat(settings.Remote); err == nil {
				settings.Remote, _ = filepath.Abs(settings.Remote) // it exists
			}
			tell := func(line string) { fmt.Fprintln(a.stderr, finding.Plain(line)) }
			a.show(reply{}, a.fleet.Serve(command.Context(), settings, tell))
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&settings.Remote, "remote", "", "the `address` of the git remote that runs push to")
	flags.StringVar(&settings.Queue, "queue", config.DefaultQueue, "Temporal's task `queue`; one for each remote")
	flags.IntVar(&settings.Agents, "agents", (&config.Settings{}).Jobs(), "how many agents work at once; 0 for none")
	flags.IntVar(&settings.Gates, "gates", runtime.NumCPU(), "how many tests and checks run at once; 0 for none")
	flags.StringVar(&settings.Dir, "dir", "",
		"the `folder` for its copy of the repository, and the files of workspace.copy")
	_ = command.MarkFlagRequired("remote") // the flag exists
	return command
}
