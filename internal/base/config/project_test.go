package config

import (
	"maps"
	"testing"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

func TestReadProject(t *testing.T) {
	shop := map[string]string{"PROJECT_NAME": "Shop #1", "STACK": "C# 12", "MODULES": "auth, billing"}
	for _, c := range []struct {
		name, file, text string
		want             map[string]string
	}{
		{"yaml", "project.yaml", "PROJECT_NAME: 'Shop #1'\nSTACK: C# 12 # or so\nMODULES: [auth, billing]\n", shop},
		{"yml from Windows", "project.yml", "\ufeffPROJECT_NAME: \"Shop #1\"\r\nSTACK: C# 12\r\nMODULES: auth, billing\r\n", shop},
		{"assignments", "project.config", "# ours\nPROJECT_NAME=\"Shop #1\" # \"so\"\nexport STACK = C# 12 # or so\r\nmodules='auth, billing'", shop},
		{"another tool's", "project.yaml", "name: app\nenv:\n  PROJECT_NAME: x\n", nil},
		{"another tool's, and broken", "project.yaml", "name: [\n", nil},
		{"none", "README.md", "PROJECT_NAME: x", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := ReadProject(document.Overlay{Under: document.Folder(t.TempDir()), Files: map[string][]byte{c.file: []byte(c.text)}})
			if err != nil || !maps.Equal(got, c.want) {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}

func TestProjectInAnotherEncodingIsReported(t *testing.T) {
	source := document.Overlay{Files: map[string][]byte{ProjectFile: []byte("PROJECT_NAME: Caf\xe9\n")}}
	if _, err := ReadProject(source); err == nil || finding.From(err)[0].Code != "not_utf8" {
		t.Errorf("got %v", err)
	}
}
