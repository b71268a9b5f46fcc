package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/base/shell"
	"sluice/internal/format/board"
	"sluice/internal/format/spec"
	"sluice/internal/model/change"
	"sluice/internal/model/proof"
)

// View is the project's files at one moment. Each part is read once, when first asked for.
type View struct {
	Files document.Source
	// Top is the files of the whole checkout, where the board is, and Dir the project's folder among them.
	Top      document.Source
	Dir      string
	Board    func() *board.Board
	Settings func() (*config.Settings, error)
	Spec     func() *spec.Spec

	proved, marked func() ([]string, error)
	standings      func() ([]Standing, finding.List)
	mu             sync.Mutex
	testFiles      map[string][]string
}

// NewView returns the project in some files.
func NewView(files document.Source) *View {
	v := &View{
		Top:       files,
		Files:     files,
		testFiles: map[string][]string{},
		Settings:  sync.OnceValues(func() (*config.Settings, error) { return config.Load(files) }),
		Spec:      sync.OnceValue(func() *spec.Spec { return spec.Load(files) }),
		proved:    listOnce(files, proof.Dir),
		marked:    listOnce(files, proof.ByHandDir),
	}
	v.Board = sync.OnceValue(func() *board.Board {
		b, _ := board.Read(v.Top) // `board lint` reports one that cannot be read
		return b
	})
	v.standings = sync.OnceValues(v.weighAll)
	return v
}

func listOnce(files document.Source, dir string) func() ([]string, error) {
	return sync.OnceValues(func() ([]string, error) {
		names, err := files.List(dir)
		slices.Sort(names)
		return names, err
	})
}

// OnDisk returns the project as its files are, committed or not.
func (p *Project) OnDisk() *View {
	view := NewView(&document.Listed{Folder: document.Folder(p.Root)})
	view.Top, view.Dir = p.BoardFolder(), p.Dir
	return view
}

// At returns the project in a commit.
func (p *Project) At(commit git.ID) (*View, error) {
	const mostViews = 16
	p.mu.Lock()
	defer p.mu.Unlock()
	if view := p.views[commit]; view != nil {
		return view, nil
	}
	files, err := p.Repo.Files(commit, p.Dir)
	if err != nil {
		return nil, err
	}
	if len(p.views) >= mostViews {
		clear(p.views)
	}
	view := NewView(files)
	view.Settings = sync.OnceValues(func() (*config.Settings, error) {
		settings, err := config.Load(files)
		if err != nil {
			return settings, err
		}
		return settings, p.protectLinkTargets(settings, commit)
	})
	view.Top, view.Dir, p.views[commit] = files.Top(), p.Dir, view
	return view, nil
}

// SettingsAt returns the settings that a commit holds.
func (p *Project) SettingsAt(commit git.ID) (*config.Settings, error) {
	view, err := p.At(commit)
	if err != nil {
		return nil, err
	}
	return view.Settings()
}

// Text returns a text file's content, or "" if there is no such file.
func (v *View) Text(name string) (string, error) {
	doc, err := document.Read(v.Files, name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	return doc.Whole(), nil
}

// Prefix returns the text that starts every builder's prompt. The file takes precedence.
func (v *View) Prefix(settings *config.Settings) (string, error) {
	file := settings.PromptPrefixFile
	if file == "" {
		return strings.TrimSpace(settings.PromptPrefix), nil
	}
	if !v.Files.Exists(file) {
		message := "prompt_prefix_file names " + file + ", which does not exist"
		const fix = "create and commit the file, or remove the setting"
		return "", settings.Fault("prompt_prefix_file", "missing_prefix_file", message, fix)
	}
	return v.Text(file)
}

// TestFiles returns a suite's tests and fixtures.
func (v *View) TestFiles(suite config.Suite) []string {
	key := strings.Join(suite.Paths, "\x00")
	v.mu.Lock()
	defer v.mu.Unlock()
	if _, known := v.testFiles[key]; !known {
		all, _ := v.Files.List(".") // an unreadable tree fails whatever reads it next
		outsideSuite := func(file string) bool { return !risk.InSuite(suite, file) }
		v.testFiles[key] = slices.Clone(slices.DeleteFunc(all, outsideSuite))
	}
	return v.testFiles[key]
}

// Merged reports whether the files hold the proof of a ready change, as they do after a plain
// `git merge` or a pull request.
func (v *View) Merged(c *change.Change) bool {
	if c.State != change.Ready {
		return false
	}
	p, err := proof.Read(v.Files, c.ID)
	return err == nil && p.Commit == c.Head()
}

// RequirementsOf returns the requirements that a change delivers, by id.
func (v *View) RequirementsOf(c *change.Change) ([]*spec.Requirement, error) {
	var found []*spec.Requirement
	for _, id := range slices.Sorted(maps.Keys(c.Delivers)) {
		r := v.Spec().Get(id)
		if r == nil {
			message := fmt.Sprintf("%s delivers %s, which is no requirement any more", c.ID, id)
			return nil, finding.New("requirement_gone", message, "sluice reject "+c.ID)
		}
		found = append(found, r)
	}
	return found, nil
}

// Unknown is the error for an id that names nothing.
func (v *View) Unknown(id string) error {
	fix := "`sluice req list` lists the requirements"
	if closest := finding.Closest(id, v.Spec().IDs()); closest != "" {
		fix = fmt.Sprintf("did you mean %s? %s", closest, fix)
	}
	if board.ValidID(id) {
		return finding.Usage("unknown_task", fmt.Sprintf("the board has no task %q", id),
			"a run reads the last commit, so commit "+board.TodoFile+" first")
	}
	if strings.Contains(id, " ") {
		fix = "to deliver a text, use --ask " + shell.Quote(id)
	}
	return finding.Usage("unknown_requirement", fmt.Sprintf("there is no requirement %q", id), fix)
}
