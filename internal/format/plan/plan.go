// Package plan reads the task lists that people already have into one model, orders their tasks,
// and ticks them in their own format.
package plan

import (
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
)

// Format names a kind of plan file.
type Format string

// Formats.
const (
	Sluice      Format = "sluice"
	GSD         Format = "gsd"
	Mstar       Format = "mstar"
	Superpowers Format = "superpowers"
	SpecKit     Format = "speckit"
	OpenSpec    Format = "openspec"
	Kiro        Format = "kiro"
)

// Plan is a plan file, or a folder of them. Paths are slash-separated and relative to the project.
type Plan struct {
	Format Format
	Title  string
	// Files are the plan's own files and the spec files that it cites. No agent may change them.
	Files []string
	// Type is the kind of work, if the plan declares one.
	Type spec.Type
	// Goal is what every task is told of the whole, in a few lines.
	Goal string
	// Constraints bind every task. Forbidden holds the paths and globs that they plainly put off limits.
	Constraints string
	Forbidden   []string
	// Criteria say in prose when the whole is a success, and Verify holds the commands that show it.
	Criteria string
	Verify   []string
	// Tasks holds every task in the files, done or not, in their order.
	Tasks []*Task

	order  []*Task      // the tasks, each after those that it waits for
	faults finding.List // what reading found for Preflight to report
	gsd    gsdPlan
}

// Task is one task as the plan has it.
type Task struct {
	// ID is unique in the plan and safe in a file name, such as "T007", "2.1" or "03-02.1".
	ID    string
	Title string
	// Key identifies the task when others are inserted, renumbered or ticked, or its body is edited.
	Key  string
	Done bool
	File string
	Line int

	// Brief is its own text without its heading, with the spec text that it cites.
	Brief string
	// Paths are all the files that it says it touches; Creates those that it says are new.
	Paths, Creates []string
	Forbidden      []string
	// After holds the ids of the tasks that it waits for, by what the plan says or by its order.
	After []string
	// Verify holds commands that must pass once it is done.
	Verify []string
	// Requirements holds the ids of the project's requirements, such as REQ-004, that it delivers.
	Requirements []string
	// Manual marks a task for a person: a checkpoint, or a test by hand.
	Manual bool

	format     Format
	label      string // the id as written, which dependencies name and which may repeat
	text       string // its own part of Brief
	cites      []citation
	section    string // the title of what it is listed under, without a number
	tiny       bool   // it may share a builder with its neighbours
	parent     *Task
	children   []*Task
	kind       spec.Type
	hasOutcome bool
	hasCheck   bool // it says how it is verified, if only in prose

	needs   []string // the dependencies that it declares, as written
	stated  bool     // it declares its dependencies, even if as none
	inOrder bool     // it runs beside no other task
	lane    string   // only neighbours in one lane run together
	claims  []string // paths besides its own that no task beside it may touch
	after   []*Task

	boxes   []int  // the offsets of its open checkboxes
	summary string // the file whose presence makes it done
}

// citation is text from outside a task that its builder needs.
type citation struct{ title, text string }

// partOf starts the title of the citation that names a task's parent.
const partOf = "Part of: "

// Unit is what one builder is given: a task, or a group of tiny ones. A task for a person is a
// unit of its own.
type Unit struct {
	// ID is its task's, or for a group the first and the last joined by "..".
	ID    string
	Title string
	// Tasks are those that are finished when the unit is.
	Tasks []*Task
	Brief string
	// After holds the ids of earlier units, without those that follow from the others.
	After                             []string
	Paths, Creates, Forbidden, Verify []string
	Manual                            bool
}
