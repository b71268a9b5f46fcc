package plan

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/base/document"
)

type reader struct {
	read       func(*file) *Plan
	startsTask func(document.Line) bool
	example    string
}

func readerOf(format Format) reader {
	switch format {
	case GSD:
		return reader{readGSD, isTaskElement, "a <task> element"}
	case Mstar, Superpowers:
		return reader{readHeadings, isTaskHeading, `"### Task 1: <title>"`}
	case SpecKit:
		return reader{readSpecKit, isSpecKitTask, `"- [ ] T001 <title>"`}
	case OpenSpec:
		return reader{readOpenSpec, isCheckbox, `"- [ ] 1.1 <title>"`}
	case Kiro:
		return reader{readKiro, isCheckbox, `"- [ ] 1. <title>"`}
	default:
		return reader{readSluice, isPlanHeading, `"# Plan: <name>"`}
	}
}

// formatOf tells a file's format, or "". Tasks inside code count only when there are no others, so
// that the fence around them is what gets reported.
func formatOf(f *file) Format {
	for _, kind := range []document.Kind{document.Prose, document.Code} {
		has := func(test func(document.Line) bool) bool {
			return slices.ContainsFunc(f.lines, func(line document.Line) bool {
				return line.Kind == kind && (kind == document.Prose || line.Block.Unclosed) && test(line)
			})
		}
		if format := f.formatBy(has); format != "" {
			return format
		}
	}
	return f.formatByPlace()
}

// formatBy goes by content. The file's place decides only what two formats could both hold.
func (f *file) formatBy(has func(func(document.Line) bool) bool) Format {
	place := f.formatByPlace()
	headings := has(isTaskHeading)
	switch {
	case has(isTaskElement), hasGSDFrontMatter(f) && (headings || has(isFeatureElement)):
		return GSD
	case has(isPlanHeading) && has(isOutcome) && (!headings || has(isOwnHeading)):
		return Sluice
	case (place == Kiro || place == OpenSpec) && has(isCheckbox) && (isTaskList(f.name) || !headings):
		return place
	case has(isSpecKitTask) && (!headings || place == SpecKit):
		return SpecKit
	case headings || has(isShortTaskHeading):
		return f.headingFormat()
	case has(isKiroTask), has(isCheckbox) && has(citesCriteria):
		return Kiro
	case has(isOpenSpecTask), has(isCheckbox) && isTaskList(f.name):
		return OpenSpec
	case has(isPlanHeading):
		return Sluice
	}
	return ""
}

func (f *file) formatByPlace() Format {
	name := "/" + strings.ToLower(f.name)
	switch {
	case strings.Contains(name, "/.planning/") && isGSDName(name):
		return GSD
	case strings.Contains(name, "/.mstar/plans/"), strings.Contains(name, "/.agents/plans/"):
		return Mstar
	case strings.Contains(name, "/superpowers/plans/"):
		return Superpowers
	case !strings.Contains(path.Base(name), "task"):
		return ""
	case strings.Contains(name, "/.kiro/"):
		return Kiro
	case strings.Contains(name, "/openspec/"):
		return OpenSpec
	case strings.Contains(name, "/specs/"):
		return SpecKit
	}
	return ""
}

// headingFormat tells apart the two formats that share one grammar.
func (f *file) headingFormat() Format {
	switch text := strings.ToLower(f.text); {
	case strings.Contains(text, "mstar-sdd"):
		return Mstar
	case strings.Contains(text, "superpowers:"), f.formatByPlace() != Mstar:
		return Superpowers
	}
	return Mstar
}

func isOutcome(line document.Line) bool { return isLabel(line, "outcome") }

func isOwnHeading(line document.Line) bool {
	return line.Level > 0 && isLabel(line, "context the executor needs", "done means")
}

func isLabel(line document.Line, names ...string) bool {
	name, _ := labelOf(line)
	return slices.Contains(names, name)
}

func isTaskList(name string) bool { return strings.EqualFold(path.Base(name), "tasks.md") }

func isGSDName(name string) bool { return slices.Contains(words(path.Base(name)), "plan") }

// hasUsualName reports whether a plan is named as its format names them.
func (f *file) hasUsualName() bool {
	return isTaskList(f.name) || f.format == GSD && isGSDName(f.name)
}

// belongsInFolder reports whether a file that nobody named is surely a plan. Notes, reviews and
// summaries hold checkboxes and task headings too.
func (f *file) belongsInFolder() bool {
	switch f.format {
	case Sluice:
		return slices.ContainsFunc(f.lines, func(line document.Line) bool {
			return isLabel(line, "outcome", "verification", "done means", "depends on") ||
				line.Block != nil && line.Block.Unclosed
		})
	case SpecKit, OpenSpec, Kiro:
		return isTaskList(f.name)
	case GSD:
		return slices.ContainsFunc(f.lines, isTaskElement) || hasGSDFrontMatter(f) ||
			planNumber().MatchString(path.Base(f.name)) && strings.HasSuffix(strings.ToLower(f.name), "-plan.md")
	default:
		return slices.ContainsFunc(f.lines, func(line document.Line) bool {
			return (line.Kind == document.Prose || line.Block != nil && line.Block.Unclosed) &&
				(isTaskHeading(line) || isShortTaskHeading(line))
		})
	}
}
