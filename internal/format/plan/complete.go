package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/format/spec"
)

// complete fills in what follows from all the tasks together.
func (p *Plan) complete(source document.Source) {
	p.Files = unique(p.Files)
	p.Forbidden = unique(p.Forbidden)
	project := checkoutAfter(source, p.Tasks)
	p.Verify = project.runnable(p.Verify, p.Format)
	own := map[string]bool{}
	for _, t := range p.Tasks {
		own[t.File], own[t.summary] = true, true
	}
	// Sluice ticks the plan itself, so a task that offers to needs no right to it.
	withoutOwn := func(paths []string) []string {
		return slices.DeleteFunc(unique(paths), func(file string) bool { return own[file] })
	}
	for _, t := range p.Tasks {
		t.Paths, t.Creates, t.claims = withoutOwn(t.Paths), withoutOwn(t.Creates), withoutOwn(t.claims)
		t.Forbidden = unique(t.Forbidden)
		t.Requirements = unique(t.Requirements)
		t.Verify = project.runnable(t.Verify, t.format)
		if t.format != Sluice && t.format != GSD {
			t.claims = pathsIn(t.Verify)
		}
		t.Brief = withCitations(t.text, t.cites)
	}
	p.identify()
	p.Type = typeOf(p.Tasks)
	p.link()
}

func withCitations(text string, cites []citation) string {
	var titles []string
	under := map[string][]string{}
	for _, cite := range withinBudget(unique(cites)) {
		if cite.text != "" || strings.HasPrefix(cite.title, partOf) {
			titles = append(titles, cite.title)
			under[cite.title] = append(under[cite.title], cite.text)
		}
	}
	parts := []string{text}
	for _, title := range unique(titles) {
		parts = append(append(parts, "## "+title), unique(under[title])...)
	}
	return paragraphs(parts...)
}

// taskNumbers are references to other tasks, which change when those are renumbered.
var taskNumbers = pattern(`\(?\b(?:depends on|after)\b[^)]*\d[^)]*\)?|\b(?:tasks? |t)\d[\d.]*|\((?:done|completed?)\)`)

// identify gives each task an id and a key that no other has.
func (p *Plan) identify() {
	ids, keys := map[string]int{}, map[string]int{}
	for _, t := range p.Tasks {
		ids[strings.ToLower(cmp.Or(t.ID, t.label))] = 0
	}
	for _, t := range p.Tasks {
		id := cmp.Or(t.ID, t.label)
		lower := strings.ToLower(id)
		for t.ID = id; ids[lower] > 0; ids[lower]++ {
			t.ID = fmt.Sprintf("%s-%d", id, ids[lower]+1)
			if _, taken := ids[strings.ToLower(t.ID)]; !taken {
				break
			}
		}
		ids[lower]++

		name := strings.Join(words(t.Title), " ")
		if t.format != Sluice {
			name = strings.Join(words(taskNumbers().ReplaceAllString(t.Title, "")), " ")
			name = fmt.Sprintln(t.File, words(t.section), cmp.Or(name, t.label))
		}
		keys[name]++
		sum := sha256.Sum256(fmt.Append(nil, name, "\x00", keys[name]))
		t.Key = hex.EncodeToString(sum[:8])
	}
}

// typeOf returns the type that asks the most proof of those that the tasks have.
func typeOf(tasks []*Task) spec.Type {
	var kinds []spec.Type
	for _, t := range tasks {
		if !t.Manual {
			kinds = append(kinds, t.kind)
		}
	}
	for _, kind := range []spec.Type{spec.Feature, "", spec.Fix, spec.Refactor, spec.Chore, spec.Test, spec.Docs} {
		if slices.Contains(kinds, kind) {
			return kind
		}
	}
	return ""
}

// withinBudget keeps citations while there is room for them.
func withinBudget(cites []citation) []citation {
	room := 12000
	for i, cite := range cites {
		if len(cite.text) > room && strings.HasPrefix(cite.title, "From ") {
			cites[i].text = "(More is in that file.)"
		} else {
			room -= len(cite.text)
		}
	}
	return cites
}
