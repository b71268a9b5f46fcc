package pack

import (
	"bytes"
	_ "embed"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"
	"unicode"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// Draft is a new pack's files, by their paths in its folder.
type Draft map[string][]byte

// Request says which pack to draft.
type Request struct {
	Name string
	Type ProjectType
}

func (r Request) check() error {
	if !slices.Contains(r.Type.Choices(), string(r.Type)) {
		return finding.Usage("usage", fmt.Sprintf("%q is no type of pack", r.Type),
			"use one of "+strings.Join(r.Type.Choices(), ", "))
	}
	if slug(r.Name) == "" {
		return finding.Usage("usage", "the pack needs a name with a letter or a digit", `add --name "Order Billing"`)
	}
	return nil
}

// ID returns the pack's usual folder in a repository of packs, such as order-billing/backend.
func (r Request) ID() string { return slug(r.Name) + "/" + string(r.Type) }

func (r Request) pack() *Pack {
	return &Pack{SchemaVersion: SchemaVersion, Metadata: Metadata{
		Name: oneLine(r.Name), Version: "0.1.0", Language: "en", ProjectType: r.Type,
	}}
}

// Init drafts a pack with one requirement and one scenario, whose texts are TODOs.
func Init(request Request) (Draft, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	const title, scenario = "TODO: what must be true", "TODO: one example of it"
	p, name := request.pack(), slug(request.Name)
	p.Variables.Required = []string{"PROJECT_NAME"}
	p.Requirements = []Requirement{
		{ID: "REQ-001", Title: title, Description: "TODO: the rule in full, as the builder should read it"},
	}
	p.Outputs.Files = []Output{
		{Target: "docs/specs/capabilities/" + name + ".md", Template: "templates/overview.md.tpl"},
	}
	p.Scenarios = []Scenario{{
		ID: "SCN-001", RequirementID: "REQ-001", Feature: p.Metadata.Name, Scenario: scenario,
		Target: "features/" + name + "/first.feature", Template: "templates/first.feature.tpl",
	}}
	return p.draft(Draft{
		p.Outputs.Files[0].Template: fmt.Appendf(nil,
			"# %s in {{PROJECT_NAME}}\n\nTODO: what this domain covers, and the words that it uses.\n",
			p.Metadata.Name),
		p.Scenarios[0].Template: fmt.Appendf(nil,
			"Feature: %s\n\n  Scenario: %s\n    Given TODO: the state to start from\n"+
				"    When TODO: the action\n    Then TODO: a result that can be observed\n", p.Metadata.Name, scenario),
	})
}

//go:embed pack.yaml.tmpl
var yamlTemplate string

// draft adds pack.yaml to the templates.
func (p *Pack) draft(files Draft) (Draft, error) {
	quote := func(text string) string {
		return "'" + strings.ReplaceAll(oneLine(finding.Plain(text)), "'", "''") + "'"
	}
	writer, err := template.New(File).Funcs(template.FuncMap{"quote": quote, "list": func(words []string) string {
		return "[" + listed(words) + "]"
	}}).Parse(yamlTemplate)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = writer.Execute(&text, p)
	files[File] = text.Bytes()
	if err != nil {
		return nil, fmt.Errorf("fill in the template of %s: %w", File, err)
	}
	return files, nil
}

// Names returns the paths of the files, sorted.
func (d Draft) Names() []string { return slices.Sorted(maps.Keys(d)) }

// Write creates the files in a folder, unless one of them exists.
func (d Draft) Write(dir string) error {
	folder := document.Folder(dir)
	if taken := slices.IndexFunc(d.Names(), folder.Exists); taken >= 0 {
		return finding.New("pack_exists", "this file exists already",
			"choose another folder").At(path.Join(filepath.ToSlash(dir), d.Names()[taken]), 0)
	}
	for _, name := range d.Names() {
		if err := folder.Replace(name, d[name]); err != nil {
			return err
		}
	}
	return nil
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.NewReplacer("'", "", "’", "").Replace(text), func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N)
	})
}

func slug(name string) string { return strings.ToLower(strings.Join(wordsOf(name), "-")) }
