// Package finding holds the one diagnostic type behind terminal and JSON output.
package finding

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Severity says whether a finding fails the command.
type Severity string

// Severities. Only Error changes an exit code.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Finding is something wrong or worth knowing, with where it is and what to do about it.
type Finding struct { //nolint:errname // most findings are not errors
	Severity Severity `json:"severity"`
	Code     string   `json:"code"`
	Message  string   `json:"message"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Fix      string   `json:"fix"`

	// Usage marks a fault in the command line, the settings or the set-up, which exits 2.
	Usage bool `json:"-"`
}

// New returns an error finding.
func New(code, message, fix string) Finding {
	return Finding{Severity: Error, Code: code, Message: message, Fix: fix}
}

// Usage returns an error finding about the command line, the settings or the set-up.
func Usage(code, message, fix string) Finding {
	f := New(code, message, fix)
	f.Usage = true
	return f
}

// Warn returns a warning.
func Warn(code, message, fix string) Finding {
	return Finding{Severity: Warning, Code: code, Message: message, Fix: fix}
}

// Note returns a finding that only informs.
func Note(code, message, fix string) Finding {
	return Finding{Severity: Info, Code: code, Message: message, Fix: fix}
}

// At returns the finding placed in a file. Lines count from 1; 0 means the whole file.
func (f Finding) At(file string, line int) Finding {
	f.File, f.Line = file, line
	return f
}

// Place returns "file:line", "file" or nothing.
func (f Finding) Place() string {
	if f.Line > 0 {
		return fmt.Sprintf("%s:%d", f.File, f.Line)
	}
	return f.File
}

func (f Finding) Error() string {
	if f.File == "" {
		return f.Message
	}
	return f.Place() + ": " + f.Message
}

// List is several findings. It is an error so that one pass can report them all.
type List []Finding //nolint:errname // most findings are not errors

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, f := range l {
		lines[i] = f.Error()
	}
	return strings.Join(lines, "\n")
}

// Failed reports whether any finding is an error.
func (l List) Failed() bool {
	return slices.ContainsFunc(l, func(f Finding) bool { return f.Severity == Error })
}

// Err returns the list if it holds an error, and nil otherwise.
func (l List) Err() error {
	if l.Failed() {
		return l
	}
	return nil
}

// From returns the findings that err carries, or err itself as one.
func From(err error) List {
	if err == nil {
		return nil
	}
	if list, ok := errors.AsType[List](err); ok {
		return list
	}
	if one, ok := errors.AsType[Finding](err); ok {
		return List{one}
	}
	return List{New("failed", err.Error(), "")}
}

// Sorted sorts the list by file and line, and returns it.
func (l List) Sorted() List {
	slices.SortStableFunc(l, func(a, b Finding) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return l
}

// Since returns the findings that an earlier list does not have, on whatever line.
func (l List) Since(earlier List) List {
	known := map[Finding]int{}
	for _, f := range earlier {
		known[f.At(f.File, 0)]++
	}
	return slices.DeleteFunc(slices.Clone(l), func(f Finding) bool {
		known[f.At(f.File, 0)]--
		return known[f.At(f.File, 0)] >= 0
	})
}
