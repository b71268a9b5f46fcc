package setup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/proc"
	"sluice/internal/state/project"
)

// The base of a generated file is its text as Sluice last rendered it. A file that git ignores
// differs from checkout to checkout, so its base is not shared.
const (
	sharedBase  = ".sluice/generated.json"
	localBase   = ".sluice/local/generated.json"
	localIgnore = ".sluice/local/.gitignore"
	baseVersion = 1
)

type baseFile struct {
	Version int               `json:"version"`
	Files   map[string]string `json:"files"`
}

// generated is an edit of a project's generated files. All names are from the project's root.
type generated struct {
	p *project.Project
	// was holds what each base file says, and base what they are to say together.
	was   map[string]map[string]string
	base  map[string]string
	edits map[string][]byte
	// before is what the edits replace.
	before originals
	found  finding.List
}

func readGenerated(p *project.Project) (*generated, error) {
	g := &generated{p: p, was: map[string]map[string]string{}, base: map[string]string{}, edits: map[string][]byte{}}
	for _, name := range []string{localBase, sharedBase} {
		doc, err := document.Read(document.Folder(p.Root), name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		var file baseFile
		if err := json.Unmarshal([]byte(doc.Text), &file); file.Version > baseVersion {
			return nil, finding.Usage("newer_format", "a newer Sluice wrote this", "install that version").At(name, 0)
		} else if err != nil || file.Version != baseVersion {
			const fix = "restore it from git, or delete it to make the files your own"
			return nil, finding.Usage("bad_base", "this is not a record of generated files", fix).At(name, 0)
		}
		g.was[name] = file.Files
		maps.Copy(g.base, file.Files)
	}
	return g, nil
}

// editGenerated writes what plan decides, and the bases with it, all or none. A dry one writes nothing.
func editGenerated(ctx context.Context, p *project.Project, dry bool, plan func(*generated) error) (*generated, error) {
	g := &generated{}
	change := func() (map[string][]byte, error) {
		read, err := readGenerated(p)
		if err != nil {
			return nil, err
		}
		g = read
		if err := plan(g); err != nil {
			return nil, err
		}
		if err := g.saveBases(ctx); err != nil {
			return nil, err
		}
		files := map[string][]byte{}
		g.before = originals{}
		for name, content := range g.edits {
			if _, err := g.before.note(p, name); err != nil {
				return nil, err
			}
			files[p.InRepo(name)] = content
		}
		return files, nil
	}
	var err error
	if dry {
		_, err = change()
	} else {
		_, err = p.EditFilesIn(p.BoardFolder(), change)
	}
	if err != nil {
		g.edits = nil
	}
	return g, err
}

func (g *generated) saveBases(ctx context.Context) error {
	unshared := slices.DeleteFunc(slices.Collect(maps.Keys(g.base)), func(name string) bool {
		_, shared := g.was[sharedBase][name]
		return shared || g.obstacle(name) != nil
	})
	local, err := ignored(ctx, g.p, unshared)
	if err != nil {
		return err
	}
	for _, file := range []string{sharedBase, localBase} {
		files := maps.Clone(g.base)
		maps.DeleteFunc(files, func(name, _ string) bool { return slices.Contains(local, name) != (file == localBase) })
		if maps.Equal(files, g.was[file]) {
			continue
		}
		content, err := document.JSON(baseFile{baseVersion, files})
		if err != nil {
			return err
		}
		if g.edits[file] = content; file == localBase && !g.exists(localIgnore) {
			g.edits[localIgnore] = []byte("*\n")
		}
	}
	return nil
}

func (g *generated) exists(name string) bool { return document.Folder(g.p.Root).Exists(name) }

// obstacle returns the link or the file that keeps a name from being written. A link says that the user has
// something of their own in the place of a generated file, as when CLAUDE.md points to AGENTS.md.
func (g *generated) obstacle(name string) error {
	checkout, file := g.p.BoardFolder(), g.p.InRepo(name)
	if route, _ := checkout.Route(file); len(route.Links) > 0 { // Check meets any other error again
		return finding.New("unsafe_path", "this is a link, and no generated file is written through one",
			"put what it points to in its place").At(route.Links[0], 0)
	}
	return document.Batch{Folder: checkout, Journal: project.Journal}.Check(map[string][]byte{file: nil})
}

// blocked is obstacle with a warning.
func (g *generated) blocked(name string) bool {
	faults := finding.From(g.obstacle(name))
	for _, fault := range faults {
		warning := finding.Warn(fault.Code, fault.Message, "").At(g.p.FromRepo(fault.File), 0)
		if !slices.Contains(g.found, warning) {
			g.found = append(g.found, warning)
		}
	}
	return len(faults) > 0
}

// uncommitted returns those of the names that differ from the last commit.
func (g *generated) uncommitted(ctx context.Context, names ...string) ([]string, error) {
	if g.p.Repo == nil || len(names) == 0 {
		return nil, nil
	}
	dirty, err := g.p.Repo.Uncommitted(ctx, g.p.Repo.Top, inRepo(g.p, names)...)
	return g.p.AllFromRepo(dirty), err
}

// edited returns the names of the edits, without the local base, which is nobody's concern.
func (g *generated) edited() []string {
	besideBase := func(name string) bool { return path.Dir(name) == path.Dir(localBase) }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(g.edits)), besideBase)
}

func inRepo(p *project.Project, names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = p.InRepo(name)
	}
	return paths
}

// ignored returns those of the names that git ignores and does not track.
func ignored(ctx context.Context, p *project.Project, names []string) ([]string, error) {
	if p.Repo == nil || len(names) == 0 {
		return nil, nil
	}
	// Git answers for no path behind a link.
	files := make([]string, len(names))
	for i, name := range names {
		route, err := p.BoardFolder().Route(p.InRepo(name))
		if err != nil {
			return nil, err
		}
		files[i] = route.File
	}
	out, err := proc.Cmd{
		Argv: []string{"git", "--no-literal-pathspecs", "check-ignore", "-z", "--stdin"},
		Dir:  p.Repo.Top, Env: git.Environ(), Stdin: strings.NewReader(strings.Join(files, "\x00")),
	}.Output(ctx)
	const noneIgnored = 1
	if err != nil && proc.ExitCode(err) != noneIgnored {
		return nil, fmt.Errorf("git check-ignore: %w", err)
	}
	var found []string
	for file := range strings.SplitSeq(string(out), "\x00") {
		if at := slices.Index(files, file); at >= 0 {
			found = append(found, names[at])
		}
	}
	return found, nil
}
