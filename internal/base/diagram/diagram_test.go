package diagram_test

import (
	"encoding/xml"
	"testing"

	"sluice/internal/base/diagram"
)

func TestNodesFollowTheirEdgesAndLabelsStayText(t *testing.T) {
	labels := []string{"C <script>&", `B "b"`, "A a", "D d", "E e"}
	g := diagram.Graph{Edges: [][2]int{{2, 1}, {1, 0}, {2, 0}, {3, 4}, {4, 3}}}
	for _, label := range labels {
		g.Nodes = append(g.Nodes, diagram.Node{Label: label})
	}
	var drawn struct {
		Nodes []struct {
			At    string `xml:"transform,attr"`
			Title string `xml:"title"`
		} `xml:"g"`
	}
	if err := xml.Unmarshal([]byte(diagram.SVG(g)), &drawn); err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"translate(480 ", "translate(244 ", "translate(8 "} {
		if node := drawn.Nodes[i]; node.Title != labels[i] || node.At[:len(want)] != want {
			t.Errorf("%q is drawn as %v", labels[i], node)
		}
	}
}
