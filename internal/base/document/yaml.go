package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"

	"sluice/internal/base/finding"
)

const (
	maxYAMLSize   = 2 << 20
	maxYAMLGrowth = 256 << 10 // by writing every alias out
	maxYAMLKeys   = 1000      // in one map
	maxYAMLEmpty  = 5000
	maxYAMLDepth  = 64
)

// Shape is the kind of a YAML value.
type Shape int

// Shapes. Empty is a key without a value, "null" or "~".
const (
	Empty Shape = iota
	Scalar
	List
	Map
)

// Node is a YAML value. Scalars stay text, so 1.10 is "1.10". A nil Node is Empty, so that calls
// can be chained.
type Node struct {
	shape  Shape
	line   int
	text   string
	items  []*Node
	fields []Field
	weight int // bytes, with aliases written out
}

// Field is one entry of a map. Line is the key's.
type Field struct {
	Key   string
	Line  int
	Value *Node
}

func (n *Node) orEmpty() *Node {
	if n == nil {
		return &Node{}
	}
	return n
}

// Shape returns the kind of value.
func (n *Node) Shape() Shape { return n.orEmpty().shape }

// Line returns where the value starts, or 0 if there is none.
func (n *Node) Line() int { return n.orEmpty().line }

// Text returns a scalar's text, and "" for anything else.
func (n *Node) Text() string { return n.orEmpty().text }

// Items returns a list's values, and none for anything else.
func (n *Node) Items() []*Node { return n.orEmpty().items }

// Fields returns a map's entries in the file's order, and none for anything else.
func (n *Node) Fields() []Field { return n.orEmpty().fields }

// Get returns the value of a key, or nil.
func (n *Node) Get(key string) *Node {
	for _, field := range n.Fields() {
		if field.Key == key {
			return field.Value
		}
	}
	return nil
}

// YAML parses the document. It also reads the laxer dialect of csda; see strictYAML. The error is
// a finding.
func (d *Document) YAML() (*Node, error) {
	reader := yamlReader{doc: d, anchors: map[string]*Node{}, maxWeight: len(d.Text) + maxYAMLGrowth}
	if len(d.Text) > maxYAMLSize {
		return nil, reader.tooComplex(0, "is larger than 2 MB")
	}
	tokens := lexer.Tokenize(strictYAML(d.Text))
	if line := tooDeep(tokens); line > 0 {
		return nil, reader.tooComplex(line, "nests too deeply")
	}
	if line := tooWide(tokens); line > 0 {
		return nil, reader.tooComplex(line, "has more than 1,000 keys in one map")
	}
	if line := tooEmpty(tokens); line > 0 {
		return nil, reader.tooComplex(line, "has more than 5,000 empty values")
	}
	file, err := parser.Parse(tokens, 0)
	if fault, ok := errors.AsType[yaml.Error](err); ok && fault.GetToken() != nil {
		return nil, reader.invalid(fault.GetToken().Position.Line, fault.GetMessage())
	} else if err != nil {
		return nil, reader.invalid(0, err.Error())
	}
	docs := slices.DeleteFunc(file.Docs, func(doc *ast.DocumentNode) bool {
		return doc.Body == nil || doc.Body.Type() == ast.DirectiveType
	})
	switch len(docs) {
	case 0:
		return &Node{line: 1}, nil
	case 1:
		return reader.read(docs[0].Body, 0)
	}
	return nil, finding.New("invalid_yaml", "a second YAML document starts here", `remove the "---" above it`).
		At(d.Name, docs[1].Body.GetToken().Position.Line)
}

type yamlReader struct {
	doc       *Document
	anchors   map[string]*Node
	maxWeight int
}

func (r yamlReader) invalid(line int, why string) error {
	return finding.New("invalid_yaml", "this is not valid YAML: "+why,
		cmp.Or(r.doc.PasteFix(line),
			`write each "key: value" once, indent with spaces, and put the value in single quotes`)).
		At(r.doc.Name, line)
}

func (r yamlReader) tooComplex(line int, why string) error {
	return finding.New("yaml_too_complex", "this YAML "+why,
		"write the values out plainly, or split the file").At(r.doc.Name, line)
}

func (r yamlReader) read(source ast.Node, depth int) (*Node, error) {
	if source == nil {
		return &Node{}, nil
	}
	node := &Node{line: source.GetToken().Position.Line}
	if depth > maxYAMLDepth {
		return nil, r.tooComplex(node.line, "nests too deeply")
	}
	var err error
	switch source := source.(type) {
	case *ast.NullNode:
	case *ast.TagNode:
		return r.read(source.Value, depth+1)
	case *ast.AnchorNode:
		node, err = r.read(source.Value, depth+1)
		r.anchors[source.Name.GetToken().Value] = node
		return node, err
	case *ast.AliasNode:
		name := source.Value.GetToken().Value
		if anchor := r.anchors[name]; anchor != nil {
			return anchor, nil
		}
		return nil, r.invalid(node.line, fmt.Sprintf("no anchor above is named %q", name))
	case *ast.SequenceNode:
		err = r.readList(node, source, depth)
	case *ast.MappingNode:
		err = r.readMap(node, source.Values, depth)
	case *ast.MappingValueNode:
		err = r.readMap(node, []*ast.MappingValueNode{source}, depth)
	case *ast.LiteralNode:
		node.shape, node.text = Scalar, source.Value.Value
	default:
		node.shape = Scalar
		node.text = source.GetToken().Value
	}
	node.weight += len(node.text) + 1
	return node, err
}

// child reads a value and counts it towards its parent's weight.
func (r yamlReader) child(parent *Node, source ast.Node, depth int) (*Node, error) {
	node, err := r.read(source, depth+1)
	if err != nil {
		return nil, err
	}
	parent.weight += node.weight
	if parent.weight > r.maxWeight {
		return nil, r.tooComplex(parent.line, "grows by more than 256 KB through its aliases")
	}
	return node, nil
}

func (r yamlReader) readList(node *Node, source *ast.SequenceNode, depth int) error {
	node.shape = List
	for _, value := range source.Values {
		item, err := r.child(node, value, depth)
		if err != nil {
			return err
		}
		node.items = append(node.items, item)
	}
	return nil
}

func (r yamlReader) readMap(node *Node, pairs []*ast.MappingValueNode, depth int) error {
	node.shape = Map
	var inherited []Field
	taken := map[string]bool{}
	for _, pair := range pairs {
		key, err := r.child(node, pair.Key, depth)
		if err != nil {
			return err
		}
		value, err := r.child(node, pair.Value, depth)
		if err != nil {
			return err
		}
		if pair.Key.IsMergeKey() {
			for _, parent := range append([]*Node{value}, value.items...) {
				inherited = append(inherited, parent.fields...)
			}
			continue
		}
		taken[key.text] = true
		node.fields = append(node.fields, Field{key.text, key.line, value})
	}
	for _, field := range inherited {
		if !taken[field.Key] {
			taken[field.Key] = true
			node.fields = append(node.fields, field)
		}
	}
	return nil
}
