// Package prompt writes what agents are told. Sluice's own wording is in the embedded templates.
package prompt

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"
	"text/template"

	"sluice/internal/base/config"
	"sluice/internal/base/risk"
	"sluice/internal/format/board"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
	"sluice/internal/state/source"
)

//go:embed *.md
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	funcs := template.FuncMap{"fence": fence, "quote": quote}
	return template.Must(template.New("").Funcs(funcs).ParseFS(files, "*.md"))
})

// fence puts text in a code block that nothing in the text can close.
func fence(language, text string) string {
	marks := "```"
	for strings.Contains(text, marks) {
		marks += "`"
	}
	return marks + language + "\n" + strings.TrimRight(text, "\n") + "\n" + marks
}

func quote(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n> ")
}

// Prompt is what an agent is told.
type Prompt struct {
	Text string
	// Files go with the text, by their path. They are never committed.
	Files map[string]string
}

func render[T any](name string, data T, files map[string]string) (Prompt, error) {
	var out strings.Builder
	if err := templates().ExecuteTemplate(&out, name+".md", data); err != nil {
		return Prompt{}, fmt.Errorf("write the prompt %s: %w", name, err)
	}
	return Prompt{out.String(), files}, nil
}

// Subject is the task that a prompt is about, with the project that it is to be done in.
type Subject struct {
	View     *project.View
	Settings *config.Settings
	Change   *change.Change
	Task     *change.Task
	// Claims holds what people have claimed on the board.
	Claims []board.Claim
}

// brief is what builders and reviewers are both told.
type brief struct {
	source.Brief
	ID, Title string
	Type      spec.Type
	Rules     string
	Answers   []change.Answer
}

func (s Subject) brief() (brief, error) {
	given, err := source.Of(s.Change).Brief(s.View, s.Change, s.Task)
	if err != nil {
		return brief{}, err
	}
	given.Gherkin = slices.DeleteFunc(given.Gherkin, func(file spec.Fact) bool {
		return risk.Match(s.Settings.Protect.Hidden, file.Name)
	})
	rules, err := s.View.Text(spec.RulesFile)
	return brief{
		Brief: given, ID: s.Task.ID, Title: s.Task.Title, Type: s.Change.Type, Rules: rules,
		Answers: slices.Concat(given.EarlierAnswers, s.Task.Answers),
	}, err
}
