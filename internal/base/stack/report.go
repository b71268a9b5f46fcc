package stack

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

func readers() []testreport.Reader {
	found := []testreport.Reader{testreport.JUnitReader}
	for _, s := range all {
		if s.Report != nil {
			found = append(found, *s.Report)
		}
	}
	return found
}

func readerOf(format testreport.Format) (reader testreport.Reader, known bool) {
	for _, reader := range readers() {
		if reader.Format == format {
			return reader, true
		}
	}
	return testreport.Reader{}, false
}

// Formats lists what `report` in the settings accepts.
func Formats() []testreport.Format {
	var formats []testreport.Format
	for _, reader := range readers() {
		formats = append(formats, reader.Format)
	}
	return formats
}

// ParseReport is [testreport.Reader.Parse] with the reader of a format.
func ParseReport(format testreport.Format, r io.Reader, roots ...string) ([]testreport.Case, error) {
	reader, known := readerOf(format)
	if !known {
		return nil, fmt.Errorf("unknown report format %q", format)
	}
	reader.Explain = explain
	return reader.Parse(r, roots...)
}

// IsPrinted reports whether runners print a format, as opposed to writing it to a file.
func IsPrinted(format testreport.Format) bool {
	reader, known := readerOf(format)
	return known && reader.FileName == ""
}

// ReportFileName returns what to call the file that {report} stands for.
func ReportFileName(format testreport.Format) string {
	reader, _ := readerOf(format)
	return cmp.Or(reader.FileName, testreport.JUnitReader.FileName)
}

// FormatOf tells from a test command which report it gives, if any. One that writes a file is taken
// to write the project's usual format, if that is one for files.
func FormatOf(command string, usual testreport.Format) testreport.Format {
	if strings.Contains(command, "{report}") {
		if usual == "" || IsPrinted(usual) {
			return testreport.JUnit
		}
		return usual
	}
	for _, s := range all {
		if s.PrintsReport != nil && s.PrintsReport(command) {
			return s.Report.Format
		}
	}
	return ""
}

// MeansNoTests reports whether some runner says with an exit code that it found no tests.
func MeansNoTests(exit int) bool {
	return exit != 0 && slices.ContainsFunc(all, func(s *kit.Stack) bool { return s.NoTestsExit == exit })
}

// SaysNotInstalled reports whether a launcher's output says that what it was to run is not there.
func SaysNotInstalled(output string) bool {
	phrases := gather(func(s *kit.Stack) []string { return s.NotInstalled })
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(output, phrase) })
}
