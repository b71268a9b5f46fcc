package stack

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

// Files is a project's files in one commit.
type Files = kit.Files

// UnexecutedAmong is [Unexecuted] for some files of a commit. tests holds the project's other test files.
func UnexecutedAmong(files Files, candidates, tests []string, cases []testreport.Case) []string {
	known := slices.Concat(candidates, tests)
	for _, file := range candidates {
		for _, s := range all {
			known = append(known, rootFilesAbove(files, s, file)...)
		}
	}
	p := kit.NewProject(asFS{files}, known)
	p.Own = kit.NewProject(asFS{files}, candidates).Own
	return unexecuted(p, cases)
}

// rootFilesAbove returns the files that make a package or a module of the folders around a file, the nearest first.
func rootFilesAbove(files Files, s *kit.Stack, file string) []string {
	var found []string
	for dir := file; dir != "." && filepath.IsLocal(dir); {
		dir = path.Dir(dir)
		for _, name := range s.RootFiles {
			if rootFile := path.Join(dir, name); files.Exists(rootFile) {
				found = append(found, rootFile)
			}
		}
	}
	return found
}

// otherLanguages holds the extensions of the languages that no stack describes.
var otherLanguages = [][]string{
	{".rb"}, {".php"}, {".cs", ".fs"}, {".c", ".h", ".cc", ".cpp", ".hpp"}, {".swift"}, {".dart"}, {".ex", ".exs"},
}

// Uncovered returns those of some source files that no test is likely to reach, as none is in their language, or in
// their module where a runner stops at its edge. tests holds the test files that are run.
func Uncovered(files Files, sources, tests []string) []string {
	var uncovered []string
	for _, source := range sources {
		extensions, module := languageOf(files, source)
		reaches := func(test string) bool {
			return slices.Contains(extensions, path.Ext(test)) && (module == "." || strings.HasPrefix(test, module+"/"))
		}
		// The tests of the main package may stand in any of its sources.
		testedInline := InlineTestsOf(source) != nil && module == "."
		if extensions != nil && !testedInline && !slices.ContainsFunc(tests, reaches) {
			uncovered = append(uncovered, source)
		}
	}
	return uncovered
}

// languageOf returns the extensions of a file's language, or nil, and the folder that its tests must lie in.
func languageOf(files Files, file string) (extensions []string, module string) {
	for _, s := range all {
		if !slices.Contains(s.Sources, path.Ext(file)) {
			continue
		}
		if roots := rootFilesAbove(files, s, file); len(roots) > 0 {
			return s.Sources, path.Dir(roots[0])
		}
		return s.Sources, "."
	}
	for _, extensions := range otherLanguages {
		if slices.Contains(extensions, path.Ext(file)) {
			return extensions, "."
		}
	}
	return nil, "."
}

// asFS lets a kit.Project read a commit.
type asFS struct{ files Files }

func (a asFS) Open(name string) (fs.File, error) {
	content, err := a.files.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return openFile{bytes.NewReader(content)}, nil
}

type openFile struct{ io.Reader }

func (openFile) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }
func (openFile) Close() error               { return nil }
