package query

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/state/project"
)

// SpecText is spec.md, and the names of the documents beside the matrix.
type SpecText struct {
	Text  string   `json:"specMd"`
	Files []string `json:"files"`
}

// ReadSpec returns the whole of spec.md, or with an id that requirement's own text and feature files.
func ReadSpec(p *project.Project, id string) (SpecText, error) {
	if _, err := p.Inside(spec.TextFile); err != nil {
		return SpecText{}, err
	}
	view := p.OnDisk()
	if id != "" {
		r := view.Spec().Get(id)
		if r == nil {
			return SpecText{}, view.Unknown(id)
		}
		return SpecText{r.Text, append([]string{}, r.FeatureFiles()...)}, nil
	}
	doc, err := document.Read(view.Files, spec.TextFile)
	if errors.Is(err, fs.ErrNotExist) {
		err = finding.New("no_spec", "the project has no "+spec.TextFile, `sluice req add "A title" starts one`)
	}
	if err != nil {
		return SpecText{}, err
	}
	dir := path.Dir(spec.MatrixFile)
	files, err := view.Files.List(dir)
	files = slices.DeleteFunc(files, func(file string) bool { return path.Dir(file) != dir || path.Ext(file) != ".md" })
	return SpecText{doc.Text, append([]string{}, files...)}, err
}

// Listed is a requirement in brief, with the place where it is first listed.
type Listed struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	State string `json:"state"`
	File  string `json:"file"`
	Line  int    `json:"line"`
}

// ListRequirements is Requirements in brief.
func ListRequirements(p *project.Project) ([]Listed, finding.List) {
	view := p.OnDisk()
	standings, faults := view.Standings()
	all := make([]Listed, len(standings))
	for i, s := range standings {
		all[i] = Listed{s.ID, s.Title, requirementOf(s).Says(), s.File, s.Line}
	}
	return all, slices.Concat(view.Spec().Faults, faults)
}
