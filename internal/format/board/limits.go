package board

import (
	"sluice/internal/base/document"
)

// Claims are compared in pairs, and the fields of a task with each other.
const (
	mostMegabytes = 8
	mostTasks     = 5000
	longestEntry  = 500 // lines
	mostGlobs     = 200
	longestGlob   = 1000
)

// checkSize refuses a todo.md before its tasks are read.
func checkSize(doc *document.Document, lines []document.Line) error {
	tasks := 0
	for i := 0; i < len(lines); i++ {
		if !startsTask(lines[i]) {
			continue
		}
		tasks++
		if tasks > mostTasks {
			return document.TooLarge(doc.Name, i+1, "the board has more than 5,000 tasks", "move some to "+ArchiveDir)
		}
		end := entryEnd(lines, i)
		if end-i > longestEntry {
			return document.TooLarge(doc.Name, i+1, "this task is longer than 500 lines",
				"move its notes to a file that it names")
		}
		i = end - 1
	}
	return nil
}
