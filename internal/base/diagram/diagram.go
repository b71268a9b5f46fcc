// Package diagram lays a directed graph out from left to right, and draws it as SVG.
package diagram

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"

	"sluice/internal/base/finding"
)

// Graph is what to draw.
type Graph struct {
	Nodes []Node
	// Edges holds indexes of nodes, from and to.
	Edges [][2]int
}

// Node is a box. Its Class is for a style sheet; "missing" is drawn dashed without one.
type Node struct{ Label, Class string }

const (
	width, height  = 190, 44
	across, down   = width + 46, height + 12
	margin         = 8
	charactersWide = 27
)

// SVG returns the drawing, in the color of the text around it. Labels stay text.
func SVG(g Graph) string {
	columns := g.columns()
	x := make([]int, len(g.Nodes))
	y := make([]int, len(g.Nodes))
	tallest := 0
	for column, nodes := range columns {
		tallest = max(tallest, len(nodes))
		for row, node := range nodes {
			x[node], y[node] = margin+column*across, margin+row*down
		}
	}
	var out strings.Builder
	w := 2*margin + max(len(columns)-1, 0)*across + width
	h := 2*margin + max(tallest-1, 0)*down + height
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" role="group" width="%d" height="%d"`+
		` viewBox="0 0 %[1]d %[2]d" font-family="system-ui, sans-serif" font-size="12">`+"\n", w, h)
	for _, edge := range g.Edges {
		fromX, fromY, toX, toY := x[edge[0]]+width, y[edge[0]]+height/2, x[edge[1]], y[edge[1]]+height/2
		fmt.Fprintf(&out, `<path d="M%d %d C%d %[2]d %[4]d %[6]d %[5]d %[6]d m-6 -4 l6 4 l-6 4"`+
			` fill="none" stroke="currentColor" opacity=".45"/>`+"\n",
			fromX, fromY, fromX+30, toX-30, toX, toY)
	}
	for i, node := range g.Nodes {
		stroke := `stroke="currentColor"`
		if node.Class == "missing" {
			stroke = `stroke="#d33" stroke-dasharray="4"`
		}
		label := finding.Line(node.Label, 300)
		fmt.Fprintf(&out, `<g class="node %s" transform="translate(%d %d)"><title>%s</title>`+
			`<rect width="%d" height="%d" rx="6" fill="none" %s/>`,
			html.EscapeString(node.Class), x[i], y[i], html.EscapeString(label), width, height, stroke)
		first, rest, _ := strings.Cut(label, " ")
		fmt.Fprintf(&out, `<text x="10" y="18" fill="currentColor" font-weight="600">%s</text>`,
			html.EscapeString(finding.Line(first, charactersWide)))
		fmt.Fprintf(&out, `<text x="10" y="34" fill="currentColor">%s</text></g>`+"\n",
			html.EscapeString(finding.Line(rest, charactersWide)))
	}
	return out.String() + "</svg>\n"
}

// columns puts each node right of all that lead to it, and near them. An edge that closes a cycle does not count.
func (g Graph) columns() [][]int {
	before := make([][]int, len(g.Nodes))
	for _, edge := range g.Edges {
		before[edge[1]] = append(before[edge[1]], edge[0])
	}
	depth := make([]int, len(g.Nodes)) // from 1; 0 is not visited
	var visit func(node int) int
	visit = func(node int) int {
		if depth[node] == 0 {
			depth[node] = 1
			for _, earlier := range before[node] {
				depth[node] = max(depth[node], visit(earlier)+1)
			}
		}
		return depth[node]
	}
	var columns [][]int
	for node := range g.Nodes {
		for visit(node) > len(columns) {
			columns = append(columns, nil)
		}
		columns[depth[node]-1] = append(columns[depth[node]-1], node)
	}
	row := make([]float64, len(g.Nodes))
	for _, nodes := range columns {
		for _, node := range nodes {
			for _, earlier := range before[node] {
				row[node] += row[earlier] / float64(len(before[node]))
			}
		}
		slices.SortStableFunc(nodes, func(a, b int) int { return cmp.Compare(row[a], row[b]) })
		for i, node := range nodes {
			row[node] = float64(i)
		}
	}
	return slices.DeleteFunc(columns, func(nodes []int) bool { return len(nodes) == 0 })
}
