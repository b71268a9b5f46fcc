package lsp

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/board"
	"sluice/internal/format/pack"
	"sluice/internal/format/spec"
	"sluice/internal/state/project"
	"sluice/internal/work/coordinate"
)

// kind says which command checks a scope. Of two in one folder, the earlier is asked about an id first.
type kind int

const (
	aProject kind = iota
	aPack
	aBoard
)

// mainFiles holds the files that show a folder to be of a kind. The first that exists takes the
// findings that have no file to be shown in.
var mainFiles = [...][]string{
	aProject: {spec.TextFile, spec.MatrixFile, config.FileName, "specops.config.yaml"},
	aPack:    {pack.File},
	aBoard:   {board.TodoFile, board.SpecsFile, board.DecisionsFile, board.HandoffFile},
}

// scope is a folder that is checked as a whole.
type scope struct {
	kind    kind
	root    string
	project *project.Project // nil for a pack
	disk    *disk
	dirty   bool

	// What the last check saw and found.
	files    document.Overlay
	view     *project.View // only of a project
	symbols  func() []spec.Symbol
	problems map[string][]problem // by path
}

// within returns a path's slash-separated name in a folder, if it is there.
func within(root, path string) (name string, ok bool) {
	name, err := filepath.Rel(root, path)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

func (s *scope) holds(path string) bool { _, ok := within(s.root, path); return ok }

func (s *scope) path(name string) string { return filepath.Join(s.root, filepath.FromSlash(name)) }

// mainFile returns "" if the scope is gone.
func (s *scope) mainFile() string {
	if at := slices.IndexFunc(mainFiles[s.kind], s.files.Exists); at >= 0 {
		return mainFiles[s.kind][at]
	}
	return ""
}

// look notices changes on disk.
func (s *scope) look(ctx context.Context, buffers map[string]*buffer) {
	if s.kind == aPack {
		s.dirty = true
		s.check(ctx, buffers)
	} else if s.disk.refresh() {
		s.dirty = true
	}
}

// check brings the findings and symbols up to date.
func (s *scope) check(ctx context.Context, buffers map[string]*buffer) {
	if !s.dirty {
		return
	}
	files := document.Overlay{Under: s.disk, Files: map[string][]byte{}}
	if s.kind == aPack {
		files.Under = document.Folder(s.root) // lint must see where links lead, and a pack is small
	}
	for path, b := range buffers {
		if name, ok := within(s.root, path); ok && (s.kind != aBoard || strings.HasPrefix(name, board.Dir+"/")) {
			files.Files[name] = []byte(b.text)
		}
	}
	s.files, s.dirty = files, false
	var found finding.List
	switch {
	case s.mainFile() == "":
		s.symbols = noSymbols
	case s.kind == aPack:
		found = pack.Lint(files, false)
		// While pack.yaml is half typed, its last ids are still offered.
		if symbols, ok := pack.Symbols(files); ok {
			s.symbols = func() []spec.Symbol { return symbols }
		}
	case s.kind == aBoard:
		found = coordinate.LintDraft(ctx, s.project, files)
		s.symbols = noSymbols
		if b, err := board.Read(files); err == nil {
			s.symbols = b.Symbols
		}
	default:
		var members []string
		members, found = s.project.Members()
		if len(members) > 0 || len(found) > 0 {
			break // each is a scope of its own
		}
		s.view = project.NewView(files)
		found = s.view.Validate(false)
		s.symbols = sync.OnceValue(s.view.Spec().Symbols)
	}
	s.problems = s.place(found)
}

func noSymbols() []spec.Symbol { return nil }

// lines returns a file's text as an editor shows it; none if it cannot be read.
func (s *scope) lines(name string) lines {
	doc, err := document.Read(s.files, name)
	if err != nil {
		return linesOf("")
	}
	return linesOf(doc.Text)
}
