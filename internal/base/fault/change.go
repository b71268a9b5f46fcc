package fault

import (
	"slices"
	"strings"
	"unicode/utf8"

	"sluice/internal/base/git"
)

// change is the new version of a file beside the old one, with the faults made so far.
type change struct {
	*file
	// old is nil for a new file, and for one whose old version cannot be read.
	old          *file
	oldFunctions map[string]*function
	changedLines map[int]bool
	// changed holds the named functions whose own code differs, logging and layout aside.
	changed map[*function]bool
	// numeric holds the names that the file uses as numbers.
	numeric set
	// results holds each expression that is a function's result, by its first token.
	results map[int]span
	shapes  map[*function]shape
	// spoken holds the text of every token.
	spoken set
	// isProgram says that the file reads a command line, so that what it prints is its result and no stray log.
	isProgram bool
	// negated holds the operators whose swap a negated condition already stands for.
	negated map[int]bool
	// loops holds the condition of each loop that has one, by the brace of its body.
	loops map[int]span
	// steering marks the tokens in such loops' headers.
	steering map[int]bool

	faults []Fault
	made   map[edit]bool
}

func readChange(name string, before, after []byte) (*change, error) {
	if Knows(name) && len(after) <= MaxSize && isGenerated(name, after) {
		return nil, ErrGenerated
	}
	f, err := read(name, after)
	if err != nil {
		return nil, err
	}
	f.outline()
	c := &change{
		file: f, oldFunctions: map[string]*function{}, changedLines: map[int]bool{}, changed: map[*function]bool{},
		results: map[int]span{}, shapes: map[*function]shape{}, spoken: set{}, negated: map[int]bool{},
		made: map[edit]bool{},
	}
	if len(before) > MaxSize {
		before = nil
	}
	for _, hunk := range git.Hunks(withLineFeeds(before), withLineFeeds(after)) {
		if withoutLayout(hunk.Removed) == withoutLayout(hunk.Added) {
			continue
		}
		for n := range hunk.Added {
			c.changedLines[hunk.Line+n] = true
		}
	}
	if old, err := read(name, before); err == nil && len(before) > 0 {
		old.outline()
		c.old = old
		for _, fn := range old.functions {
			c.oldFunctions[fn.name] = fn
		}
	}
	for _, fn := range f.functions {
		c.changed[fn] = fn.name != "" && c.differs(fn)
		for _, result := range fn.returns {
			c.results[result.from] = result
		}
	}
	for _, t := range f.tokens {
		c.spoken[t.text] = true
	}
	c.isProgram = strings.HasPrefix(f.source, "#!") || slices.ContainsFunc(commandLineWords, func(word string) bool {
		return c.spoken[word]
	})
	c.numeric = f.numericNames()
	c.loops, c.steering = f.findLoops()
	return c, nil
}

var commandLineWords = strings.Fields("main Main argv ARGV argparse parseArgs click typer yargs commander cobra")

// withoutLayout joins lines without what a formatter may have changed in them.
func withoutLayout(lines []string) string {
	joined := strings.Join(strings.Fields(strings.Join(lines, " ")), "")
	return strings.NewReplacer(",)", ")", ",]", "]", ",}", "}", "'", `"`).Replace(joined)
}

func withLineFeeds(source []byte) []byte {
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(source)))
}

// earlier returns the old version of a named function, or nil.
func (c *change) earlier(fn *function) *function {
	if old, ok := c.oldFunctions[fn.name]; ok {
		return old
	}
	// A function's name gains its parameters when it gains an overload.
	plain, _, _ := strings.Cut(fn.name, "(")
	if old := c.oldFunctions[plain]; old != nil && c.sameHead(fn, old) {
		return old
	}
	return nil
}

func (c *change) sameHead(fn, old *function) bool {
	return slices.Equal(c.gist(fn.head, nil, inert), c.old.gist(old.head, nil, inert))
}

func (c *change) differs(fn *function) bool {
	if old := c.earlier(fn); old != nil {
		return !c.sameHead(fn, old) || !slices.Equal(c.gist(fn.body, fn, inert), c.old.gist(old.body, old, inert))
	}
	return c.touches(span{fn.head.from, fn.body.to + 1})
}

func (c *change) touches(s span) bool {
	for line := c.at(s.from).line; line <= c.at(s.to-1).line; line++ {
		if c.changedLines[line] {
			return true
		}
	}
	return false
}

// gist returns the texts in a span up to a role, without what formatters change.
// Given a function, it leaves out the bodies of the named functions in it.
func (f *file) gist(s span, owner *function, upTo role) []string {
	var texts []string
	for i := s.from; i < s.to; i++ {
		t := f.at(i)
		if t.role <= upTo && t.text != ";" && !f.isSpareComma(i) && (owner == nil || t.within.named() == owner) {
			texts = append(texts, f.spelling(i))
		}
	}
	return texts
}

// isOpen reports whether faults may be made at a token.
func (c *change) isOpen(i int) bool {
	t := c.at(i)
	if t.implied || t.role > printed || !c.changedLines[t.line] {
		return false
	}
	fn := t.within.named()
	return fn == nil || c.changed[fn]
}

// rank is what a kind of fault is worth in its place.
type rank struct {
	likely, matters int
	onlyValue       bool
}

// noise is the rank in Matters of a survivor that hardly tells a reviewer anything.
const noise = 10

// replace adds a fault that puts text in the place of a span, and shows people shown there.
func (c *change) replace(kind Kind, s span, text, shown string, r rank) {
	c.add(kind, s, edit{c.at(s.from).start, c.at(s.to - 1).end, text}, shown, r)
}

// maxLine is the length beyond which a line is data rather than code.
const maxLine = 2000

// add adds a fault that makes an edit, and shows people shown in the place of a span.
func (c *change) add(kind Kind, s span, e edit, shown string, r rank) {
	start, end := c.at(s.from).start, c.at(s.to-1).end
	window := max(0, start-maxLine)
	lineStart := strings.LastIndexByte(c.source[window:start], '\n') + 1
	tail, _, ends := strings.Cut(c.source[end:min(len(c.source), end+maxLine)], "\n")
	if s.size() <= 0 || lineStart == 0 && window > 0 || !ends && len(tail) == maxLine {
		return
	}
	head := strings.TrimPrefix(c.source[window+lineStart:start], byteOrderMark)
	fault := Fault{Kind: kind, Line: c.at(s.from).line, edit: e}
	fault.Before, fault.After = contrast(head+oneLine(c.source[start:end])+tail, head+oneLine(shown)+tail)
	if kind == DroppedStatement {
		fault.Before, fault.After = clip(strings.TrimSpace(head+oneLine(c.source[start:end])+tail)), ""
	}
	isConstant := kind == ChangedValue && c.at(s.from).within == nil
	isVersion := isConstant && strings.Contains(strings.ToLower(head), "version")
	if c.at(s.from).role == printed && !c.isProgram || c.isPlumbing(s.from) || isVersion {
		r.likely, r.matters = r.likely/2, min(r.matters, noise)
	}
	c.record(fault, c.at(s.from).within, r)
}

func (c *change) record(fault Fault, fn *function, r rank) {
	key := c.smallest(fault.edit)
	if c.made[key] || key.start == key.end && key.text == "" {
		return
	}
	c.made[key] = true
	if fn = fn.named(); fn != nil {
		fault.Function = fn.name
	}
	if c.preamble != "" {
		at := len(c.source) - len(strings.TrimPrefix(c.source, byteOrderMark))
		if strings.HasPrefix(c.source[at:], "#!") {
			at = strings.IndexByte(c.source, '\n') + 1
		}
		at = min(at, fault.edit.start)
		fault.preamble = edit{at, at, c.preamble}
	}
	fault.Likely, fault.Matters, fault.OnlyValue = r.likely, r.matters, r.onlyValue
	c.faults = append(c.faults, fault)
}

// smallest returns the one form that all edits with the same outcome share.
func (c *change) smallest(e edit) edit {
	const reach = 64
	end := min(len(c.source), e.end+reach)
	e.text, e.end = e.text+c.source[e.end:end], end
	for e.start < e.end && e.text != "" && c.source[e.start] == e.text[0] {
		e.start, e.text = e.start+1, e.text[1:]
	}
	for e.start < e.end && e.text != "" && c.source[e.end-1] == e.text[len(e.text)-1] {
		e.end, e.text = e.end-1, e.text[:len(e.text)-1]
	}
	return e
}

// oneLine joins the lines of a text.
func oneLine(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}

const maxShown = 200

// contrast trims two lines for people, so that the first place where they differ is in view.
func contrast(before, after string) (string, string) {
	before, after = strings.TrimSpace(before), strings.TrimSpace(after)
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	if cut := same - maxShown/2; cut > 0 && max(len(before), len(after)) > maxShown {
		for cut > 0 && !utf8.RuneStart(before[cut]) {
			cut--
		}
		before, after = "…"+before[cut:], "…"+after[cut:]
	}
	return clip(before), clip(after)
}

func clip(line string) string {
	if len(line) > maxShown {
		line = line[:maxShown-len("…")] + "…"
	}
	return strings.ToValidUTF8(line, "")
}
