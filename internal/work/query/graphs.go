package query

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/diagram"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/pack"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
	"sluice/internal/work/specops"
)

// Drawing is a graph, or why it could not be drawn.
type Drawing struct {
	Title string `json:"title"`
	SVG   string `json:"svg"`
	Fault string `json:"fault"`
}

// Graphs draws the tasks of the plans that are under way, the requirements that wait for each other, and the packs.
func Graphs(ctx context.Context, p *project.Project) ([]Drawing, error) {
	r, err := read(p, config.Overrides{})
	if err != nil {
		return nil, err
	}
	drawings := []Drawing{}
	for _, c := range r.changes {
		if c.Plan != nil && c.Open() {
			drawings = append(drawings, Drawing{Title: "Tasks of " + c.Title, SVG: diagram.SVG(taskGraph(c))})
		}
	}
	if g := requirementGraph(r.view, r.byID); len(g.Edges) > 0 {
		drawings = append(drawings, Drawing{Title: "Requirements that build on each other", SVG: diagram.SVG(g)})
	}
	draw := func(title string, files document.Source, err error) {
		drawing, found := Drawing{Title: "Pack " + title}, finding.From(err)
		if err == nil {
			drawing.SVG, found = pack.Graph(files, pack.SVG)
		}
		if len(found) > 0 {
			drawing.Fault = found[0].Error()
		}
		drawings = append(drawings, drawing)
	}
	if err := specops.EachCached(ctx, p, draw); err != nil || p.Repo == nil {
		return drawings, err
	}
	files, err := p.Repo.Tracked(ctx, p.Root)
	for _, file := range files {
		if path.Base(file) == pack.File && !strings.Contains(file, "testdata/") {
			draw(file, document.Folder(filepath.Join(p.Root, path.Dir(file))), nil)
		}
	}
	return drawings, err
}

func taskGraph(c *change.Change) diagram.Graph {
	var g diagram.Graph
	at := map[string]int{}
	for i, t := range c.Graph() {
		node := diagram.Node{Label: t.ID + " " + t.Title}
		switch {
		case t.Phase == change.Done:
			node.Class = "proved"
		case t.Hold != nil:
			node.Class = "waiting"
		case t.Started():
			node.Class = "building"
		}
		at[t.ID], g.Nodes = i, append(g.Nodes, node)
		for _, id := range t.After {
			g.Edges = append(g.Edges, [2]int{at[id], i})
		}
	}
	return g
}

func requirementGraph(view *project.View, changes map[string]*change.Change) diagram.Graph {
	var g diagram.Graph
	at := map[string]int{}
	node := func(id string) int {
		if _, known := at[id]; !known {
			standing, _ := view.Standing(view.Spec().Get(id)) // validate reports a proof that cannot be read
			class := requirementOf(standing).Says()
			c := changes[id]
			if c != nil && c.Open() {
				class = string(c.State)
			}
			at[id] = len(g.Nodes)
			g.Nodes = append(g.Nodes, diagram.Node{Label: id + " " + standing.Title, Class: class})
		}
		return at[id]
	}
	for _, r := range view.Spec().Requirements {
		for _, parent := range r.After {
			g.Edges = append(g.Edges, [2]int{node(parent), node(r.ID)})
		}
	}
	return g
}
