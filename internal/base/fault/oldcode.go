package fault

import (
	"path"
	"slices"
	"strings"
)

func (c *change) putBackFunctions() {
	if c.old == nil {
		return
	}
	lost, imports := c.lostNames(), c.importUses()
	for _, fn := range c.functions {
		old := c.earlier(fn)
		if !c.changed[fn] || old == nil || !c.sameHead(fn, old) || c.old.uses(old.body, lost) ||
			c.layout == byIndentation &&
				indentAt(c.source, c.at(fn.head.from).start) != indentAt(c.old.source, c.old.at(old.head.from).start) {
			continue
		}
		e, was := c.whole(fn), c.old.whole(old)
		if c.strandsImport(fn.body, old.body, imports) {
			// The new body stays behind the old one, where it never runs but keeps the import in use.
			if fn.result.size() == 0 {
				was.text += "; return"
			}
			was.text = "{ " + was.text + "; " + e.text + " }"
		}
		e.text = was.text
		c.putBack(fn, e, fn.body, old.body)
	}
}

// whole returns a function's body with its braces.
func (f *file) whole(fn *function) edit {
	s := fn.body
	if !fn.expression {
		s = span{s.from - 1, s.to + 1}
	}
	return edit{f.at(s.from).start, f.at(s.to - 1).end, f.written(s)}
}

func (c *change) putBack(fn *function, e edit, now, was span) {
	r := rank{likely: 100, matters: 90}
	if slices.Equal(c.gist(now, nil, printed), c.old.gist(was, nil, printed)) {
		r = rank{likely: 95, matters: noise}
	}
	// People are shown the lines from the first difference to the last.
	for now.size() > 0 && was.size() > 0 && c.spelling(now.from) == c.old.spelling(was.from) {
		now.from, was.from = now.from+1, was.from+1
	}
	for now.size() > 0 && was.size() > 0 && c.spelling(now.to-1) == c.old.spelling(was.to-1) {
		now.to, was.to = now.to-1, was.to-1
	}
	fault := Fault{Kind: OldCode, Line: c.at(now.from).line, edit: e}
	fault.Before, fault.After = contrast(c.lines(now), c.old.lines(was))
	c.record(fault, fn, r)
}

// lines returns as one line the lines that a span touches, or the line where an empty one stands.
func (f *file) lines(s span) string {
	start, end := f.at(s.from).start, f.at(max(s.from, s.to-1)).end
	tail, _, _ := strings.Cut(f.source[end:], "\n")
	return oneLine(f.source[strings.LastIndexByte(f.source[:start], '\n')+1:end] + tail)
}

func (c *change) putBackDeclarations() {
	if c.old == nil {
		return
	}
	lost, imports := c.lostNames(), c.importUses()
	olds := map[string]span{}
	for _, d := range c.old.declarations() {
		olds[d.key] = d.value
	}
	for _, d := range c.declarations() {
		was, ok := olds[d.key]
		if ok && !slices.Equal(c.gist(d.value, nil, inert), c.old.gist(was, nil, inert)) && !c.old.uses(was, lost) &&
			!c.strandsImport(d.value, was, imports) {
			c.putBack(nil, edit{c.at(d.value.from).start, c.at(d.value.to - 1).end, c.old.written(was)}, d.value, was)
		}
	}
	c.putBackMacros()
}

// declaration gives a name its value outside any function.
type declaration struct {
	key   string
	value span
}

func (f *file) declarations() []declaration {
	var found []declaration
	counts := map[string]int{}
	for i, t := range f.tokens {
		grouped := f.language == golang && declarers[f.text(t.parent-1)]
		if t.text != "=" || t.within != nil || t.role != live || !f.inScope(i) && !grouped {
			continue
		}
		start := i
		for start > max(t.parent+1, i-maxSteps) && f.text(start-1) != ";" && !f.startsStatement(start) {
			start = f.previous(start)
		}
		value := span{i + 1, f.until(i, ";")}
		holdsFunction := slices.ContainsFunc(f.tokens[value.from:max(value.from, value.to)], func(t token) bool {
			return t.within.named() != nil
		})
		if value.size() > 0 && !holdsFunction && f.at(value.from).role < inert && f.until(start, "=") == i {
			key := f.qualifier(i) + strings.Join(f.gist(span{start, i}, nil, inert), " ")
			found = append(found, declaration{key, value})
			counts[key]++
		}
	}
	return slices.DeleteFunc(found, func(d declaration) bool { return counts[d.key] > 1 })
}

// putBackMacros puts back the constants that C defines for its preprocessor.
func (c *change) putBackMacros() {
	olds, news := c.old.macros(), c.macros()
	for _, t := range c.asides {
		name := macroName(t)
		if was := olds[name]; name != "" && len(was) == 1 && len(news[name]) == 1 &&
			!slices.Equal(macroWords(was[0]), macroWords(t)) {
			fault := Fault{Kind: OldCode, Line: t.line, edit: edit{t.start, t.end, was[0].text}}
			fault.Before, fault.After = contrast(oneLine(t.text), oneLine(was[0].text))
			c.record(fault, nil, rank{likely: 100, matters: 90})
		}
	}
}

func (f *file) macros() map[string][]token {
	found := map[string][]token{}
	for _, t := range f.asides {
		if name := macroName(t); name != "" {
			found[name] = append(found[name], t)
		}
	}
	return found
}

func macroName(t token) string {
	if words := macroWords(t); t.class == directive && len(words) > 2 && words[0] == "#define" {
		return words[1]
	}
	return ""
}

func macroWords(t token) []string {
	code, _, _ := strings.Cut(t.text, " //")
	code, _, _ = strings.Cut(code, " /*")
	return strings.Fields(code)
}

// lostNames returns the names that old code cannot use any more.
// They were declared outside functions and are gone, or are functions that now take other parameters.
func (c *change) lostNames() set {
	lost, imports := set{}, c.importUses()
	for i, t := range c.old.tokens {
		if t.class == word && t.within == nil && !c.spoken[t.text] && !leaders[t.text] && !c.old.isParameter(i) &&
			!numberTypes[t.text] && c.zeros[t.text] == "" {
			lost[t.text] = true
		}
	}
	for name := range c.old.importUses() {
		if _, kept := imports[name]; !kept {
			lost[name] = true
		}
	}
	for _, fn := range c.functions {
		if old := c.earlier(fn); c.typed && old != nil && fn.name != "" &&
			(len(c.split(fn.parameters)) != len(c.old.split(old.parameters)) ||
				!slices.Equal(c.gist(fn.result, nil, inert), c.old.gist(old.result, nil, inert))) {
			lost[lastName(fn.own)] = true
		}
	}
	return lost
}

func (f *file) isParameter(i int) bool {
	open := f.at(i).parent
	return f.text(open) == "(" && f.at(open).role == inert && f.text(open-1) != "import"
}

func (f *file) uses(s span, names set) bool {
	return slices.ContainsFunc(f.tokens[s.from:s.to], func(t token) bool { return names[t.text] })
}

// importUses counts how often a Go file uses each package that it imports.
func (f *file) importUses() map[string]int {
	uses := map[string]int{}
	for i := 0; f.language == golang && i < len(f.tokens); i++ {
		t := f.at(i)
		if t.class == quoted && (f.text(f.statementStart(i)) == "import" || f.text(t.parent-1) == "import") {
			dir, name := path.Split(valueOf(t.text))
			if len(name) > 1 && name[0] == 'v' && isDigit(name[1]) {
				name = path.Base(dir)
			}
			if f.isName(i-1) && f.text(i-1) != "import" {
				name = f.text(i - 1)
			}
			uses[name] = 0
		} else if _, imported := uses[t.text]; imported && f.text(i+1) == "." && !f.isMember(i) {
			uses[t.text]++
		}
	}
	return uses
}

// strandsImport reports whether old code in the place of the new would leave a Go import unused.
func (c *change) strandsImport(now, was span, imports map[string]int) bool {
	here := map[string]int{}
	for i := now.from; i < now.to; i++ {
		if imports[c.text(i)] > 0 && c.text(i+1) == "." && !c.isMember(i) {
			here[c.text(i)]++
		}
	}
	for name, count := range here {
		if count == imports[name] && !c.old.uses(was, set{name: true}) {
			return true
		}
	}
	return false
}
