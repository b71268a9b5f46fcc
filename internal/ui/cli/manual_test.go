package cli

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sluice/internal/base/shell"
)

var checkout = os.DirFS("../../..")

func readAll(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, pattern := range patterns {
		names, _ := fs.Glob(checkout, pattern) // the patterns are valid
		for _, name := range names {
			content, err := fs.ReadFile(checkout, name)
			if err != nil {
				t.Fatal(err)
			}
			texts[name] = strings.ReplaceAll(string(content), "\r\n", "\n")
		}
	}
	return texts
}

// exists reports what is unknown in a command line, which may lack values.
func exists(line string) error {
	calls, _ := shell.Calls(line) // what is no shell line is prose
	if len(calls) == 0 {
		return nil
	}
	command, rest, err := (&app{fleet: &Fleet{}}).root().Find(calls[0][1:])
	if command.InitDefaultHelpFlag(); err != nil || command.HasSubCommands() && len(rest) > 0 && regexp.MustCompile(`^[a-z]+$`).MatchString(rest[0]) {
		return cmp.Or(err, fs.ErrNotExist)
	}
	command.InitDefaultVersionFlag()
	return command.ParseFlags(slices.DeleteFunc(rest, func(word string) bool {
		flag := command.Flags().Lookup(strings.TrimPrefix(word, "--"))
		return !strings.HasPrefix(word, "-") || flag != nil || command.InheritedFlags().Lookup(strings.TrimPrefix(word, "--")) != nil
	}))
}

func TestTheManualAndTheMessagesNameOnlyCommandsThatExist(t *testing.T) {
	checked, mention := 0, regexp.MustCompile("(?m)(?:^|`)(sluice(?:-fleet)? [a-z-][^`\n]*)(?:`|$)")
	for name, text := range readAll(t, "*.md", "docs/*.md", "examples/*.md", "internal/*/*/*.go") {
		for _, match := range mention.FindAllStringSubmatch(text, -1) {
			line, _, _ := strings.Cut(match[1], `"`)
			if err := exists(line); err != nil && !strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(line, "sluice completion") {
				t.Errorf("%s: `%s`: %v", name, match[1], err)
			}
			checked++
		}
	}
	if checked < 100 || exists("sluice run --quickly") == nil || exists("sluice board paint") == nil {
		t.Errorf("only %d were checked, or a wrong one passes", checked)
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := readAll(t, "*.md", "docs/*.md", "examples/*.md")
	for name, text := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(text, -1) {
			target := path.Join(path.Dir(name), cmp.Or(link[1], path.Base(name)))
			anchors := strings.ReplaceAll(regexp.MustCompile("[^-#\\w \n]").ReplaceAllString(strings.ToLower(pages[target]), ""), " ", "-")
			if _, err := fs.Stat(checkout, target); err != nil || link[2] != "" && !strings.Contains(anchors, "#-"+link[2]+"\n") {
				t.Errorf("%s: %s leads nowhere", name, link[0])
			}
		}
	}
}
