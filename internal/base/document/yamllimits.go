package document

import "github.com/goccy/go-yaml/token"

// tooDeep returns a line that nests absurdly, or 0. It looks at tokens because the parser's time
// and memory grow with the square of the depth.
func tooDeep(tokens token.Tokens) int {
	brackets, blocks, line := 0, 0, 0
	for _, t := range tokens {
		if t.Position.Line != line {
			blocks, line = 0, t.Position.Line
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(brackets-1, 0)
		case token.SequenceEntryType, token.MappingKeyType, token.MappingValueType, token.AnchorType, token.TagType:
			if brackets == 0 {
				blocks++
			}
		}
		if brackets+blocks > maxYAMLDepth {
			return line
		}
	}
	return 0
}

// tooWide returns a line of a map with absurdly many keys, or 0. The parser is quadratic in those too.
func tooWide(tokens token.Tokens) int {
	type level struct{ column, keys int }
	var open []level
	var inBraces []int // keys
	for _, t := range tokens {
		isKey := t.Next != nil && t.Next.Type == token.MappingValueType
		switch last := len(inBraces) - 1; {
		case t.Type == token.MappingStartType:
			inBraces = append(inBraces, 0)
		case last >= 0 && t.Type == token.MappingEndType:
			inBraces = inBraces[:last]
		case last >= 0 && isKey:
			inBraces[last]++
			if inBraces[last] > maxYAMLKeys {
				return t.Position.Line
			}
		}
		if !isKey && t.Type != token.SequenceEntryType {
			continue
		}
		for len(open) > 0 && open[len(open)-1].column > t.Position.Column {
			open = open[:len(open)-1]
		}
		if !isKey {
			continue
		}
		if len(open) == 0 || open[len(open)-1].column < t.Position.Column {
			open = append(open, level{column: t.Position.Column})
		}
		open[len(open)-1].keys++
		if open[len(open)-1].keys > maxYAMLKeys {
			return t.Position.Line
		}
	}
	return 0
}

// tooEmpty returns the line of one empty value too many, or 0. For each, the parser moves all later tokens.
func tooEmpty(tokens token.Tokens) int {
	empty := 0
	for _, t := range tokens {
		isKey := t.Type == token.MappingValueType && t.Prev != nil
		if !isKey && t.Type != token.SequenceEntryType || t.Next == nil {
			continue
		}
		column := t.Position.Column
		if isKey {
			column = t.Prev.Position.Column
		}
		if isKey && t.Next.Type == token.SequenceEntryType {
			column-- // a list may stand right under its key
		}
		if t.Next.Position.Column <= column || t.Next.Type == token.CollectEntryType ||
			t.Next.Type == token.MappingEndType {
			empty++
			if empty > maxYAMLEmpty {
				return t.Position.Line
			}
		}
	}
	return 0
}
