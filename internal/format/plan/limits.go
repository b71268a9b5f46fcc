package plan

import (
	"fmt"

	"sluice/internal/base/document"
)

// Rules for prose look back and forth within a statement, and rules for order compare paths with
// each other. These limits keep the time that both take in step with a plan's size.
const (
	mostMegabytes    = 16
	mostTasks        = 5000
	longestLine      = 32 << 10
	longestStatement = 8 << 10 // a longer paragraph is read as several
	longestPath      = 1024
	mostPaths        = 500 // that one task changes, or that a task or a plan forbids
)

// checkSize refuses a file before its tasks are read.
func (f *file) checkSize(startsTask func(document.Line) bool) error {
	tasks := 0
	for _, line := range f.lines {
		if len(line.Text) > longestLine {
			return document.TooLarge(f.name, line.Number, "this line is longer than 32 KB",
				"wrap it, or move its content to a file that the task names")
		}
		if startsTask(line) {
			tasks++
			if tasks > mostTasks {
				return document.TooLarge(f.name, line.Number, "this plan has more than 5,000 tasks", "split it")
			}
		}
	}
	return nil
}

// checkPaths refuses a file whose tasks have been read.
func (p *Plan) checkPaths(name string) error {
	for _, t := range p.Tasks {
		if max(len(unique(t.Paths)), len(t.claims), len(t.Forbidden), len(p.Forbidden)) > mostPaths {
			return document.TooLarge(name, t.Line,
				fmt.Sprintf("this task changes more than %d paths, or must leave as many alone", mostPaths),
				"name their folders, or split the task")
		}
	}
	return nil
}
