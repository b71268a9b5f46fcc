package mcp

import (
	"cmp"
	"encoding/json"
	"slices"
	"unicode/utf8"

	"sluice/internal/base/finding"
)

const (
	defaultLimit = 50
	// mostBytes keeps an answer to some 10,000 tokens.
	mostBytes = 40_000
)

type (
	offset int
	limit  int
)

// window is the part of an input that picks a page. It applies to every long list of the answer.
type window struct {
	Offset offset `json:"offset,omitempty" jsonschema:"where to go on: the last answer's page.nextOffset"`
	Limit  limit  `json:"limit,omitempty" jsonschema:"the most entries of each list; 50 by default"`
}

// textWindow picks a page of a text.
type textWindow struct {
	Offset offset `json:"offset,omitempty" jsonschema:"the byte to go on from: the last answer's page.nextOffset"`
}

// page is in an answer that leaves something out.
type page struct {
	NextOffset int `json:"nextOffset,omitempty"`
	// Totals holds the whole length of each list or text that was cut.
	Totals map[string]int `json:"totals"`
}

// pager holds the long parts of a payload, so that they can be cut until it fits.
type pager struct {
	window
	parts []part
	// resumable says that the tool takes an offset, and inBytes that it counts a text.
	resumable, inBytes bool
}

type part struct {
	name   string
	length int
	cut    func(from, to int)
}

func (p *pager) show(w window) { p.window, p.resumable = w, true }

func paged[S ~[]T, T any](p *pager, name string, list *S) {
	whole := *list
	p.parts = append(p.parts, part{name, len(whole), func(from, to int) { *list = append(S{}, whole[from:to]...) }})
}

func (p *pager) showText(w textWindow, name string, text *string) {
	whole := *text
	// Both ends move forward alike, so that pages join up and no character is split.
	start := func(at int) int {
		for at < len(whole) && !utf8.RuneStart(whole[at]) {
			at++
		}
		return at
	}
	p.show(window{w.Offset, mostBytes * 3 / 4})
	p.inBytes = true
	p.parts = append(p.parts, part{name, len(whole), func(from, to int) { *text = whole[start(from):start(to)] }})
}

// cut narrows every part to size entries, and returns nil if that leaves nothing out.
func (p *pager) cut(size int) *page {
	shown := page{Totals: map[string]int{}}
	from := int(p.Offset)
	for _, part := range p.parts {
		part.cut(min(from, part.length), min(from+size, part.length))
		if part.length > size || from > 0 {
			shown.Totals[part.name] = part.length
		}
		if part.length > from+size && p.resumable {
			shown.NextOffset = from + size
		}
	}
	if len(shown.Totals) == 0 {
		return nil
	}
	return &shown
}

// encode returns a page of the payload, which may be nil, with the findings as "status". Errors come first.
func encode[T any](p *pager, payload *T, found finding.List) (json.RawMessage, error) {
	envelope := struct {
		Status finding.List `json:"status"`
		Page   *page        `json:"page,omitempty"`
	}{Status: append(finding.List{}, found...)}
	order := []finding.Severity{finding.Error, finding.Warning, finding.Info}
	slices.SortStableFunc(envelope.Status, func(a, b finding.Finding) int {
		return slices.Index(order, a.Severity) - slices.Index(order, b.Severity)
	})
	if !p.inBytes {
		paged(p, "status", &envelope.Status)
	}
	for size := int(cmp.Or(p.Limit, defaultLimit)); ; size = size * 2 / 3 {
		envelope.Page = p.cut(size)
		answer, err := json.Marshal(envelope)
		if err == nil && payload != nil {
			var members []byte
			members, err = json.Marshal(payload)
			if len(members) > len("{}") {
				answer = slices.Concat(answer[:len(answer)-1], []byte(","), members[1:])
			}
		}
		if err != nil || len(answer) <= mostBytes || size == 1 {
			return answer, err
		}
	}
}
