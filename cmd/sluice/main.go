// Sluice has coding agents deliver requirements, and proves their work.
package main

import (
	"os"

	"sluice/internal/ui/cli"
)

func main() { os.Exit(cli.Main()) }
