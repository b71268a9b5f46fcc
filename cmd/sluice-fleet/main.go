// Sluice-fleet is Sluice with Temporal: it serves jobs as a worker, and takes over `sluice run --fleet`.
package main

import (
	"os"

	"sluice/internal/ui/cli"
	"sluice/internal/ui/fleet"
)

func main() { os.Exit(cli.MainWith(&cli.Fleet{Connect: fleet.Connect, Serve: fleet.Serve})) }
