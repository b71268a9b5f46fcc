package config

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// ProjectFile holds the variables that a project was scaffolded from.
const ProjectFile = "project.yaml"

// Variable is one entry of a project.yaml or a project.config.
type Variable struct {
	Name, Value string
	Line        int
}

// ReadProject returns the variables in a project's project.yaml, project.yml or project.config.
// There are none without such a file, or if it is another tool's.
func ReadProject(source document.Source) (map[string]string, error) {
	values := map[string]string{}
	for _, name := range []string{ProjectFile, "project.yml", "project.config"} {
		raw, _ := source.ReadFile(name) // what cannot be read names no project
		doc, err := document.Decode(name, raw)
		if err != nil && namesProject(string(raw)) {
			return values, asUsage(err)
		}
		if err != nil || !namesProject(doc.Text) {
			continue
		}
		variables, faults := ParseProject(doc)
		isProjects := func(v Variable) bool { return strings.HasPrefix(v.Name, "PROJECT_") }
		if _, err := doc.YAML(); err == nil && isYAML(name) && !slices.ContainsFunc(variables, isProjects) {
			continue // it only mentions such a name
		}
		for _, v := range variables {
			values[v.Name] = v.Value
		}
		return values, faults.Err()
	}
	return values, nil
}

func namesProject(text string) bool {
	return strings.Contains(text, "PROJECT_NAME") || strings.Contains(text, "PROJECT_SLUG")
}

func isYAML(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(strings.TrimSuffix(name, ".example"))))
}

// ParseProject reads a flat YAML map or, under any other extension, KEY=value lines. It returns what
// it could read, with names in upper case, beside the faults.
func ParseProject(doc *document.Document) ([]Variable, finding.List) {
	if err := doc.Within(mostMegabytes, "keep only the project's variables in it"); err != nil {
		return nil, asUsage(err)
	}
	read := assignments
	if isYAML(doc.Name) {
		read = flatMap
	}
	written, faults := read(doc)
	var variables []Variable
	lines := map[string]int{}
	for _, v := range written {
		v.Name, v.Value = strings.ToUpper(strings.TrimSpace(v.Name)), strings.TrimSpace(v.Value)
		if first := lines[v.Name]; first > 0 {
			message := fmt.Sprintf("%s is also set on line %d", v.Name, first)
			faults = append(faults, finding.Usage("duplicate_key", message, "keep one of them").At(doc.Name, v.Line))
			continue
		}
		variables, lines[v.Name] = append(variables, v), v.Line
	}
	return variables, faults
}

// topMap parses a settings file in YAML, which must be a map or empty.
func topMap(doc *document.Document) (*document.Node, finding.List) {
	root, err := doc.YAML()
	if err != nil {
		return nil, asUsage(err)
	}
	if root.Shape() != document.Map && root.Shape() != document.Empty {
		const fix = `write one "key: value" on each line`
		fault := finding.Usage("settings_syntax", "this is not a map of keys to values", fix)
		return nil, finding.List{fault.At(doc.Name, root.Line())}
	}
	return root, nil
}

// asUsage marks the faults of a file that holds settings, so that they exit 2.
func asUsage(err error) finding.List {
	faults := slices.Clone(finding.From(err))
	for i := range faults {
		faults[i].Usage = true
	}
	return faults
}

func flatMap(doc *document.Document) (variables []Variable, faults finding.List) {
	root, faults := topMap(doc)
	for _, field := range root.Fields() {
		values := []string{field.Value.Text()}
		if field.Value.Shape() == document.List {
			values = nil
		}
		nested := len(field.Value.Fields()) > 0
		for _, item := range field.Value.Items() {
			values, nested = append(values, item.Text()), nested || item.Shape() != document.Scalar
		}
		if nested {
			const fix = "put its value on the same line, in quotes"
			fault := finding.Usage("settings_syntax", field.Key+" holds further keys, and must be text", fix)
			faults = append(faults, fault.At(doc.Name, field.Line))
			continue
		}
		variables = append(variables, Variable{field.Key, strings.Join(values, ", "), field.Line})
	}
	return variables, faults
}

func assignments(doc *document.Document) (variables []Variable, faults finding.List) {
	for i, line := range strings.Split(doc.Text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		name, written, isPair := strings.Cut(strings.TrimPrefix(line, "export "), "=")
		value, closed := assignedValue(written)
		switch {
		case !isPair || len(strings.Fields(name)) != 1:
			const fix = `write KEY="value"; a file in YAML must be named *.yaml`
			message := fmt.Sprintf("%q is not KEY=value", finding.Line(line, 60))
			faults = append(faults, finding.Usage("settings_syntax", message, fix).At(doc.Name, i+1))
			continue
		case !closed:
			const message, fix = "the value's quotes do not close at its end", `write KEY="value" on one line`
			faults = append(faults, finding.Usage("settings_syntax", message, fix).At(doc.Name, i+1))
		}
		variables = append(variables, Variable{name, value, i + 1})
	}
	return variables, faults
}

// assignedValue removes a value's outer quotes and the comment after it. Nothing is unescaped.
func assignedValue(written string) (value string, closed bool) {
	value = strings.TrimSpace(written)
	if value == "" || value[0] != '"' && value[0] != '\'' {
		value, _, _ = strings.Cut(strings.ReplaceAll(written, "\t", " "), " #")
		return value, true
	}
	for end := 1; end < len(value); end++ {
		if value[end] != value[0] {
			continue
		}
		if rest := strings.TrimSpace(value[end+1:]); rest == "" || rest[0] == '#' {
			return value[1:end], true
		}
	}
	return value, false
}
