package spec

import (
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/finding"
)

// Type is the kind of work that a change is, which decides what its proof must show.
type Type string

// Types. The empty type is a Feature that nobody declared as one.
const (
	Feature  Type = "feature"
	Fix      Type = "fix"
	Refactor Type = "refactor"
	Docs     Type = "docs"
	Chore    Type = "chore"
	Test     Type = "test"
)

// Types lists them.
var Types = []Type{Feature, Fix, Refactor, Docs, Chore, Test}

// ParseType reads a type's name.
func ParseType(name string) (Type, error) {
	switch t := Type(strings.ToLower(name)); {
	case slices.Contains(Types, t):
		return t, nil
	case t == "feat":
		return Feature, nil
	}
	return "", finding.New("unknown_type", fmt.Sprintf("%q is not a type of change", name),
		"use feature, fix, refactor, docs, chore or test")
}

// AddsBehaviour reports whether the work must gain a test that fails without it.
func (t Type) AddsBehaviour() bool { return t == "" || t == Feature || t == Fix }

func (t Type) String() string {
	if t == "" {
		return string(Feature)
	}
	return string(t)
}
