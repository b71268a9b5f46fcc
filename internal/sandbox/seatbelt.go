package sandbox

import (
	"fmt"
	"strings"
)

const seatbeltProgram = "/usr/bin/sandbox-exec"

// SeatbeltArgv returns the arguments that run a program under the policy on macOS. Paths go in as
// parameters, so that none becomes part of the profile's text.
func (p Policy) SeatbeltArgv(argv []string) []string {
	profile := `(version 1) (allow default) (deny file-write*) ` +
		`(allow file-write* (regex #"^/dev/(null|zero|u?random|tty.*|ptmx|stdout|stderr|dtracehelper|fd/.*)$")`
	wrapped := []string{seatbeltProgram}
	var paths strings.Builder
	for i, path := range p.Writable {
		wrapped = append(wrapped, "-D", fmt.Sprintf("W%d=%s", i, path))
		fmt.Fprintf(&paths, ` (subpath (param "W%d"))`, i)
	}
	return append(append(wrapped, "-p", profile+paths.String()+")"), argv...)
}
