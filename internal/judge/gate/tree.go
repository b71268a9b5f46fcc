package gate

import (
	"fmt"
	"time"

	"sluice/internal/base/git"
)

// Tree is a set of files to run commands on: the base, the head, or a mix of the two.
type Tree struct {
	commit git.ID
	// name is one of the constants below.
	name string
	// trustsOldFailures lets a stored failure of any age stand.
	trustsOldFailures bool
	// noAdvice keeps what the sandbox refused a command out of the report.
	noAdvice bool
	// limit, if not zero, is when a command counts as hanging.
	limit time.Duration
}

// What a command ran on, as reports word it.
const (
	onBase          = "base"
	onHead          = "head"
	onWithoutCode   = "base with the head's tests"
	onHidden        = "head with the hidden tests"
	onNothingStaged = "base, with nothing staged"
	onOldTests      = "head with the base's tests"
	onFault         = "head with a fault"
	onFaultOldTests = "head with a fault and the base's tests"
)

// BaseTree is the files before the change.
func (e *Evidence) BaseTree() Tree { return Tree{commit: e.Base, name: onBase} }

// HeadTree is the files after the change.
func (e *Evidence) HeadTree() Tree { return Tree{commit: e.Head, name: onHead} }

// TreeWithoutCode is the base with the head's tests.
func (e *Evidence) TreeWithoutCode() (Tree, error) {
	commit, err := e.withoutCode()
	if err != nil {
		return Tree{}, fmt.Errorf("put the head's tests on the base: %w", err)
	}
	// Tests without their code run right after the head passed, so their failure is not the machine's.
	return Tree{commit: commit, name: onWithoutCode, trustsOldFailures: commit != e.Base, noAdvice: true}, nil
}

// TreeWithOldTests is the head with the base's tests.
func (e *Evidence) TreeWithOldTests() (Tree, error) {
	commit, err := e.withOldTests()
	if err != nil {
		return Tree{}, fmt.Errorf("put the base's tests on the head: %w", err)
	}
	return Tree{commit: commit, name: onOldTests}, nil
}

// within returns the tree for a run that should take about as long as an earlier one, which may have included a build.
func (t Tree) within(usual, withBuild time.Duration) Tree {
	const slack = 5 * time.Second
	t.limit = slack + 3*usual + withBuild
	return t
}

// treeWithFault is the head with a fault in it.
func (e *Evidence) treeWithFault(f *planted) (Tree, error) {
	blob, err := e.Project.Repo.WriteBlob(f.Apply(f.file.After()))
	if err != nil {
		return Tree{}, fmt.Errorf("put a fault into %s: %w", f.file.Name, err)
	}
	return e.faultyHead(map[string]git.Entry{f.file.Path: {Mode: f.file.New.Mode, ID: blob}})
}

// treeWithFaultAndOldTests is the head with a fault in it, and the base's tests.
func (e *Evidence) treeWithFaultAndOldTests(f *planted) (Tree, error) {
	tree, err := e.treeWithFault(f)
	if err != nil {
		return Tree{}, err
	}
	tree.name = onFaultOldTests
	tree.commit, err = e.mix(tree.commit, func(file *File) mixed {
		taken := basesTests(file)
		if file == f.file {
			taken.code = f.Apply(file.After())
		}
		return taken
	})
	if err != nil {
		return Tree{}, fmt.Errorf("put the base's tests on a fault in %s: %w", f.file.Name, err)
	}
	return tree, nil
}

// treeWithout is the head with some files as the base has them.
func (e *Evidence) treeWithout(files []*File) (Tree, error) {
	edits := map[string]git.Entry{}
	for _, file := range files {
		edits[file.Path] = file.Old
	}
	return e.faultyHead(edits)
}

func (e *Evidence) faultyHead(edits map[string]git.Entry) (Tree, error) {
	commit, err := e.Project.Repo.ScratchEdit(e.Head, edits, e.Head)
	if err != nil {
		return Tree{}, fmt.Errorf("put a fault into the head: %w", err)
	}
	return Tree{commit: commit, name: onFault, trustsOldFailures: true, noAdvice: true}, nil
}

// mixed is what a mix takes of one changed file: a whole test file, or the two parts of a source file.
type mixed struct {
	testFile    git.Entry
	code, tests []byte
}

func headsTests(f *File) mixed {
	return mixed{testFile: f.New, code: f.inline.before, tests: f.inline.after}
}

func basesTests(f *File) mixed {
	return mixed{testFile: f.Old, code: f.inline.after, tests: f.inline.before}
}

// mix returns a commit that has the code of one side and the tests of the other.
func (e *Evidence) mix(codeFrom git.ID, take func(*File) mixed) (git.ID, error) {
	repo := e.Project.Repo
	edits := map[string]git.Entry{}
	for _, file := range e.Diff {
		taken := take(file)
		switch {
		case file.IsTest:
			edits[file.Path] = taken.testFile
		case file.inline.testsChanged:
			blob, err := repo.WriteBlob(file.inline.syntax.Graft(taken.code, taken.tests))
			if err != nil {
				return "", err
			}
			edits[file.Path] = git.Entry{Mode: git.ModeFile, ID: blob}
		}
	}
	if len(edits) == 0 {
		return codeFrom, nil
	}
	return repo.ScratchEdit(codeFrom, edits, codeFrom)
}
