package change

import (
	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
)

// Objective is what a change is to deliver. Its source words it at each admission.
type Objective struct {
	Title    string    `json:"title"`
	Type     spec.Type `json:"type"`
	Breaking bool      `json:"breaking,omitempty"`
	Hash     string    `json:"hash,omitempty"`   // of the wording that it is built to
	Redone   bool      `json:"redone,omitempty"` // an earlier wording of it was delivered
	Ask      string    `json:"ask,omitempty"`
	// After names the changes that it builds on.
	After []string `json:"after,omitempty"`
	// MinColor is the least color that it has, and Why says what gives it that.
	MinColor risk.Color `json:"minColor"`
	Why      string     `json:"why,omitempty"`
	// Planned holds the paths that it expects to touch, and Protected those that it must not.
	Planned   []string `json:"planned,omitempty"`
	Protected []string `json:"protected,omitempty"`
	// Delivers holds the hash of each requirement that it delivers, by id.
	Delivers map[string]string `json:"delivers,omitempty"`
	// Verify holds commands that the finished work must pass, and Criteria what a reviewer must find true of it.
	Verify   []string `json:"verify,omitempty"`
	Criteria string   `json:"criteria,omitempty"`

	// BoardTask is the id of the task on the board that Ask was taken from.
	BoardTask string `json:"boardTask,omitempty"`
	// Hotfix is the version whose failure opened the change.
	Hotfix string `json:"hotfix,omitempty"`
	Plan   *Plan  `json:"plan,omitempty"`

	// Assignments holds the unfinished tasks of the graph, in dependency order. They are stored as the tasks.
	Assignments []Assignment `json:"-"`
	// Reworded is set if Assignments were just read. It holds what is now said of the finished tasks, by their key.
	Reworded map[string]Assignment `json:"-"`
}

// Plan is what a change keeps of the plan that it was made from.
type Plan struct {
	// Path is the file or folder: relative to the project, or absolute if it lies outside.
	Path        string `json:"path"`
	Goal        string `json:"goal,omitempty"`
	Constraints string `json:"constraints,omitempty"`
	// Earlier holds the tasks that earlier landings finished.
	Earlier []proof.Task `json:"earlier,omitempty"`
}

// Assignment is what a task is to do.
type Assignment struct {
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Brief     string   `json:"brief,omitempty"`
	After     []string `json:"after,omitempty"`
	Verify    []string `json:"verify,omitempty"`
	Paths     []string `json:"paths,omitempty"`
	Creates   []string `json:"creates,omitempty"`
	Forbidden []string `json:"forbidden,omitempty"`
	// Manual marks a task for a person.
	Manual bool `json:"manual,omitempty"`
	// Covers holds the plan's own tasks that it stands for.
	Covers []proof.Task `json:"covers,omitempty"`
	// Requirements are those whose text and scenarios belong to its brief.
	Requirements []string `json:"requirements,omitempty"`
}
