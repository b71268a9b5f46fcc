package plan

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/document"
)

type reader struct {
	read       func(*file) *Plan
	startsTask func(document.Line) bool
	example    string
}

func readerOf(Format) reader {
	return reader{readSluice, isPlanHeading, `"# Plan: <name>"`}
}

func formatOf(f *file) Format {
	if slices.ContainsFunc(f.lines, isPlanHeading) {
		return Sluice
	}
	return ""
}

func isTaskList(name string) bool { return strings.EqualFold(path.Base(name), "tasks.md") }

func isGSDName(name string) bool { return strings.HasSuffix(strings.ToLower(name), "plan.md") }

func (f *file) hasUsualName() bool { return isTaskList(f.name) }

func (f *file) belongsInFolder() bool { return f.format == Sluice }
