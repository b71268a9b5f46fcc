package testreport

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	largestReport = 1 << 30
	deepestXML    = 64
	// LongestSuiteName is a limit because every test's name repeats those of the suites around it.
	LongestSuiteName = 4 << 10
)

// ErrLongSuiteName is what a reader returns beyond [LongestSuiteName].
var ErrLongSuiteName = errors.New("a suite's name is longer than 4 KB: shorten it")

// Reader reads one format.
type Reader struct {
	Format Format
	// FileName is what to call the report's file. It is empty if the runner prints the report.
	FileName string
	// Read gives each case of a report in UTF-8 to the collector.
	Read func(io.Reader, *Collector) error
	// Explain is asked about each failure before its text is shortened. It may be nil.
	Explain Explainer
}

// Parse reads one report, in UTF-8 or in UTF-16 with a byte-order mark, and returns its cases, merged
// as by [Merge].
//
// roots are absolute folders to strip from every field, so that an ID is the same in each
// workspace. Empty input yields no cases. A truncated or malformed report file is an error; in the
// formats that runners print, whatever was cut off counts as failed.
//
// A report can miss a failure that the runner's exit code shows, such as a broken hook.
func (reader Reader) Parse(r io.Reader, roots ...string) ([]Case, error) {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > largestReport {
			return nil, fmt.Errorf("the %s report is larger than 1 GB: have the tests print less", reader.Format)
		}
	}
	out := Collector{roots: newRootSet(roots), explainer: reader.Explain}
	if err := reader.Read(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), &out); err != nil {
		return nil, fmt.Errorf("read %s report: %w", reader.Format, err)
	}
	return out.merged.cases, nil
}
