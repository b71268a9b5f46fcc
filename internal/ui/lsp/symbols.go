package lsp

import (
	"context"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"sluice/internal/base/finding"
	"sluice/internal/format/pack"
	"sluice/internal/format/spec"
	"sluice/internal/work/query"
)

// cursor is a position in an open file.
type cursor struct {
	*buffer
	path           string
	number, column int      // its line from 0, and its byte in that
	scopes         []*scope // whose symbols can be meant, the likeliest first
	kind           string   // of the symbol that belongs here, if that is known
}

// symbol is a symbol with the scope that its places are in.
type symbol struct {
	spec.Symbol
	scope *scope
}

// cursor returns nil in a file that is not open.
func (w *workspace) cursor(ctx context.Context, at protocol.TextDocumentPositionParams) *cursor {
	path, b := w.buffer(at.TextDocument.URI)
	if b == nil {
		return nil
	}
	c := &cursor{buffer: b, path: path}
	c.number, c.column = b.locate(at.Position)
	if filepath.Base(path) == pack.File {
		c.kind = pack.Expects(b.text[:b.offset(at.Position)])
	}
	// Projects do not share their ids. A project does share them with the packs that it holds.
	var home *scope
	for _, s := range w.scopes {
		if s.holds(path) && (s.kind != aProject || home == nil) {
			c.scopes = append(c.scopes, s)
			if s.kind == aProject {
				home = s
			}
		}
	}
	for _, s := range w.scopes {
		if s.kind == aPack && home != nil && home.holds(s.root) && !s.holds(path) {
			c.scopes = append(c.scopes, s)
		}
	}
	if c.kind != "" { // a pack's references stay within it
		c.scopes = slices.DeleteFunc(c.scopes, func(s *scope) bool {
			return s.kind != aPack || s.root != filepath.Dir(path)
		})
	}
	for _, s := range c.scopes {
		s.check(ctx, w.buffers)
	}
	return c
}

func (c *cursor) symbols() iter.Seq[symbol] {
	return func(yield func(symbol) bool) {
		for _, scope := range c.scopes {
			for _, s := range scope.symbols() {
				if (c.kind == "" || c.kind == s.Kind) && !yield(symbol{s, scope}) {
					return
				}
			}
		}
	}
}

func (c *cursor) isAt(s symbol, place spec.Place) bool {
	return place.Line == c.number+1 && s.scope.path(place.File) == c.path
}

func inWord(r rune) bool { return r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// under returns the symbols with the longest text that stands at the cursor, and its range.
func (c *cursor) under() (found []symbol, at protocol.Range) {
	line := c.line(c.number)
	for s := range c.symbols() {
		if len(found) > 0 && len(s.Text) < len(found[0].Text) {
			continue
		}
		for start := max(c.column-len(s.Text), 0); start <= c.column; start++ {
			rest, matches := strings.CutPrefix(line[start:], s.Text)
			if !matches {
				continue
			}
			before, _ := utf8.DecodeLastRuneInString(line[:start])
			if after, _ := utf8.DecodeRuneInString(rest); !inWord(before) && !inWord(after) {
				found = append(slices.DeleteFunc(found, func(other symbol) bool { return other.Text != s.Text }), s)
				at = c.span(c.number, start, start+len(s.Text))
				break
			}
		}
	}
	return found, at
}

// define leads to a symbol's definition, and from there to its other places.
func (w *workspace) define(ctx context.Context, params *protocol.DefinitionParams) (protocol.LocationSlice, error) {
	locations := protocol.LocationSlice{}
	c := w.cursor(ctx, params.TextDocumentPositionParams)
	if c == nil {
		return locations, nil
	}
	found, _ := c.under()
	for i, s := range found {
		for _, place := range s.Places {
			if c.isAt(s, place) {
				continue
			}
			locations = append(locations, protocol.Location{
				URI: w.uriOf(s.scope.path(place.File)), Range: s.scope.lines(place.File).mark(place.Line, s.Text),
			})
			if i == 0 && !c.isAt(s, s.Places[0]) {
				return locations, nil
			}
		}
	}
	return locations, nil
}

func (w *workspace) complete(ctx context.Context, params *protocol.CompletionParams) (*protocol.CompletionList, error) {
	const mostItems = 200 // the editor asks again as the word grows
	list := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	c := w.cursor(ctx, params.TextDocumentPositionParams)
	if c == nil {
		return list, nil
	}
	line := c.line(c.number)
	typed := line[len(strings.TrimRightFunc(line[:c.column], inWord)):c.column]
	word := c.span(c.number, c.column-len(typed), len(line)-len(strings.TrimLeftFunc(line[c.column:], inWord)))
	offered := map[string]bool{}
	for s := range c.candidates(line[:c.column-len(typed)]) {
		if len(s.Text) < len(typed) || !strings.EqualFold(s.Text[:len(typed)], typed) || offered[s.Text] {
			continue
		}
		list.IsIncomplete = len(list.Items) == mostItems
		if list.IsIncomplete {
			break
		}
		offered[s.Text] = true
		list.Items = append(list.Items, protocol.CompletionItem{
			Label: s.Text, Kind: protocol.CompletionItemKindReference,
			Detail:   protocol.NewOptional(finding.Line(s.Title, widestTitle)),
			TextEdit: &protocol.TextEdit{Range: word, NewText: s.Text},
		})
	}
	return list, nil
}

// candidates returns what may follow the start of a line.
func (c *cursor) candidates(before string) iter.Seq[spec.Symbol] {
	return func(yield func(spec.Symbol) bool) {
		if strings.HasSuffix(before, "@type:") {
			for _, t := range spec.Types {
				if !yield(spec.Symbol{Text: string(t)}) {
					break
				}
			}
			return
		}
		if strings.HasSuffix(before, "@after:") {
			c.kind = spec.RequirementKind
		}
		for s := range c.symbols() {
			// What is being typed may already count as a definition.
			if !c.isAt(s, s.Places[0]) && (!strings.HasSuffix(before, "@") || !strings.Contains(s.Text, " ")) &&
				!yield(s.Symbol) {
				return
			}
		}
	}
}

const widestTitle = 200

// hover answers in plain text, so that nothing in a spec becomes a link or an image.
func (w *workspace) hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	c := w.cursor(ctx, params.TextDocumentPositionParams)
	if c == nil {
		return nil, nil
	}
	found, at := c.under()
	if len(found) == 0 {
		return nil, nil
	}
	return &protocol.Hover{Range: &at, Contents: &protocol.MarkupContent{
		Kind: protocol.MarkupKindPlainText, Value: finding.Plain(found[0].describe()),
	}}, nil
}

func (s symbol) describe() string {
	text := s.Text
	if s.Title != "" && s.Title != s.Text {
		text += " — " + finding.Line(s.Title, widestTitle)
	}
	if s.Kind != spec.RequirementKind || s.scope.kind != aProject {
		return text + "\nKind: " + s.Kind
	}
	r := s.scope.view.Spec().Get(s.Text)
	if r == nil {
		return text + "\nState: not in the matrix"
	}
	standing, _ := s.scope.view.Standing(r) // a faulty proof is among the findings
	text += "\nState: " + query.Requirement{
		Category: standing.Category, Proved: standing.Proved, ByHand: standing.ByHand,
	}.Says()
	if standing.Category != spec.Done {
		text += " (" + string(standing.Category) + ")"
	}
	for _, fact := range r.Facts() {
		text += "\n" + fact.Name + ": " + strings.ReplaceAll(fact.Value, "`", "")
	}
	if len(r.After) > 0 {
		text += "\nAfter: " + strings.Join(r.After, ", ")
	}
	return strings.TrimSpace(text + "\n\n" + r.Text)
}
