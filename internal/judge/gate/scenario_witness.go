package gate

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"sluice/internal/base/document"
	"sluice/internal/base/git"
	"sluice/internal/base/testreport"
	"sluice/internal/model/proof"
)

// witness is something that may stand for a scenario: a test in a report, or a name in a test file.
type witness struct {
	Test
	passed bool
	// isNew says that the change brings it, or makes it pass.
	isNew      bool
	unreported bool
}

// witnesses is all that a head has to show for its scenarios.
type witnesses struct {
	head     git.Files
	reported []witness
	// gained holds the names under which the report lists the gained tests.
	gained []string
	// files holds the test files of the passing suites that have only an exit code. They are read when first needed.
	files func() ([]testFile, error)
}

type testFile struct {
	name, text string
	isChanged  bool
}

func witnessesOf(ctx context.Context, e *Evidence) (witnesses, error) {
	files, err := e.Files(e.Head)
	if err != nil {
		return witnesses{}, err
	}
	all := witnesses{head: files}
	e.Note(func(r *proof.Report) { all.gained = sortedSet(slices.Clone(r.Gained)) })
	var unreported []*Suite
	for _, suite := range e.Suites {
		base, err := suite.OnBase(ctx)
		if err != nil {
			return all, err
		}
		head, err := suite.OnHead(ctx, wholeSuite)
		if err != nil {
			return all, err
		}
		if head.Tests.AreUnnamed() {
			if head.Green() {
				unreported = append(unreported, suite)
			}
			continue
		}
		for _, test := range head.Tests {
			passed := head.Passed(test)
			_, isGained := slices.BinarySearch(all.gained, test.Label)
			isNew := isGained || base.Lacks(test) || passed && head.find(test).Counts() != base.find(test).Counts()
			all.reported = append(all.reported, witness{Test: test, passed: passed, isNew: isNew})
		}
	}
	all.files = sync.OnceValues(func() ([]testFile, error) { return testFilesOf(e, unreported) })
	return all, nil
}

// testFilesOf leaves out feature files, in which every scenario's name stands.
func testFilesOf(e *Evidence, suites []*Suite) ([]testFile, error) {
	if len(suites) == 0 {
		return nil, nil
	}
	view, err := e.Project.At(e.Head)
	if err != nil {
		return nil, fmt.Errorf("read the test files: %w", err)
	}
	names := e.Diff.NamesOf(func(f *File) bool { return f.InHead() && f.inline.testsChanged })
	for _, suite := range suites {
		names = append(names, view.TestFiles(suite.settings)...)
	}
	changed := e.Diff.Tests()
	var files []testFile
	for _, name := range sortedSet(names) {
		content, _ := view.Files.ReadFile(name) // what cannot be read holds no test
		if path.Ext(name) != ".feature" && !slices.Contains(content, 0) {
			files = append(files, testFile{name, string(content), slices.Contains(changed, name)})
		}
	}
	return files, nil
}

func (f testFile) witness(label string, isNew bool) witness {
	test := Test{Case: testreport.Case{File: f.name, Outcome: testreport.Passed}, Label: label}
	return witness{Test: test, passed: true, isNew: isNew, unreported: true}
}

// reportedByName sorts the reported tests by the key of the name that they stand for.
func (w witnesses) reportedByName(names scenarioNames) map[string][]witness {
	byKey := map[string][]witness{}
	for _, test := range w.reported {
		if key := names.keyFor(nameOf(test.Test), test.isNew); key != "" && !test.Whole {
			byKey[key] = append(byKey[key], test)
		}
	}
	return byKey
}

// filesByName does the same for the test files, in which each line may name a test, as may the file's own name.
func (w witnesses) filesByName(e *Evidence, names scenarioNames) (map[string][]witness, error) {
	files, err := w.files()
	if err != nil {
		return nil, err
	}
	byKey := map[string][]witness{}
	for _, file := range files {
		isNewLine := newLinesOf(e.Diff, file)
		ownName := strings.TrimSuffix(path.Base(file.name), path.Ext(file.name))
		for _, line := range append(strings.Split(file.text, "\n"), ownName) {
			isNew := isNewLine(line)
			if key := names.keyFor(testName{words: inLevels(line)}, isNew); key != "" {
				byKey[key] = append(byKey[key], file.witness(file.name, isNew))
			}
		}
	}
	return byKey, nil
}

// newLinesOf tells the lines that the change adds to a file.
func newLinesOf(diff Diff, file testFile) func(string) bool {
	old := map[string]bool{}
	for _, changed := range diff {
		if changed.Name == file.name {
			for line := range strings.SplitSeq(string(changed.Before()), "\n") {
				old[line] = true
			}
		}
	}
	return func(line string) bool { return file.isChanged && !old[line] }
}

func labelsOf(tests []witness) []string {
	labels := []string{}
	for _, test := range tests {
		labels = append(labels, test.Label)
	}
	return sortedSet(labels)
}

// inFiles tells the tests that lie in some files or folders of a commit.
func inFiles(files document.Source, names []string) func(Test) bool {
	contents := map[string][]byte{}
	for _, name := range names {
		contents[path.Clean(name)], _ = files.ReadFile(name) // it may be yet to be written
	}
	return func(test Test) bool {
		for name, content := range contents {
			if liesIn(name, content, test) {
				return true
			}
		}
		return false
	}
}

// liesIn goes by the file's text where the report names no file.
func liesIn(file string, content []byte, test Test) bool {
	if test.File != "" {
		return test.File == file || strings.HasPrefix(test.File, file+"/")
	}
	module := plainWords(strings.TrimSuffix(file, path.Ext(file)))
	if strings.Contains(test.ID(), file) || test.Whole && strings.HasSuffix(plainWords(test.ID()), module) {
		return true
	}
	outermost := test
	outermost.Name, _, _ = strings.Cut(test.Name, "[")
	if path.Ext(file) == ".go" {
		outermost.Name, _, _ = strings.Cut(test.Name, "/")
		// Other packages may have a test of the same name.
		if folder := path.Dir(file); folder != "." && path.Base(test.Group) != path.Base(folder) {
			return false
		}
	}
	// A name that holds a slash or a colon is not always a subtest's.
	isQuoted := slices.ContainsFunc([]string{`"`, "'", "`"}, func(quote string) bool {
		return bytes.Contains(content, []byte(quote+test.Name+quote))
	})
	return isQuoted || timesSpelt(content, outermost) > 0
}
