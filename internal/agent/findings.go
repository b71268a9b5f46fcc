package agent

import (
	"slices"
	"strings"
	"unicode"

	"sluice/internal/finding"
)

// heading returns the words of a Markdown heading or of a line in bold, in lower case.
func heading(line string) (string, bool) {
	line = strings.TrimSpace(line)
	bold := strings.HasPrefix(line, "**") && strings.HasSuffix(strings.TrimSuffix(line, ":"), "**") && strings.Count(line, "**") == 2
	return bare(line), strings.HasPrefix(line, "#") || bold
}

// bare drops the marks and symbols around a label.
func bare(text string) string {
	return strings.ToLower(strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }))
}

// saysNone reports whether a text only says that there is nothing to say.
func saysNone(text string) bool {
	text = bare(text)
	return text == "" || text == "n/a" || text == "no" || strings.HasPrefix(text, "none") && !strings.HasPrefix(text, "none of") ||
		slices.Contains([]string{"nothing", "nothing found", "nothing to report"}, text) ||
		slices.ContainsFunc([]string{"issues", "findings", "critical", "important", "minor", "concerns", "problems", "defects"},
			func(noun string) bool { return strings.HasPrefix(text, "no "+noun) })
}

// section returns what stands under the first heading that starts with one of the titles.
func section(text string, titles ...string) string {
	var body strings.Builder
	inside, fenced := false, false
	for line := range strings.Lines(text) {
		fenced = fenced != strings.HasPrefix(strings.TrimSpace(line), "```")
		title, isHeading := heading(line)
		_, asks := field(line, "WAIVE")
		switch {
		case isHeading && inside && (!fenced || !strings.HasPrefix(line, "# ")): // in code, that is a comment
			return said(body.String())
		case isHeading && !inside:
			inside = slices.ContainsFunc(titles, func(wanted string) bool { return strings.HasPrefix(title, wanted) })
		case inside && !asks:
			body.WriteString(line)
		}
	}
	return said(body.String())
}

func said(text string) string {
	if text = strings.TrimSpace(text); strings.Count(text, "```")%2 == 1 {
		text = strings.TrimSpace(strings.TrimSuffix(text, "```")) // the whole handoff was fenced
	}
	if saysNone(text) && !strings.Contains(text, "\n") {
		return ""
	}
	return text
}

// listFor returns the list for findings under a label, or nil.
func (v *Verdict) listFor(label string) *[]string {
	label, _, _ = strings.Cut(label, " (")
	switch strings.TrimSuffix(strings.TrimSuffix(label, " issues"), " findings") {
	case "critical", "important":
		return &v.Blocking
	case "minor", "suggestion", "nit":
		return &v.Minor
	case "unverified", "cannot verify", "cannot verify from diff":
		return &v.Unverified
	}
	return nil
}

// readFindings reads lines such as "IMPORTANT: …", and list items under such headings.
func (v *Verdict) readFindings() {
	var under *[]string
	for line := range strings.Lines(v.Message) {
		if strings.HasPrefix(line, ">") {
			continue
		}
		label, text, _ := strings.Cut(strings.Replace(line, "] ", ": ", 1), ":")
		list := v.listFor(bare(label))
		item := strings.TrimLeft(line, "-*0123456789.")
		switch title, isHeading := heading(line); {
		case list != nil && bare(text) != "":
		case isHeading || list != nil:
			under = v.listFor(title)
			continue
		case under != nil && item != line && strings.HasPrefix(item, " "):
			list, text = under, item
		default:
			continue
		}
		// A second look that passes may list what it found mended.
		mended := v.OK && slices.ContainsFunc([]string{"fixed", "resolved", "addressed"}, func(word string) bool { return strings.HasSuffix(bare(text), word) }) &&
			!strings.Contains(strings.ToLower(text), "not ")
		if !saysNone(text) && !mended {
			*list = append(*list, finding.Line(strings.TrimLeft(text, "* "), 600))
		}
	}
}
