package risk

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"sluice/internal/document"
)

// NamedBy returns the paths that commands name, directly or through the shell scripts, Makefile
// and package.json scripts that they run. A path need not exist: creating it counts too.
func NamedBy(project document.Source, commands ...string) []string {
	t := trail{project: project, named: map[string]bool{}, followed: map[string]bool{}}
	for _, command := range commands {
		t.follow(command, ".", false)
	}
	return slices.Sorted(maps.Keys(t.named))
}

type trail struct {
	project  document.Source
	named    map[string]bool
	followed map[string]bool
}

// follow notes the words of text as paths. With onlyScripts it passes over other files, since a
// Makefile names sources too.
func (t trail) follow(text, dir string, onlyScripts bool) {
	words := pathWords(text)
	for _, word := range words {
		if word == "make" {
			t.followFile("Makefile", true)
		}
		for _, file := range []string{path.Clean(word), path.Join(dir, word)} {
			script := slices.Contains([]string{".sh", ".bash"}, path.Ext(file))
			if onlyScripts && !script || NamedAsTest(file) && !script {
				continue
			}
			t.named[file] = true
			if path.Ext(file) == "" && strings.Contains(word, "/") {
				t.named[file+".js"] = true // as `node -r ./setup` finds it
			}
			if script || path.Ext(file) == "" && strings.Contains(word, "/") {
				t.followFile(file, false)
			}
		}
	}
	if slices.ContainsFunc(words, func(w string) bool { return w == "npm" || w == "yarn" || w == "pnpm" || w == "bun" }) {
		t.followPackageScripts(words)
	}
}

func (t trail) followFile(file string, onlyScripts bool) {
	if t.followed[file] || Outside(file) || path.IsAbs(file) {
		return
	}
	t.followed[file] = true
	if content, err := t.project.ReadFile(file); err == nil {
		t.follow(string(content), path.Dir(file), onlyScripts)
	}
}

func (t trail) followPackageScripts(words []string) {
	var manifest struct {
		Scripts map[string]string `json:"scripts"`
	}
	content, err := t.project.ReadFile("package.json")
	if err != nil || json.Unmarshal(content, &manifest) != nil {
		return
	}
	for _, word := range words {
		for _, name := range []string{"pre" + word, word, "post" + word} {
			if key := "script " + name; manifest.Scripts[name] != "" && !t.followed[key] {
				t.followed[key] = true
				t.follow(manifest.Scripts[name], ".", false)
			}
		}
	}
}

// pathWords splits shell text into the words that could be paths, leaving out comments.
func pathWords(text string) []string {
	var words []string
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		words = append(words, strings.FieldsFunc(line, func(r rune) bool {
			return unicode.IsSpace(r) || strings.ContainsRune("\"'`=;&|<>(){},", r)
		})...)
	}
	return words
}
