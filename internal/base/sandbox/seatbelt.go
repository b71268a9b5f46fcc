package sandbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const seatbeltProgram = "/usr/bin/sandbox-exec"

const seatbeltPreamble = `(version 1)
(allow default)
(deny file-write*)
(allow file-write* (regex #"^/dev/(null|zero|u?random|tty.*|ptmx|stdout|stderr|dtracehelper|fd/.*)$"))
`

const seatbeltReads = `(%[1]s file-read-data (subpath PATH))
(%[1]s network-outbound (remote unix-socket (subpath PATH)))`

// SeatbeltArgv returns the arguments that run a program under the policy on macOS. Paths go in as
// parameters, so that none becomes part of the profile's text.
func (p Policy) SeatbeltArgv(argv []string) []string {
	type rule struct{ form, path string }
	var rules []rule
	add := func(form string, paths []string) {
		for _, path := range paths {
			rules = append(rules, rule{form, path})
		}
	}
	// Metadata stays readable, as with Landlock: no path below a closed folder would resolve without it.
	add(fmt.Sprintf(seatbeltReads, "allow"), p.Readable)
	add(fmt.Sprintf(seatbeltReads, "deny"), p.Unreadable)
	// The last rule that matches decides.
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Compare(len(a.path), len(b.path)) })
	// Programs list the folders above their own, to find the working folder or their settings.
	add("(allow file-read-data (require-all (vnode-type DIRECTORY) (path-ancestors PATH)))", p.Readable)
	add("(allow file-write* (subpath PATH))", p.Writable)

	wrapped := []string{seatbeltProgram}
	var profile strings.Builder
	profile.WriteString(seatbeltPreamble)
	for i, rule := range rules {
		wrapped = append(wrapped, "-D", fmt.Sprintf("P%d=%s", i, rule.path))
		fmt.Fprintln(&profile, strings.ReplaceAll(rule.form, "PATH", fmt.Sprintf(`(param "P%d")`, i)))
	}
	return slices.Concat(wrapped, []string{"-p", profile.String()}, argv)
}
