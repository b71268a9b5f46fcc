package document

import (
	"slices"
	"testing"
)

func TestUnclosedFence(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "",
		"```go\na\n```":             "",
		"three ``` in a sentence":   "",
		"```go\na":                  "```",
		"a\n```":                    "```",
		"~~~\na":                    "~~~",
		"````md\n```sh\na\n```\nb":  "````",
		"- a\n  ```\n  b\n\nc\n- d": "",
	} {
		if got := UnclosedFence(text); got != want {
			t.Errorf("%q needs %q, want %q", text, got, want)
		}
	}
}

func TestSectionsEndAtUnderlinedHeadings(t *testing.T) {
	lines := LinesWithUnderlines("One\n---\n### Deeper\n```\n## Code\n```\n- item\n---\n\nTwo\n===\n")
	if !lines[0].Underlined || lines[0].Level != 2 || lines[2].Underlined || lines[6].IsHeading() {
		t.Errorf("the headings are misread: %+v", lines)
	}
	if got := []int{SectionEnd(lines, 0), SectionEnd(lines, 9)}; !slices.Equal(got, []int{9, 11}) {
		t.Errorf("the sections end at %v", got)
	}
}

func TestCodeSpans(t *testing.T) {
	const text = "run `a`, ``b ` c`` and ` alone"
	if got := CodeIn(text); !slices.Equal(got, []string{"`a`", "``b ` c``"}) {
		t.Errorf("the code is %q", got)
	}
	if got := ReplaceCode(text, "$1"); got != "run $1, $1 and ` alone" {
		t.Errorf("the prose is %q", got)
	}
}

func TestEscapedTextOpensNoBlock(t *testing.T) {
	for _, line := range Lines(EscapeBlocks("# a\n- ```\n~~~\n<!-- b\n-->\n")) {
		if line.Kind != Prose || line.Level > 0 {
			t.Errorf("%q is no plain prose", line.Text)
		}
	}
}
