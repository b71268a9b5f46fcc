package document

import (
	"strings"
	"testing"

	"sluice/internal/base/finding"
)

func TestTOMLWithTooManyKeysIsRefused(t *testing.T) {
	for text, refused := range map[string]bool{
		strings.Repeat("[[zone]]\ncolor = 'red'\npaths = ['a']\n", 900): false,
		"findings = [" + strings.Repeat("'a = b',\n", 20_000) + "]":     false,
		strings.Repeat("a = 1\n", 5001):                                 true,
		strings.Repeat("a.", 5001) + "a = 1":                            true,
		"a = {" + strings.Repeat("b = 1, ", 5001) + "c = 1}":            true,
	} {
		if found := finding.From((&Document{Text: text}).CheckTOML()); refused != (len(found) == 1) {
			t.Errorf("%.30q gives %v", text, found)
		}
	}
}

func TestDeepListsAreReadAsText(t *testing.T) {
	var text strings.Builder
	for depth := range 100 {
		text.WriteString(strings.Repeat("  ", depth) + "- a\n")
	}
	if blocks := (&Document{Text: text.String()}).Outline().Blocks; len(blocks) != 32 {
		t.Errorf("got %d blocks", len(blocks))
	}
}

func TestElementsAfterHiddenOnesAreFound(t *testing.T) {
	hidden := strings.Repeat("<task>no</task>\n", 3)
	text := "```xml\n" + hidden + "```\n<task>1</task>\n<!--\n" + hidden + "-->\n<task>2</task>\n- a\n  ```\n  <task>no</task>\n<task>3</task>\n"
	var got []string
	for _, element := range Elements(text, "task") {
		got = append(got, element.Inner)
	}
	if strings.Join(got, "") != "123" {
		t.Errorf("got %q", got)
	}
}
