package document

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// Outline is the block structure of a Markdown document. Code and comments are not part of it.
type Outline struct {
	Headings []Heading
	Tables   []Table
	Blocks   []Block
}

// Heading is a heading with all that it stands over.
type Heading struct {
	Level int
	Title string
	Line  int
	Start int  // the offset of its line
	Body  Span // up to the next heading of the same or a higher level
}

// Block is a paragraph, or a list item with all that is nested in it.
type Block struct {
	Span
	Line int
}

// parse finds the blocks. Nothing here needs what is inline. Tables are left to takeTables, since the
// library's end at a blank line and drop the cells that a row has too many.
func parse(text string) ast.Node {
	var blocks []util.PrioritizedValue[parser.BlockParser]
	inOrder := []parser.BlockParser{
		parser.NewSetextHeadingParser(),
		parser.NewThematicBreakParser(),
		shallow{parser.NewListParser()},
		parser.NewListItemParser(),
		parser.NewCodeBlockParser(),
		parser.NewATXHeadingParser(),
		parser.NewFencedCodeBlockParser(),
		shallow{parser.NewBlockquoteParser()},
		parser.NewHTMLBlockParser(),
		parser.NewParagraphParser(),
	}
	for priority, block := range inOrder {
		blocks = append(blocks, util.Prioritized(block, priority))
	}
	// The library misses an empty list item that ends in CRLF. A space keeps the offsets.
	text = strings.ReplaceAll(text, "\r\n", " \n")
	return parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(blocks...)).ParseStringSource(text)
}

// shallow opens no list or quote inside too many others, since the tree is walked by recursion and
// an item's text holds all that is nested in it. What lies deeper is read as text.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	const deepest = 64 // a list takes two levels
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	if depth > deepest {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, context)
}

// Outline parses the document as GitHub-flavoured Markdown.
func (d *Document) Outline() Outline {
	var o Outline
	var open []int // headings whose body has not ended
	root := parse(d.Text)
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Heading:
			title, ok := textSpan(node)
			if !ok {
				break
			}
			for len(open) > 0 && o.Headings[open[len(open)-1]].Level >= node.Level {
				o.Headings[open[len(open)-1]].Body.End = d.lineStart(title.Start)
				open = open[:len(open)-1]
			}
			body := d.nextLine(title.End - 1)
			if node.HeadingKind != ast.HeadingKindATX {
				body = d.nextLine(body) // the underline
			}
			open = append(open, len(o.Headings))
			o.Headings = append(o.Headings, Heading{
				Level: node.Level, Title: d.Slice(title), Line: d.LineAt(title.Start),
				Start: d.lineStart(title.Start), Body: Span{body, len(d.Text)},
			})
		case *ast.Paragraph:
			lines := d.takeTables(&o, node.Source())
			if len(lines) == 0 {
				break
			}
			span := Span{lines[0].Start, lines[len(lines)-1].Stop}
			if item, ok := node.Parent().(*ast.ListItem); ok && item.FirstChild() == node {
				span.End = d.startOfNext(item)
			}
			o.Blocks = append(o.Blocks, Block{span, d.LineAt(span.Start)})
		default:
			return ast.WalkContinue, nil
		}
		return ast.WalkSkipChildren, nil
	})
	return o
}

func textSpan(node ast.BlockNode) (Span, bool) {
	lines := node.Source()
	if len(lines) == 0 {
		return Span{}, false
	}
	return Span{lines[0].Start, lines[len(lines)-1].Stop}, true
}

// startOfNext returns the start of the line on which the block after node begins.
func (d *Document) startOfNext(node ast.Node) int {
	for ; node != nil; node = node.Parent() {
		if next := node.NextSibling(); next != nil && next.Pos() >= 0 {
			return d.lineStart(next.Pos())
		}
	}
	return len(d.Text)
}

func (d *Document) lineStart(offset int) int { return strings.LastIndexByte(d.Text[:offset], '\n') + 1 }

func (d *Document) nextLine(offset int) int {
	if end := strings.IndexByte(d.Text[offset:], '\n'); end >= 0 {
		return offset + end + 1
	}
	return len(d.Text)
}
