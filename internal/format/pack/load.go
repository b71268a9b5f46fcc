package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
)

const (
	maxTemplateSize = 1 << 20
	maxRenderedSize = 64 << 20 // all files together; also all templates
)

// Load reads the pack whose pack.yaml is at the source's root, and its templates. The error is a
// finding.List of everything that keeps the pack from being installed.
func Load(source document.Source) (*Pack, error) {
	p, found := read(source)
	if faults := found.errors(); len(faults) > 0 {
		return nil, faults
	}
	return p, nil
}

// read returns as much of a pack as can be read, which is nil if pack.yaml cannot be parsed.
func read(source document.Source) (*Pack, *report) {
	root, err := readYAML(source)
	if err != nil {
		return nil, &report{finding.From(err)}
	}
	p, r := &Pack{templates: map[string]string{}}, &report{}
	// A newer format would give a heap of misleading findings.
	version := root.Get("schema_version")
	if slices.Compare(versionParts(version.Text()),
		versionParts(SchemaVersion)) > 0 {
		r.fail(version.Line(), "pack_schema_too_new",
			fmt.Sprintf("schema_version %s is newer than %s, the last that this Sluice reads", version.Text(),
				SchemaVersion),
			"update Sluice, or use an older version of the pack")
		return nil, r
	}
	r.decode(File, root, reflect.ValueOf(p).Elem())
	for i, name := range p.Variables.Required {
		if written := "{{" + name + "}}"; placeholder().FindString(written) != written {
			r.fail(p.Variables.lineOfItem("required", i), "pack_invalid_variable",
				fmt.Sprintf("%q is no name for a variable", name),
				"use capitals, digits and underscores, as in PROJECT_NAME")
		}
	}
	p.index(r)
	p.checkReferences(r)
	p.checkTargets(r)
	p.readTemplates(source, r)
	return p, r
}

func readYAML(source document.Source) (*document.Node, error) {
	doc, err := readInside(source, File)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, finding.New("pack_not_found", "there is no such file",
			"name the folder that holds a pack.yaml").At(File, 0)
	} else if err != nil {
		return nil, err
	}
	return doc.YAML()
}

func readInside(source document.Source, name string) (*document.Document, error) {
	if err := checkLink(source, name); err != nil {
		return nil, err
	}
	return document.Read(source, name)
}

func versionParts(version string) []int {
	parts := make([]int, 3)
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &parts[0], &parts[1], &parts[2])
	return parts
}

// files returns the outputs and the features.
func (p *Pack) files() []Output {
	files := slices.Clone(p.Outputs.Files)
	for _, s := range p.Scenarios {
		files = append(files, Output{s.origin, s.Target, s.Template})
	}
	return files
}

// checkTargets also puts each target in its shortest form.
func (p *Pack) checkTargets(r *report) {
	taken := map[string]int{}
	check := func(target *string, at origin) bool {
		if *target == "" {
			return false
		}
		if why := refuseTarget(*target); why != "" {
			r.fail(at.lineOf("target"), "pack_unsafe_target", fmt.Sprintf("a pack may not write %q: %s", *target, why),
				"choose a plain path in the project, such as docs/specs/notes.md")
			return false
		}
		*target = path.Clean(*target)
		return true
	}
	claim := func(target *string, at origin) {
		if !check(target, at) {
			return
		}
		// Some file systems ignore letter case.
		name := strings.ToLower(*target)
		if line, twice := taken[name]; twice {
			r.fail(at.lineOf("target"), "pack_duplicate_target",
				fmt.Sprintf("%s is also the target on line %d", *target, line), "give each file its own target")
		}
		taken[name] = at.lineOf("target")
	}
	for i := range p.Outputs.Files {
		claim(&p.Outputs.Files[i].Target, p.Outputs.Files[i].origin)
	}
	for i := range p.Scenarios {
		claim(&p.Scenarios[i].Target, p.Scenarios[i].origin)
	}
	matrix := &p.Rules.Traceability
	if check(&matrix.Target, matrix.origin) {
		taken[strings.ToLower(matrix.Target)] = matrix.lineOf("target")
	}
	checkFolders(taken, r)
}

// checkFolders reports targets that need as a folder what another needs as a file.
func checkFolders(taken map[string]int, r *report) {
	for _, generated := range append(modelFiles(), spec.TextFile, spec.MatrixFile) {
		taken[generated] += 0
	}
	for name, line := range taken {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if other, isFile := taken[dir]; isFile {
				r.fail(max(line, other), "pack_duplicate_target",
					fmt.Sprintf("%s would be both a file and a folder", dir), "choose another target")
			}
		}
	}
}

func (p *Pack) readTemplates(source document.Source, r *report) {
	total := 0
	for _, file := range p.files() {
		name := file.Template
		line := file.lineOf("template")
		if _, known := p.templates[name]; known || name == "" {
			continue
		}
		if why := refusePath(name); why != "" {
			r.fail(line, "pack_unsafe_template", fmt.Sprintf("%q cannot be a template: %s", name, why),
				"name a file in the pack's folder, such as templates/spec.md.tpl")
			continue
		}
		doc, err := readInside(source, path.Clean(name))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			r.fail(line, "pack_template_missing", fmt.Sprintf("the template %s does not exist", name),
				"create it, or correct the path, which starts at the pack's folder")
		case err != nil:
			r.List = append(r.List, finding.From(err)...)
		case len(doc.Text) > maxTemplateSize:
			r.fail(line, "pack_too_large", fmt.Sprintf("the template %s is larger than 1 MB", name), "split it")
		default:
			total += len(doc.Text)
			if total > maxRenderedSize {
				r.fail(line, "pack_too_large", "the templates are larger than 64 MB together", "split the pack")
				return
			}
			p.templates[name] = strings.ReplaceAll(doc.Text, "\r\n", "\n")
		}
	}
}
