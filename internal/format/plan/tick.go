package plan

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"sluice/internal/base/document"
)

// Tick returns the new content of each file that changes when the finished tasks are marked done.
// It reads the files again from source and finds the tasks by Key, so they may have been edited
// since; a file that is gone is left so. finished is asked only about the plan's own tasks.
func (p *Plan) Tick(source document.Source, finished func(*Task) bool) (map[string][]byte, error) {
	var names []string
	keys := map[string]bool{}
	for _, t := range p.Tasks {
		if !t.Done && finished(t) {
			names, keys[t.Key] = append(names, t.File), true
		}
	}
	changed := map[string][]byte{}
	for _, name := range unique(names) {
		doc, err := document.Read(source, name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		now, err := Read(source, name)
		if err != nil {
			return nil, err
		}
		open := slices.DeleteFunc(slices.Clone(now.Tasks), func(t *Task) bool { return t.Done || !keys[t.Key] })
		if summary := now.Tasks[0].summary; summary != "" && len(open) == len(now.Tasks) {
			changed[summary] = summaryOf(now)
		}
		if edits := ticks(open, doc); len(edits) > 0 {
			changed[name], err = doc.Apply(edits)
			if err != nil {
				return nil, fmt.Errorf("tick %s: %w", name, err)
			}
		}
	}
	return changed, nil
}

func ticks(tasks []*Task, doc *document.Document) []document.Edit {
	if len(tasks) == 0 {
		return nil
	}
	marks := map[byte]int{}
	for _, line := range document.Lines(doc.Text) {
		if line.HasBox() {
			marks[line.Mark]++
		}
	}
	mark := "x" // the only one that Kiro reads
	if format := tasks[0].format; format != Kiro && (marks['X'] > marks['x'] || format == SpecKit && marks['x'] == 0) {
		mark = "X"
	}
	var edits []document.Edit
	for _, t := range tasks {
		for _, at := range t.boxes {
			edits = append(edits, document.Edit{Span: document.Span{Start: at, End: at + 1}, Text: mark})
		}
	}
	return edits
}

// summaryOf writes the file by which GSD knows that a plan is complete.
func summaryOf(p *Plan) []byte {
	var text strings.Builder
	fmt.Fprintf(&text, "# Summary: %s\n\nSluice delivered these tasks:\n\n", p.Title)
	for _, t := range p.Tasks {
		fmt.Fprintf(&text, "- %s\n", t.Title)
	}
	return []byte(text.String())
}
