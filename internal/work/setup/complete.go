package setup

import (
	"fmt"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// lacksAgent reports whether the settings name nobody who could build.
func lacksAgent(settings *config.Settings) bool {
	builder := settings.AgentFor("builder", "yellow")
	return builder.Use == "" && builder.Command == ""
}

// incomplete reports whether settings still lack what init detects, as those of a new project do.
func incomplete(settings *config.Settings) bool {
	return lacksAgent(settings) || len(settings.AllSuites()) == 0
}

// addTo returns a settings file with the agent and the test command of the draft, where it has none.
// All that is written there stays.
func (d draft) addTo(files document.Source, have *config.Settings) (string, error) {
	doc, err := document.Read(files, config.FileName)
	if err != nil {
		return "", err
	}
	missing := draft{Rest: &config.Settings{}}
	if lacksAgent(have) {
		missing.Agent = d.Agent
	}
	if len(have.AllSuites()) == 0 {
		missing.Suites = d.Suites
		if have.Workspace.Setup == "" {
			missing.Rest.Workspace.Setup = d.Rest.Workspace.Setup
		}
	}
	text, err := missing.render()
	if err != nil {
		return "", err
	}
	newline := "\n"
	var appended strings.Builder
	if strings.Contains(doc.Text, "\r\n") {
		newline = "\r\n"
	}
	var edits []document.Edit
	for table := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		header, body, _ := strings.Cut(table, "\n")
		name := strings.Trim(header, "[]")
		if !strings.HasPrefix(header, "[") {
			continue
		}
		var keys strings.Builder
		for line := range strings.SplitSeq(body, "\n") {
			key, _, _ := strings.Cut(line, " = ")
			if have.Line(name+"."+key) == 0 {
				keys.WriteString(newline + line)
			}
		}
		if end := endOfLine(doc, have.Line(name)); end > 0 {
			edits = append(edits, document.Edit{Span: document.Span{Start: end, End: end}, Text: keys.String()})
		} else {
			appended.WriteString(newline + header + keys.String() + newline)
		}
	}
	end := len(doc.Text)
	edits = append(edits, document.Edit{Span: document.Span{Start: end, End: end}, Text: appended.String()})
	content, err := doc.Apply(edits)
	if err == nil {
		_, err = parse(string(content))
	}
	if err != nil {
		message := fmt.Sprintf("what is missing cannot be added to these tables: %s", finding.Line(text, 400))
		return "", finding.Usage("cannot_complete", message, "add it by hand").At(config.FileName, 0)
	}
	return string(content), nil
}

// endOfLine returns the offset at which a line's text ends, or 0 if there is no such line.
func endOfLine(doc *document.Document, number int) int {
	start := 0
	for line := range strings.Lines(doc.Text) {
		if number--; number == 0 {
			return start + len(strings.TrimRight(line, "\r\n"))
		}
		start += len(line)
	}
	return 0
}

func parse(content string) (*config.Settings, error) {
	doc, err := document.Decode(config.FileName, []byte(content))
	if err != nil {
		return nil, err
	}
	return config.Parse(doc)
}
