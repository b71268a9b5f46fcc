package cli

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"sluice/internal/state/project"
	"sluice/internal/work/setup"
)

// installedSkills returns the files that agents read, as init writes them.
func installedSkills(t *testing.T) map[string]string {
	t.Helper()
	dir, files := t.TempDir(), map[string]string{}
	installed, err := setup.AddSkills(t.Context(), &project.Project{Root: dir}, false)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range installed.Written {
		if content, err := fs.ReadFile(os.DirFS(dir), name); err != nil {
			t.Fatal(err)
		} else if path.Ext(name) == ".md" {
			files[name] = string(content)
		}
	}
	if len(files) != 8 {
		t.Fatalf("want three skills for two agents, AGENTS.md and CLAUDE.md, and got %q", installed.Written)
	}
	return files
}

func TestSkillsAreShortAndWellFormed(t *testing.T) {
	size := 0
	for name, text := range installedSkills(t) {
		size += len(text)
		if name != "CLAUDE.md" && (!strings.Contains(text, "If SLUICE_ROLE is set") || !strings.Contains(text, "Never approve or land unless")) {
			t.Errorf("%s lacks the rules", name)
		}
		if path.Base(name) != "SKILL.md" {
			continue
		}
		var front struct{ Name, Description string }
		parts := strings.SplitN(text, "---\n", 3)
		err := yaml.UnmarshalWithOptions([]byte(parts[1]), &front, yaml.Strict())
		if err != nil || parts[0] != "" || front.Name != path.Base(path.Dir(name)) || front.Description == "" {
			t.Errorf("%s has the front matter %+v: %v", name, front, err)
		}
	}
	if t.Logf("%d bytes", size); size >= 6000 {
		t.Error("the skills take 6 KB or more")
	}
}

func TestSkillsNameOnlyCommandsThatExist(t *testing.T) {
	checked := 0
	for name, text := range installedSkills(t) {
		for _, span := range regexp.MustCompile("`sluice ([^`]+)`").FindAllStringSubmatch(text, -1) {
			words := strings.Fields(span[1])
			command, rest, err := new(app).root().Find(words)
			if err == nil {
				err = command.ParseFlags(rest)
			}
			if err == nil {
				err = command.ValidateArgs(command.Flags().Args())
			}
			if checked++; err != nil || !command.Runnable() || command.HasSubCommands() {
				t.Errorf("%s: %s is no command: %v", name, span[0], err)
			}
		}
	}
	if checked == 0 {
		t.Error("the skills name no command")
	}
}
