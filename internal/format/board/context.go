package board

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// Level is how much of the board a piece of work needs to know.
type Level int

// Levels.
const (
	Direct      Level = iota // nothing
	Local                    // the claims that overlap
	Operational              // also the handoffs, specifications and decisions that name the work
	Deep                     // also what those refer to, what they superseded, and what holds everywhere
)

// Query is a piece of work.
type Query struct {
	Level Level
	Paths []string
	Task  string
	// Text is what is asked for. The paths and ids in it count as the work's.
	Text string
	// Archive holds words to look for in the archive, which is otherwise not read.
	Archive string
}

// Context is what bears on a piece of work.
type Context struct {
	Task      *Entry  `json:"task,omitempty"`
	Claims    []Claim `json:"claims"`
	Handoffs  []Entry `json:"handoffs"`
	Specs     []Entry `json:"specifications"`
	Decisions []Entry `json:"decisions"`
	Archive   []Entry `json:"archive"`
}

// Gather returns what bears on the work, of the documents in source and of the given claims.
func Gather(source document.Source, claims []Claim, q Query) (Context, error) {
	c := Context{Claims: []Claim{}, Handoffs: []Entry{}, Specs: []Entry{}, Decisions: []Entry{}, Archive: []Entry{}}
	if q.Level == Direct {
		return c, c.search(source, q.Archive)
	}
	w := work{paths: slices.Concat(q.Paths, PathsIn(q.Text)), ids: idsIn(q.Task + " " + q.Text)}
	b, err := Read(source)
	if t := b.Task(q.Task); t != nil {
		c.Task = &Entry{File: TodoFile, Line: t.Line, ID: t.ID, Title: t.Title, Text: strings.TrimSpace(t.Text())}
		w.paths = slices.Concat(w.paths, t.Scope().Globs, PathsIn(t.Title+" "+t.Get(Note)))
		w.ids = slices.Concat(w.ids, idsIn(t.Text()), []string{strings.ToUpper(t.ID)})
	}
	for _, claim := range claims {
		if !strings.EqualFold(claim.Task, q.Task) && (claim.Prose || len(Overlapping(claim.Scope, w.paths)) > 0) {
			c.Claims = append(c.Claims, claim)
		}
	}
	if err != nil || q.Level == Local {
		return c, cmp.Or(err, c.search(source, q.Archive))
	}
	notes, err := ReadNotes(source)
	pick := func(entries []Entry, also func(Entry) bool) []Entry {
		return append([]Entry{}, slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
			return !w.concerns(e) && !also(e)
		})...)
	}
	c.Handoffs = pick(notes.Handoffs, func(e Entry) bool {
		return slices.ContainsFunc(c.Claims, func(claim Claim) bool {
			return !claim.Prose && strings.EqualFold(claim.Task, e.ID)
		})
	})
	var linked []string
	for _, e := range pick(slices.Concat(notes.Specs, notes.Decisions), func(Entry) bool { return false }) {
		if q.Level >= Deep {
			linked = append(linked, idsIn(e.Text)...)
		}
		linked = append(linked, notes.successors(e)...)
	}
	isLinked := func(e Entry) bool { return slices.Contains(linked, strings.ToUpper(e.ID)) }
	c.Specs = pick(notes.Specs, func(e Entry) bool {
		everywhere := slices.Contains([]string{"constraints", "invariants"}, fold(e.under)) && len(PathsIn(e.Text)) == 0
		return isLinked(e) || q.Level >= Deep && everywhere
	})
	c.Decisions = slices.DeleteFunc(pick(notes.Decisions, isLinked), func(e Entry) bool {
		return q.Level < Deep && e.superseded()
	})
	return c, cmp.Or(err, c.search(source, q.Archive))
}

// successors returns the decisions that took an entry's place, one after another.
func (n Notes) successors(e Entry) []string {
	var ids []string
	for {
		next := idsIn(e.Get(supersededBy))
		if len(next) == 0 || slices.Contains(ids, next[0]) || find(n.Decisions, next[0]) < 0 {
			return ids
		}
		ids = append(ids, next[0])
		e = n.Decisions[find(n.Decisions, next[0])]
	}
}

type work struct{ paths, ids []string }

// concerns reports whether an entry is named by the work, or names the work's ids or paths.
func (w work) concerns(e Entry) bool {
	named := append(PathsIn(e.Text), ParseScope(e.Get(Scope)).Globs...)
	return len(Overlapping(named, w.paths)) > 0 || slices.Contains(w.ids, strings.ToUpper(e.ID)) ||
		slices.ContainsFunc(w.paths, func(file string) bool {
			return strings.Contains(file, ".") && slices.Contains(named, path.Base(file))
		}) ||
		slices.ContainsFunc(idsIn(e.Text), func(id string) bool { return slices.Contains(w.ids, id) })
}

func (c *Context) search(source document.Source, question string) error {
	words := strings.Fields(strings.ToLower(question))
	if len(words) == 0 {
		return nil
	}
	names, err := source.List(ArchiveDir)
	found := finding.From(err)
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return path.Ext(name) != ".md" }) {
		entries, err := readEntries(source, name)
		found = append(found, finding.From(err)...)
		for _, e := range entries {
			text := strings.ToLower(e.Text)
			if !slices.ContainsFunc(words, func(word string) bool {
				return !strings.Contains(text, word)
			}) {
				c.Archive = append(c.Archive, e)
			}
		}
	}
	return found.Err()
}

// Markdown returns the context for a person or an agent to read, or "" if nothing bears on the work.
func (c Context) Markdown() string {
	var out strings.Builder
	entries := func(title string, entries ...Entry) {
		if len(entries) > 0 {
			fmt.Fprintf(&out, "\n%s:\n", title)
		}
		for _, e := range entries {
			fmt.Fprintf(&out, "\n%s:%d\n> %s\n", e.File, e.Line, strings.ReplaceAll(e.Text, "\n", "\n> "))
		}
	}
	if c.Task != nil {
		entries("Task", *c.Task)
	}
	if len(c.Claims) > 0 {
		out.WriteString("\nClaims of others:\n\n")
	}
	for _, claim := range c.Claims {
		fmt.Fprintf(&out, "- %s\n", claim)
	}
	entries("Handoffs", c.Handoffs...)
	entries("Specifications", c.Specs...)
	entries("Decisions", c.Decisions...)
	entries("Archive", c.Archive...)
	return finding.Plain(strings.TrimPrefix(out.String(), "\n"))
}
