package testreport

import (
	"fmt"
	"io"
)

// Parse reads one report and returns its cases, merged as by [Merge].
//
// roots are absolute folders to strip from every field, so that an ID is the same in each
// workspace. Empty input yields no cases. A truncated or malformed report file is an error; in the
// formats that runners print, whatever was cut off counts as failed.
//
// A report can miss a failure that the runner's exit code shows, such as a broken hook.
func Parse(format Format, r io.Reader, roots ...string) ([]Case, error) {
	var read func(io.Reader, *collector) error
	switch format {
	case JUnit:
		read = readJUnit
	case GoJSON:
		read = readGoJSON
	case Cargo:
		read = readCargo
	case JestJSON:
		read = readJestJSON
	default:
		return nil, fmt.Errorf("unknown report format %q", format)
	}
	out := collector{roots: newRootSet(roots)}
	if err := read(r, &out); err != nil {
		return nil, fmt.Errorf("read %s report: %w", format, err)
	}
	return out.merged.cases, nil
}
