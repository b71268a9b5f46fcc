package gate

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"sluice/internal/base/fault"
	"sluice/internal/base/risk"
	"sluice/internal/model/proof"
)

// ChangesBehaviour reports whether more changes in the file than prose, comments, formatting or tests.
func (f *File) ChangesBehaviour() bool { return f.ChangesCode() && !f.isProse() && !f.sameCode() }

// otherProse is for people to read too, although a change to it is not green.
var otherProse = []string{
	"**/*.{rst,adoc}",
	"**/{README,CHANGES,CHANGELOG,HISTORY,NEWS,AUTHORS,CONTRIBUTORS,LICENSE,LICENCE,COPYING,NOTICE}{,.txt}",
	proof.Dir + "/*.json",
}

func (f *File) isProse() bool {
	isNamed := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, f.Name) }
	return risk.IsDocument(f.Name) || slices.ContainsFunc(otherProse, isNamed)
}

func (f *File) hasSameCode() bool {
	if !f.Old.Regular() || f.Old.Mode != f.New.Mode {
		return false
	}
	after := f.After()
	if f.inline.testsChanged {
		after = f.inline.syntax.Graft(after, f.Before())
	}
	return fault.SameCode(f.Name, f.Before(), after)
}

// onlyChanges names what a diff changes, if that is no behaviour. Otherwise it is "".
func (d Diff) onlyChanges() string {
	var kinds []string
	for _, file := range d {
		switch {
		case file.ChangesBehaviour():
			return ""
		case file.ChangesTests():
			kinds = append(kinds, "tests")
		case file.isProse():
			kinds = append(kinds, "documents")
		default:
			kinds = append(kinds, "comments or formatting")
		}
	}
	return strings.Join(sortedSet(kinds), " and ")
}
