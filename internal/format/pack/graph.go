package pack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/diagram"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// Notation is a language for graphs.
type Notation string

// Notations.
const (
	Mermaid Notation = "mermaid"
	DOT     Notation = "dot"
	SVG     Notation = "svg"
)

// shapes is how a notation writes each part of a graph.
type shapes struct {
	start, node, missing, edge, end string
	escape                          *strings.Replacer
}

func (n Notation) shapes() (shapes, bool) {
	switch n {
	case Mermaid:
		return shapes{
			"graph LR\n", "  n%d[\"%s\"]\n", "  n%d[\"%s\"]:::missing\n", "  n%d --> n%d\n",
			"  classDef missing stroke:red,color:red,stroke-dasharray:4\n",
			strings.NewReplacer("#", "#35;", `"`, "#quot;", "<", "#lt;", ">", "#gt;", "`", "#96;"),
		}, true
	case DOT:
		return shapes{
			"digraph pack {\n  rankdir=LR;\n  node [shape=box];\n", "  n%d [label=\"%s\"];\n",
			"  n%d [label=\"%s\", color=red, fontcolor=red, style=dashed];\n", "  n%d -> n%d;\n", "}\n",
			strings.NewReplacer(`\`, `\\`, `"`, `\"`),
		}, true
	}
	return shapes{}, false
}

// Graph draws how a pack's entries refer to each other. What is named but not declared is drawn as
// missing. The findings are those references and whatever keeps the pack from loading.
func Graph(source document.Source, notation Notation) (string, finding.List) {
	shapes, ok := notation.shapes()
	if !ok && notation != SVG {
		return "", finding.List{
			finding.Usage("usage", fmt.Sprintf("%q is no format for a graph", notation), "use mermaid, dot or svg"),
		}
	}
	p, r := read(source)
	faults := r.failDangling().errors()
	switch {
	case p == nil:
		return "", faults
	case notation == SVG:
		return diagram.SVG(p.titled(p.graph())), faults
	}
	return shapes.write(p.graph()), faults
}

func (s shapes) write(g diagram.Graph) string {
	const widestLabel = 80
	var out strings.Builder
	for i, node := range g.Nodes {
		format := s.node
		if node.Class == "missing" {
			format = s.missing
		}
		fmt.Fprintf(&out, format, i+1, s.escape.Replace(finding.Line(node.Label, widestLabel)))
	}
	for _, edge := range g.Edges {
		fmt.Fprintf(&out, s.edge, edge[0]+1, edge[1]+1)
	}
	return s.start + out.String() + s.end
}

func (p *Pack) graph() diagram.Graph {
	var g diagram.Graph
	numbers := map[key]int{}
	number := func(k key) int {
		e, declared := p.entries[k]
		node := diagram.Node{Label: p.label(k.kind, k.text)}
		k.text = cmp.Or(e.ID, k.text)
		if !declared {
			node = diagram.Node{Label: fmt.Sprintf("missing %s: %s", k.kind, k.text), Class: "missing"}
		}
		if _, known := numbers[k]; !known {
			numbers[k] = len(g.Nodes)
			g.Nodes = append(g.Nodes, node)
		}
		return numbers[k]
	}
	for _, e := range p.allEntries() {
		number(key{e.kind, e.ID})
	}
	flow := []kind{aRequirement, aContract, aUseCase, aScenario, aCommand, aQuery, aContext, anAggregate, anEvent}
	drawn := map[[2]int]bool{}
	for _, ref := range p.references() {
		// Arrows run from requirements to events, whichever of two entries names the other.
		edge := [2]int{number(ref.from), number(ref.to)}
		if from := slices.Index(flow, ref.from.kind); from < 0 || from > slices.Index(flow, ref.to.kind) {
			slices.Reverse(edge[:])
		}
		if !drawn[edge] && edge[0] != edge[1] {
			drawn[edge] = true
			g.Edges = append(g.Edges, edge)
		}
	}
	return g
}

// titled gives requirements and scenarios, which have no names, their titles.
func (p *Pack) titled(g diagram.Graph) diagram.Graph {
	titles := map[string]string{}
	for _, r := range p.Requirements {
		titles[r.ID] = " " + r.Title
	}
	for _, s := range p.Scenarios {
		titles[s.ID] = " " + s.Scenario
	}
	for i, node := range g.Nodes {
		g.Nodes[i].Label += titles[node.Label]
	}
	return g
}
