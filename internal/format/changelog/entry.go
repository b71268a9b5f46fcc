// Package changelog reads the trailers of commits, and writes them into a file in Keep a Changelog
// form. It adds and moves lines, and rewords none.
package changelog

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// FileIn returns the name of a project's changelog, in the letter case that it has.
func FileIn(source document.Source) string {
	names := []string{"CHANGELOG.md", "Changelog.md", "ChangeLog.md", "changelog.md"}
	return names[max(slices.IndexFunc(names, source.Exists), 0)]
}

var sections = []string{"Added", "Changed", "Deprecated", "Removed", "Fixed", "Security"}

func sectionNamed(name string) string {
	at := slices.IndexFunc(sections, func(s string) bool {
		return strings.EqualFold(s, strings.TrimSpace(name))
	})
	if at >= 0 {
		return sections[at]
	}
	return ""
}

// Entry is a line of the changelog.
type Entry struct {
	Section  string `json:"section"`
	Line     string `json:"line"`
	Breaking bool   `json:"breaking"`
	// Marks are what a comment may name it by: first its own, which a rebase does not change, and its commits.
	// One that a person wrote has none.
	Marks []string `json:"-"`
}

// Trailers returns the last lines of a commit's message. project is its folder in the repository.
func (e Entry) Trailers(project string) string {
	text := "Changelog: none\n"
	if e.Section != "" {
		text = "Changelog: " + e.Section + " · " + finding.Line(e.Line, 200) + "\n"
	}
	if e.Breaking {
		text += "Breaking: yes\n"
	} else {
		text += "Breaking: no\n"
	}
	if project != "" {
		text += "Project: " + finding.Line(project, 300) + "\n"
	}
	return text
}

// InMessage returns a project's entries in a commit's message. A squashed commit may have several, indented.
// One that names no section is a change, and so is the subject of a commit that only says that it breaks something.
func InMessage(message, project string) []Entry {
	var entries []Entry
	var projects []string      // of each entry
	open, folding := false, -1 // the indentation of a trailer that may go on in the next line
	for line := range strings.Lines(message) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		value = strings.TrimSpace(value)
		last := len(entries) - 1
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if folding >= 0 && indent > folding && key != "" {
			entries[last].Line = finding.Line(entries[last].Line+" "+line, 300)
			continue
		}
		folding = -1
		switch strings.ToLower(key) {
		case "changelog":
			open = !slices.Contains([]string{"", "none", "no", "skip"}, strings.ToLower(value))
			if open {
				entries = append(entries, entryOf(value))
				projects = append(projects, "")
				folding = indent
			}
		case "breaking":
			if breaks := strings.EqualFold(value, "yes"); open {
				entries[last].Breaking = breaks
			} else if subject, _, _ := strings.Cut(message, "\n"); breaks {
				entries = append(entries, Entry{Section: "Changed", Line: finding.Line(subject, 300), Breaking: true})
				projects = append(projects, "")
				open = true
			}
		case "project":
			if open {
				projects[last] = value
			}
		}
	}
	var own []Entry
	for i, e := range entries {
		if projects[i] == project && e.Line != "" {
			own = append(own, e)
		}
	}
	return own
}

func entryOf(trailer string) Entry {
	name, text, _ := strings.Cut(trailer, " ")
	text, parted := strings.CutPrefix(text, "· ")
	name = strings.TrimSuffix(name, ":")
	section := cmp.Or(sectionNamed(name), sectionNamed(name+"ed"), sectionNamed(name+"d"))
	if sectionNamed(name) == "" && !parted {
		text = trailer
	}
	return Entry{Section: cmp.Or(section, "Changed"), Line: finding.Line(strings.TrimPrefix(text, "- "), 300)}
}

// From returns the entry as a commit carries it. written is when its author wrote that.
func (e Entry) From(commit, written string) Entry {
	e.Marks = append(e.Marks, fmt.Sprintf("%x", sha256.Sum256([]byte(written+e.Line))), commit)
	return e
}

// item returns the entry as a list item. Its text stays text, and a comment marks it so that it may be reworded.
func (e Entry) item(bullet string) string {
	line := strings.NewReplacer("<", `\<`, "](", `]\(`).Replace(e.Line)
	if strings.ContainsAny(line[:1], "#>-+*~") || strings.HasPrefix(line, "```") {
		line = `\` + line
	}
	if e.Breaking {
		line = breakingMark + " " + line
	}
	return bullet + line + " <!-- " + e.Marks[0][:markLength] + " -->\n"
}

const (
	breakingMark = "**Breaking:**"
	markLength   = 12
)
