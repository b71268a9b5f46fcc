// Package prompt writes what agents are told. Sluice's own wording is in the embedded templates.
package prompt

import (
	"embed"
	"strings"
	"sync"
	"text/template"

	"sluice/internal/config"
	"sluice/internal/project"
	"sluice/internal/record"
	"sluice/internal/spec"
)

//go:embed *.md
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"fence": fence, "quote": quote}).ParseFS(files, "*.md"))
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

func render[T any](name string, data T) (string, error) {
	var out strings.Builder
	err := templates().ExecuteTemplate(&out, name, data)
	return out.String(), err
}

// Subject is the task that a prompt is about, with the project that it is to be done in.
type Subject struct {
	View     *project.View
	Settings *config.Settings
	Change   *record.Change
	Task     *record.Task
}

// brief is what builders and reviewers are both told.
type brief struct {
	ID, Title, Text string
	Type            spec.Type
	Facts, Gherkin  []spec.Fact
	Hint, Rules     string
	Answers         []record.Answer
}

func (s Subject) brief() (brief, error) {
	b := brief{ID: s.Task.ID, Title: s.Task.Title, Text: s.Task.Brief, Type: s.Change.Type, Answers: s.Task.Answers}
	switch s.Change.Origin {
	case record.FromAsk:
		b.Text = s.Change.Ask
	case record.FromRequirement:
		r := s.View.Spec().Get(s.Change.ID)
		if r == nil {
			return b, s.View.Unknown(s.Change.ID)
		}
		standing, err := s.View.Standing(r)
		if err != nil {
			return b, err
		}
		b.Text, b.Facts, b.Gherkin = r.Text, r.Facts(), r.Gherkin()
		if b.Type.AddsBehaviour() {
			b.Hint = standing.Category.Hint()
		}
	}
	var err error
	b.Rules, err = s.View.Text(spec.RulesFile)
	return b, err
}
