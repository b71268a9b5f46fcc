package risk

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"sluice/internal/base/document"
	"sluice/internal/base/stack"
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
	for _, script := range stack.Scripts(t.project, words) {
		if !t.followed[script.ID] {
			t.followed[script.ID] = true
			t.follow(script.Text, ".", script.NamesSources)
		}
	}
	for _, word := range words {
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
				t.followFile(file)
			}
		}
	}
}

func (t trail) followFile(file string) {
	if t.followed[file] || Outside(file) || path.IsAbs(file) {
		return
	}
	t.followed[file] = true
	if content, err := t.project.ReadFile(file); err == nil {
		t.follow(string(content), path.Dir(file), false)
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
