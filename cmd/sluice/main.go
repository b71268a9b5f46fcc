// Sluice has coding agents deliver requirements, and proves their work.
package main

import (
	"os"

	"sluice/internal/cli"
)

func main() { os.Exit(cli.Main()) }
