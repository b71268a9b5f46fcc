package gate

import (
	"bytes"
	"fmt"
	"slices"
	"sync"

	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/base/stack"
	"sluice/internal/state/project"
)

// Diff is the files that differ between the base and the head, sorted by path.
type Diff []*File

// File is a path that differs between the base and the head.
type File struct {
	git.Delta
	// Name is relative to the project, and the delta's Path to the repository.
	Name string
	// IsTest says that the whole file is a test or a fixture.
	IsTest bool

	repo  *git.Repo
	hunks func() []git.Hunk
	// sameCode reports whether the file's code differs only in comments and formatting.
	sameCode func() bool
	inline   inlineEdit
}

// inlineEdit is how a source file changed that may hold tests beside its code.
type inlineEdit struct {
	syntax                    *stack.InlineTests
	testsChanged, codeChanged bool
	hadTests                  bool
	before, after             []byte
}

func readDiff(p *project.Project, request Request) (Diff, error) {
	deltas, err := p.Repo.DiffCommits(request.Base, request.Head)
	if err != nil {
		return nil, fmt.Errorf("compare %s with its base: %w", request.Head, err)
	}
	var diff Diff
	for _, delta := range deltas {
		file := &File{Delta: delta, Name: p.FromRepo(delta.Path), repo: p.Repo}
		file.IsTest = risk.IsTest(request.Settings, file.Name)
		file.hunks = sync.OnceValue(func() []git.Hunk { return git.Hunks(file.Before(), file.After()) })
		file.sameCode = sync.OnceValue(file.hasSameCode)
		if err := file.splitInlineTests(); err != nil {
			return nil, fmt.Errorf("tell the tests in %s from its code: %w", file.Name, err)
		}
		diff = append(diff, file)
	}
	return diff, nil
}

func (f *File) splitInlineTests() error {
	syntax := stack.InlineTestsOf(f.Name)
	if f.IsTest || syntax == nil || risk.Outside(f.Name) {
		return nil
	}
	before, err := f.read(f.Old)
	if err != nil {
		return err
	}
	after, err := f.read(f.New)
	if err != nil {
		return err
	}
	codeBefore, testsBefore := syntax.Split(before)
	codeAfter, testsAfter := syntax.Split(after)
	f.inline = inlineEdit{
		syntax:       syntax,
		testsChanged: !bytes.Equal(testsBefore, testsAfter),
		codeChanged:  !bytes.Equal(codeBefore, codeAfter),
		hadTests:     len(testsBefore) > 0,
		before:       before,
		after:        after,
	}
	return nil
}

func (f *File) read(entry git.Entry) ([]byte, error) {
	if !entry.Regular() {
		return nil, nil
	}
	return f.repo.Blob(entry.ID)
}

// Before returns the file's content in the base, or nil if it is absent, a link or too large to be a source.
func (f *File) Before() []byte {
	content, _ := f.read(f.Old)
	return content
}

// After is Before for the head.
func (f *File) After() []byte {
	content, _ := f.read(f.New)
	return content
}

// Hunks returns the lines that differ between Before and After.
func (f *File) Hunks() []git.Hunk { return f.hunks() }

// InBase reports whether the base has the file.
func (f *File) InBase() bool { return f.Old.Exists() }

// InHead reports whether the head has the file.
func (f *File) InHead() bool { return f.New.Exists() }

// ChangesTests reports whether tests are added, edited or removed in the file.
func (f *File) ChangesTests() bool { return f.IsTest || f.inline.testsChanged }

// ChangesCode reports whether anything but tests changes in the file.
func (f *File) ChangesCode() bool {
	return !f.IsTest && (!f.inline.testsChanged || f.inline.codeChanged)
}

// Names returns the name of every file.
func (d Diff) Names() []string { return d.NamesOf(func(*File) bool { return true }) }

// NamesOf returns the names of some of the files.
func (d Diff) NamesOf(wanted func(*File) bool) []string {
	var names []string
	for _, file := range d {
		if wanted(file) {
			names = append(names, file.Name)
		}
	}
	return names
}

// Tests returns the head's files in which tests change.
func (d Diff) Tests() []string {
	return d.NamesOf(func(f *File) bool { return f.InHead() && f.ChangesTests() })
}

// Code returns the head's files in which anything but tests changes.
func (d Diff) Code() []string {
	return d.NamesOf(func(f *File) bool { return f.InHead() && f.ChangesCode() })
}

// EditedTests returns the base's test files that the head changed or removed.
func (d Diff) EditedTests() []string {
	return d.NamesOf(func(f *File) bool { return f.IsTest && f.InBase() || f.inline.testsChanged && f.inline.hadTests })
}

// addsModuleWithTests reports whether tests came in a new source file. On the base's code nothing
// declares that file, so they are missing there without anything failing.
func (d Diff) addsModuleWithTests() bool {
	return slices.ContainsFunc(d, func(f *File) bool {
		return f.inline.testsChanged && f.inline.codeChanged && !f.InBase()
	})
}
