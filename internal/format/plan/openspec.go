package plan

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/base/document"
)

var openSpecNumber = pattern(`^\W*\d+\.\d+`)

func isOpenSpecTask(line document.Line) bool {
	return line.Mark != 0 && openSpecNumber().MatchString(line.Content)
}

// readOpenSpec reads the tasks.md of an OpenSpec change, with its proposal and its deltas.
func readOpenSpec(f *file) *Plan {
	p, items := readChecklist(f, isCheckbox)
	proposal := p.beside(f, "proposal.md")
	summary := citation{"From " + proposal.name, bounded(document.Join(proposal.lines), longestCitation, proposal.name)}
	deltas := p.readDeltas(f)
	for _, it := range items {
		it.cites = append(append(it.cites, summary), matching(deltas, it.section+"\n"+it.text)...)
	}
	p.pointTo(f, "design.md")
	return p
}

// delta is a requirement that a change adds, modifies or removes.
type delta struct {
	citation
	name, capability []string // the stems of their words
	spans            []string
}

func (p *Plan) readDeltas(f *file) []delta {
	folder := path.Dir(f.name)
	if !f.source.Exists(path.Join(folder, "proposal.md")) && f.formatByPlace() != OpenSpec {
		return nil // a "specs" folder beside any tasks.md is not a change's
	}
	names, _ := f.source.List(path.Join(folder, "specs")) // as in beside
	var deltas []delta
	for _, name := range names {
		if path.Ext(name) != ".md" {
			continue
		}
		spec := p.beside(f, strings.TrimPrefix(name, folder+"/"))
		operation := ""
		for i, line := range spec.lines {
			label, title := labelOf(line)
			switch {
			case !line.IsHeading():
			case label == "requirement":
				text := bounded(document.Join(spec.lines[i:document.SectionEnd(spec.lines, i)]), longestCitation, name)
				deltas = append(deltas, delta{
					citation{"From " + name + operation, text},
					stems(title), stems(path.Base(path.Dir(name))), unique(document.CodeIn(text)),
				})
			case line.Level <= 2:
				operation = ": " + line.Content
			}
		}
	}
	return deltas
}

// matching returns the few deltas that a task is most likely about. OpenSpec's tasks cite none, so
// this goes by the words of their names and the code that both mention.
func matching(deltas []delta, text string) []citation {
	const most = 3
	has := map[string]bool{}
	for _, word := range append(stems(text), document.CodeIn(text)...) {
		has[word] = true
	}
	shared := func(all []string) int {
		return len(slices.DeleteFunc(slices.Clone(all), func(word string) bool { return !has[word] }))
	}
	type match struct {
		citation
		score int
	}
	var matches []match
	for _, d := range deltas {
		name := shared(d.name)
		spans := shared(d.spans)
		capability := shared(d.capability)
		if name >= 2 || name > 0 && 2*name >= len(d.name) || spans > 0 ||
			capability > 0 && capability == len(d.capability) || len(deltas) == 1 {
			matches = append(matches, match{d.citation, 2*name + 2*spans + capability})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return b.score - a.score })
	var cites []citation
	for _, m := range matches[:min(len(matches), most)] {
		cites = append(cites, m.citation)
	}
	return cites
}

// stems returns the starts of the words that carry meaning, so that "expiry" matches "expires".
func stems(text string) []string {
	var all []string
	for _, word := range words(text) {
		letters := []rune(strings.TrimSuffix(word, "s"))
		if len(letters) > 2 &&
			!among(word, "the and for with from that shall must are not when into add new") {
			all = append(all, string(letters[:min(len(letters), 5)]))
		}
	}
	return unique(all)
}
