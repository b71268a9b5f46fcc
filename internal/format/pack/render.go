package pack

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"unicode"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
)

var placeholder = spec.Placeholder

// Render returns every file of a loaded pack by its path in the project: the outputs, the features,
// the model's documents, a spec.md that defines each requirement, and at spec.MatrixFile a matrix of
// only this pack's rows. Links within the project are the concern of whoever writes the files.
func (p *Pack) Render(vars map[string]string) (map[string][]byte, error) {
	r := &renderer{Pack: p, vars: vars, missing: map[string]bool{}}
	for _, name := range p.Variables.Required {
		if vars[name] == "" {
			r.missing[name] = true
		}
	}
	files := map[string][]byte{}
	for _, file := range p.files() {
		files[file.Target] = endLine(r.fill(p.templates[file.Template]))
	}
	if len(p.allEntries()) > 0 {
		maps.Copy(files, r.modelDocuments())
	}
	if text := r.defineRequirements(files[spec.TextFile]); text != nil {
		files[spec.TextFile] = text
	}
	files[spec.MatrixFile] = r.matrix()
	if target := p.Rules.Traceability.Target; target != "" && files[target] == nil {
		files[target] = files[spec.MatrixFile]
	}

	if names := slices.Sorted(maps.Keys(r.missing)); len(names) > 0 {
		return nil, finding.Usage("pack_variables_missing",
			fmt.Sprintf("%s needs a value for %s", p.Metadata.Name, strings.Join(names, ", ")),
			"add --var "+strings.Join(names, "=… --var ")+"=…")
	}
	if r.size > maxRenderedSize {
		return nil, finding.New("pack_too_large", "the rendered files are larger than 64 MB together",
			"split the pack").At(File, 0)
	}
	return files, nil
}

type renderer struct {
	*Pack
	vars    map[string]string
	missing map[string]bool
	size    int
}

// fill replaces placeholders in one pass, so that a value is never taken for a template.
func (r *renderer) fill(text string) string {
	r.size += len(text)
	if r.size > maxRenderedSize {
		return ""
	}
	return placeholder().ReplaceAllStringFunc(text, func(written string) string {
		name := strings.Trim(written, "{}")
		value, given := r.vars[name]
		if !given {
			r.missing[name] = true
		}
		r.size += len(value)
		if r.size > maxRenderedSize {
			return ""
		}
		return value
	})
}

func endLine(text string) []byte { return []byte(strings.TrimRightFunc(text, unicode.IsSpace) + "\n") }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// defineRequirements adds a section for each requirement that text lacks: the builder's prompt and
// the hash that tells a stale proof both come from spec.md.
func (r *renderer) defineRequirements(text []byte) []byte {
	defined := spec.Load(memory{spec.TextFile: text})
	for _, requirement := range r.Requirements {
		if defined.Get(requirement.ID) != nil {
			continue
		}
		if text == nil {
			text = []byte("# Specification\n")
		}
		heading := strings.TrimSuffix(requirement.ID+" — "+oneLine(r.fill(requirement.Title)), " — ")
		text = append(text, endLine("\n## "+heading+"\n\n"+r.fill(requirement.Description))...)
	}
	return text
}

// memory is a Source of files that are not written anywhere.
type memory map[string][]byte

var _ document.Source = memory(nil)

func (m memory) ReadFile(name string) ([]byte, error) {
	if m[name] == nil {
		return nil, fs.ErrNotExist
	}
	return m[name], nil
}

func (m memory) Exists(name string) bool { return m[name] != nil }

func (m memory) List(dir string) ([]string, error) {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m)), func(name string) bool {
		return dir != "." && !strings.HasPrefix(name, dir+"/")
	}), nil
}

// row writes a line of a table, with "-" for an empty cell.
func (r *renderer) row(cells ...string) string {
	for i, cell := range cells {
		cells[i] = cmp.Or(r.fill(cell), "-")
	}
	return document.TableRow(cells)
}
