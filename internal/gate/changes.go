package gate

import (
	"bytes"
	"slices"

	"sluice/internal/git"
	"sluice/internal/inline"
	"sluice/internal/project"
	"sluice/internal/risk"
)

// changedFile is a path that differs between base and head.
type changedFile struct {
	git.Delta
	name   string // relative to the project
	isTest bool
	// For a source file with tests in it: which of its parts changed, and both versions.
	inlineTests, inlineCode bool
	hadInlineTests          bool
	before, after           []byte
}

func (f changedFile) hasTests() bool { return f.isTest || f.inlineTests }
func (f changedFile) hasCode() bool  { return !f.isTest && (!f.inlineTests || f.inlineCode) }
func (f changedFile) inHead() bool   { return f.New.Exists() }
func (f changedFile) inBase() bool   { return f.Old.Exists() }

// changedFiles is the difference between base and head, told apart into tests and code.
type changedFiles struct {
	repo       *git.Repo
	base, head git.ID
	files      []changedFile
}

func readChanges(p *project.Project, request Request) (*changedFiles, error) {
	deltas, err := p.Repo.DiffCommits(request.Base, request.Head)
	if err != nil {
		return nil, err
	}
	c := &changedFiles{repo: p.Repo, base: request.Base, head: request.Head}
	for _, delta := range deltas {
		file := changedFile{Delta: delta, name: p.FromRepo(delta.Path)}
		file.isTest = risk.IsTest(request.Settings, file.name)
		if !file.isTest && inline.Applies(file.name) && !risk.Outside(file.name) {
			if err := c.split(&file); err != nil {
				return nil, err
			}
		}
		c.files = append(c.files, file)
	}
	return c, nil
}

func (c *changedFiles) split(file *changedFile) (err error) {
	if file.Old.Regular() {
		if file.before, err = c.repo.Blob(file.Old.ID); err != nil {
			return err
		}
	}
	if file.New.Regular() {
		if file.after, err = c.repo.Blob(file.New.ID); err != nil {
			return err
		}
	}
	codeBefore, testsBefore := inline.Split(file.before)
	codeAfter, testsAfter := inline.Split(file.after)
	file.inlineTests, file.inlineCode = !bytes.Equal(testsBefore, testsAfter), !bytes.Equal(codeBefore, codeAfter)
	file.hadInlineTests = len(testsBefore) > 0
	return nil
}

func (c *changedFiles) names() []string { return c.namesOf(func(changedFile) bool { return true }) }

func (c *changedFiles) namesOf(wanted func(changedFile) bool) []string {
	var names []string
	for _, file := range c.files {
		if wanted(file) {
			names = append(names, file.name)
		}
	}
	return names
}

// editedTests returns the base's test files that the head changed or removed.
func (c *changedFiles) editedTests() []string {
	return c.namesOf(func(f changedFile) bool { return f.isTest && f.inBase() || f.inlineTests && f.hadInlineTests })
}

// addsModuleWithTests reports whether tests came in a new source file. On the base's code nothing
// declares that file, so they are missing there without anything failing.
func (c *changedFiles) addsModuleWithTests() bool {
	return slices.ContainsFunc(c.files, func(f changedFile) bool { return f.inlineTests && f.inlineCode && !f.inBase() })
}

// withoutCode returns a commit of the base with the head's tests.
func (c *changedFiles) withoutCode() (git.ID, error) {
	return c.mix(c.base, func(f changedFile) (git.Entry, []byte, []byte) { return f.New, f.before, f.after })
}

// withOldTests returns a commit of the head with the base's tests.
func (c *changedFiles) withOldTests() (git.ID, error) {
	return c.mix(c.head, func(f changedFile) (git.Entry, []byte, []byte) { return f.Old, f.after, f.before })
}

func (c *changedFiles) mix(codeFrom git.ID, pick func(changedFile) (testFile git.Entry, code, tests []byte)) (git.ID, error) {
	edits := map[string]git.Entry{}
	for _, file := range c.files {
		testFile, code, tests := pick(file)
		if file.isTest {
			edits[file.Path] = testFile
		} else if file.inlineTests {
			blob, err := c.repo.WriteBlob(inline.Graft(code, tests))
			if err != nil {
				return "", err
			}
			edits[file.Path] = git.Entry{Mode: git.ModeFile, ID: blob}
		}
	}
	if len(edits) == 0 {
		return codeFrom, nil
	}
	return c.repo.ScratchEdit(codeFrom, edits, codeFrom)
}
