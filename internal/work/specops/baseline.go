package specops

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/format/spec"
)

const (
	manifestFile = ".specops/manifest.json"
	baselineDir  = spec.BaselineDir + "/"
)

type manifest struct {
	Version int                 `json:"specops_manifest_version"`
	Packs   map[string]snapshot `json:"packs"`
}

// snapshot describes a pack's baseline.
type snapshot struct {
	Version string            `json:"version"`
	Files   map[string]string `json:"files"`
	// PackOnly is absent from csda's baselines, whose matrix also has the project's rows.
	PackOnly bool `json:"pack_only,omitempty"`
	// Found has, by file, the fingerprints of what the project had before the pack brought it too.
	Found map[string][]string `json:"found,omitempty"`
}

func readManifest(source document.Source) (manifest, error) {
	m := manifest{Version: 1}
	err := readJSON(source, manifestFile, &m)
	if m.Packs == nil {
		m.Packs = map[string]snapshot{}
	}
	return m, err
}

// render is a pack's files by name, with plain line ends. It is a document.Source.
type render map[string]string

func (r render) ReadFile(name string) ([]byte, error) {
	if text, ok := r[name]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

func (r render) Exists(name string) bool { _, ok := r[name]; return ok }

func (r render) List(dir string) ([]string, error) {
	return slices.DeleteFunc(sorted(r), func(name string) bool {
		return dir != "." && !strings.HasPrefix(name, dir+"/")
	}), nil
}

// baselineFiles lists a pack's baseline, without what others have put into its folder.
func baselineFiles(source document.Source, name string, saved snapshot) ([]string, error) {
	files, err := source.List(baselineDir + name)
	return slices.DeleteFunc(files, func(file string) bool {
		_, listed := saved.Files[strings.TrimPrefix(file, baselineDir+name+"/")]
		return len(saved.Files) > 0 && !listed
	}), err
}

// readBaseline returns what a pack last brought.
func readBaseline(source document.Source, name string, saved snapshot) (render, error) {
	files, err := baselineFiles(source, name, saved)
	if err != nil {
		return nil, err
	}
	base := render{}
	for _, file := range files {
		doc, err := document.Read(source, file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		base[strings.TrimPrefix(file, baselineDir+name+"/")] = doc.Plain()
	}
	if !saved.PackOnly && base.Exists(spec.MatrixFile) {
		base[spec.MatrixFile] = base.ownRows()
	}
	return base, nil
}

// ownRows returns the matrix without the rows for features that the pack did not bring, and without
// csda's introduction.
func (r render) ownRows() string {
	matrix := readPage(r[spec.MatrixFile])
	for _, one := range matrix.rows() {
		if !r.Exists(strings.Trim(one.cell("feature"), "`")) {
			one.text = ""
		}
	}
	if len(matrix.parts) > 0 && matrix.parts[0].level == 1 {
		title, _, _ := strings.Cut(matrix.parts[0].text, "\n")
		matrix.parts[0].text = title + "\n"
	}
	return matrix.with(matrix.parts)
}

// saveBaseline makes a render the pack's baseline. An empty one removes the pack's.
func (s *session) saveBaseline(e Entry, r render, found map[string][]string) error {
	dir := baselineDir + e.Name()
	stored, err := baselineFiles(s.files, e.Name(), s.manifest.Packs[e.Name()])
	if err != nil {
		return err
	}
	for _, file := range stored {
		if !r.Exists(strings.TrimPrefix(file, dir+"/")) {
			s.files.Files[file] = nil
		}
	}
	delete(s.manifest.Packs, e.Name())
	if len(r) == 0 {
		return nil
	}
	hashes := map[string]string{}
	for name, text := range r {
		hashes[name] = fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
		if err := s.put(dir+"/"+name, text); err != nil {
			return err
		}
	}
	maps.DeleteFunc(found, func(name string, prints []string) bool { return len(prints) == 0 || !r.Exists(name) })
	s.manifest.Packs[e.Name()] = snapshot{Version: e.Version, Files: hashes, PackOnly: true, Found: found}
	return nil
}

func sorted[K string | int, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
