package plan

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/risk"
)

var (
	taskReference = pattern(`\b(?:tasks?\s+|t)(\d+(?:\.\d+)*[a-z]?\b(?:\s*(?:,|/|&|\+|and|to|through|` +
		`[–-])\s*(?:tasks?\s+|t)?\d+(?:\.\d+)*[a-z]?\b)*)`)
	taskNumber = pattern(`(\d+(?:\.\d+)*[a-z]?\b)(\s*(?:to|through|[–-])\s*(?:tasks?\s+|t)?\d+\b)?`)
	definition = pattern(`(?-i)^\s*(?:export |pub(?:\(\w+\))? |public |default |async )*(?:func|def|fn|function|` +
		`class|interface|struct|enum|trait|type) (\w+)`)
)

// hints finds the dependencies that a task's text shows without declaring them.
type hints struct {
	// by holds the last task that each file, symbol and task number so far leads to.
	by map[string]*Task
	// scaffolds are the tasks that create a manifest, by its folder.
	scaffolds map[string]*Task
}

func newHints() hints { return hints{map[string]*Task{}, map[string]*Task{}} }

// next returns the earlier tasks that t builds on, and records what t offers to later ones.
func (h hints) next(t *Task) []*Task {
	if t.format == GSD {
		return nil
	}
	var found []*Task
	offers := offersOf(t)
	if !t.inOrder && (!t.stated || t.format != Sluice) {
		for _, name := range mentionsOf(t) {
			if !slices.Contains(offers, name) {
				found = append(found, h.by[name])
			}
		}
		for _, file := range t.Paths {
			for file != "." {
				file = path.Dir(file)
				found = append(found, h.scaffolds[file])
			}
		}
	}
	for _, name := range offers {
		h.by[name] = t
	}
	for _, file := range t.Creates {
		if risk.IsManifest(file) {
			h.scaffolds[path.Dir(file)] = t
		}
	}
	return found
}

// offersOf returns the names by which a later task may refer to a task or its work.
func offersOf(t *Task) []string {
	offers := append([]string{"task " + plainNumber(t.label), "plan " + t.label}, t.Paths...)
	for _, file := range t.Paths {
		if !isArea(file) {
			offers = append(offers, path.Base(file))
		}
	}
	for _, file := range t.Creates {
		offers = append(offers, "module "+strings.TrimSuffix(path.Base(file), path.Ext(file)))
	}
	if t.tiny {
		return offers
	}
	lines := document.Lines(t.text)
	for _, line := range lines {
		if line.Kind != document.Code {
			continue
		}
		// Plain words such as "main" are too common to tell anything.
		match := definition().FindStringSubmatch(line.Text)
		if match != nil &&
			(match[1] != strings.ToLower(match[1]) || strings.Contains(match[1], "_")) {
			offers = append(offers, match[1])
		}
	}
	for _, name := range interfaceNames(fieldText(lines, "produces"), true) {
		offers = append(offers, "interface "+name)
	}
	return offers
}

func mentionsOf(t *Task) []string {
	text := t.Title + "\n" + t.text
	names := strings.FieldsFunc(text, func(r rune) bool { return !isWordChar(r) && r != '_' })
	for _, word := range strings.FieldsFunc(text, func(r rune) bool {
		return !isWordChar(r) && !strings.ContainsRune("_-./", r)
	}) {
		names = append(names, strings.TrimPrefix(strings.TrimRight(word, "."), "./"))
	}
	lines := document.Lines(text)
	for _, line := range lines {
		all := strings.FieldsFunc(line.Content, func(r rune) bool { return !isWordChar(r) && r != '_' && r != '-' })
		if line.Kind == document.Code && slices.ContainsFunc(all, func(word string) bool {
			return among(word, "import from require use include")
		}) {
			for _, word := range all {
				names = append(names, "module "+word)
			}
		}
	}
	for _, number := range numbersIn(strings.Join(statements(lines), "\n")) {
		names = append(names, "task "+plainNumber(number))
	}
	if t.format == Sluice {
		for _, match := range namedPlan().FindAllStringSubmatch(text, -1) {
			names = append(names, "plan "+slug(match[1]+match[2]))
		}
	}
	for _, name := range interfaceNames(fieldText(lines, "consumes"), false) {
		names = append(names, "interface "+name)
	}
	return unique(names)
}

var namedPlan = pattern(`\bplan:? ["“'*]+([^"”'*\n]+)|["“'*]([^"”'*\n]+)["”'*]+ plan\b`)

// interfaceNames returns the identifiers of a Consumes or Produces line: those in its code spans,
// or the line itself if it has none. What a function takes is not what it produces.
func interfaceNames(text string, produced bool) []string {
	spans := document.CodeIn(text)
	if len(spans) == 0 {
		spans = strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '\n' })
	}
	var names []string
	for _, span := range spans {
		if produced {
			span, _, _ = strings.Cut(span, "(")
		}
		if !strings.Contains(text, "`") && len(words(span)) > 1 && !strings.ContainsAny(span, "(._") {
			names = append(names, slug(span))
			continue
		}
		for _, name := range strings.FieldsFunc(span, func(r rune) bool { return !isWordChar(r) && r != '_' }) {
			if len(name) > 2 && !among(strings.ToLower(name),
				"pub func def class type export const string int bool none nothing the") {
				names = append(names, name)
			}
		}
	}
	return names
}

// numbersIn returns the numbers of the tasks that prose names, as in "Tasks 1, 3-5" or "T004".
func numbersIn(prose string) []string {
	var numbers []string
	for _, reference := range taskReference().FindAllStringSubmatch(prose, -1) {
		numbers = append(numbers, numbersInList(reference[1])...)
	}
	return numbers
}

func numbersInList(list string) []string {
	var numbers []string
	for _, match := range taskNumber().FindAllStringSubmatch(list, -1) {
		numbers = append(append(numbers, match[1]), numbersAfter(match[1], number().FindString(match[2]))...)
	}
	return numbers
}

// numbersAfter spells out the rest of a range, as wide as its first number.
func numbersAfter(first, last string) []string {
	const longestRange = 200
	from, err := strconv.Atoi(first)
	to, _ := strconv.Atoi(last)
	var numbers []string
	for n := from + 1; err == nil && n <= min(to, from+longestRange); n++ {
		numbers = append(numbers, fmt.Sprintf("%0*d", len(first), n))
	}
	return numbers
}
