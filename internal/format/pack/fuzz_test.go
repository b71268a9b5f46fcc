package pack

import (
	"io/fs"
	"maps"
	"testing"
)

func FuzzPackRendersOnlyInsideTheProject(f *testing.F) {
	f.Add("schema_version: 1.1.0\nmetadata:\n  name: A\n  version: 1.0.0\n  language: en\n  project_type: backend\nrequirements:\n  - id: REQ-001\n    title: B\n" +
		"outputs:\n  files:\n    - target: spec.md\n      template: templates/spec.md.tpl\n")
	files := edited(f)
	f.Add(string(files[File]))
	f.Fuzz(func(t *testing.T, text string) {
		source := maps.Clone(files)
		source[File] = []byte(text)
		found := Lint(source, true)
		p, err := Load(source)
		if err != nil {
			if !found.Failed() {
				t.Errorf("lint passes what cannot be loaded: %v", err)
			}
			return
		}
		rendered, _ := p.Render(goVars) // it may need other variables
		for name := range rendered {
			if !fs.ValidPath(name) {
				t.Errorf("it writes %q", name)
			}
		}
	})
}
