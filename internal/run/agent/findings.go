package agent

import (
	"slices"
	"strings"
	"unicode"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// bare drops the marks and symbols around a label.
func bare(text string) string {
	return strings.ToLower(strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }))
}

// saysNone reports whether a text only says that there is nothing to say.
func saysNone(text string) bool {
	text = bare(text)
	nouns := []string{"issues", "findings", "critical", "important", "minor", "concerns", "problems", "defects"}
	return slices.Contains([]string{"", "n/a", "no", "nothing", "nothing found", "nothing to report"}, text) ||
		strings.HasPrefix(text, "none") && !strings.HasPrefix(text, "none of") ||
		slices.ContainsFunc(nouns, func(noun string) bool { return strings.HasPrefix(text, "no "+noun) })
}

// section returns what stands under the first heading that starts with one of the titles.
func section(text string, titles ...string) string {
	var body strings.Builder
	inside := false
	for _, line := range document.Lines(text) {
		isComment := line.Kind == document.Code && strings.HasPrefix(line.Text, "# ")
		_, asks := field(line.Text, "WAIVE")
		switch {
		case line.LooksLikeHeading() && inside && !isComment:
			return said(body.String())
		case line.LooksLikeHeading() && !inside:
			title := bare(line.Text)
			inside = slices.ContainsFunc(titles, func(wanted string) bool { return strings.HasPrefix(title, wanted) })
		case inside && !asks:
			body.WriteString(line.Text + "\n")
		}
	}
	return said(body.String())
}

func said(text string) string {
	text = strings.TrimSpace(text)
	// A fence that is left over at the end closes one around the whole handoff.
	text = strings.TrimSpace(strings.TrimSuffix(text, document.UnclosedFence(text)))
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
	for _, line := range document.Lines(v.Message) {
		if strings.HasPrefix(line.Text, ">") {
			continue
		}
		label, text, _ := strings.Cut(strings.Replace(line.Text, "] ", ": ", 1), ":")
		list := v.listFor(bare(label))
		item, isItem := line.LooseItem()
		switch {
		case list != nil && bare(text) != "":
		case line.LooksLikeHeading() || list != nil:
			under = v.listFor(bare(line.Text))
			continue
		case under != nil && isItem:
			list, text = under, item
		default:
			continue
		}
		// A second look that passes may list what it found mended.
		endsText := func(word string) bool { return strings.HasSuffix(bare(text), word) }
		mended := v.OK && slices.ContainsFunc([]string{"fixed", "resolved", "addressed"}, endsText) &&
			!strings.Contains(strings.ToLower(text), "not ")
		if !saysNone(text) && !mended {
			*list = append(*list, finding.Line(strings.TrimLeft(text, "* "), 600))
		}
	}
}
