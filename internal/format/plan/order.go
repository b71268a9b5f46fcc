package plan

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/finding"
)

// link works out what each task waits for. The declared dependencies set the order; all others
// follow that order, so that only the plan's own words can make a cycle.
func (p *Plan) link() {
	p.resolveNeeds()
	p.sort()
	var (
		hints           = newHints()
		touched         = pathIndex{map[string]*Task{}, map[string][]*Task{}}
		earlier, stage  []*Task // the ends of the stage before, and the tasks of this one
		waitedFor, seen = map[*Task]bool{}, map[*Task]bool{}
	)
	for i, t := range p.order {
		if i > 0 && len(t.children) == 0 && startsStage(stage, t) {
			earlier = slices.DeleteFunc(stage, func(t *Task) bool { return waitedFor[t] })
			stage = nil
			clear(seen)
		}
		t.after = append(t.after, hints.next(t)...)
		t.after = append(t.after, touched.claim(t)...)
		// Waiting for a task of its own stage already puts it after the stage before.
		if !slices.ContainsFunc(t.after, func(other *Task) bool { return seen[other] }) {
			t.after = append(t.after, earlier...)
		}
		t.after = slices.DeleteFunc(unique(t.after), func(other *Task) bool { return other == t })
		for _, other := range t.after {
			waitedFor[other] = true
			t.After = append(t.After, other.ID)
		}
		stage, seen[t] = append(stage, t), true
	}
}

// startsStage reports whether a task waits for everything before it.
func startsStage(stage []*Task, t *Task) bool {
	return t.inOrder || stage[0].inOrder || stage[0].lane != t.lane
}

// resolveNeeds finds the tasks that declared dependencies name.
func (p *Plan) resolveNeeds() {
	key := func(t *Task, label string) string {
		if t.format == Sluice {
			return slug(label)
		}
		return t.File + "\x00" + plainNumber(label)
	}
	named := map[string][]*Task{}
	for _, t := range p.Tasks {
		named[key(t, t.label)] = append(named[key(t, t.label)], t)
		if first := named[key(t, t.label)][0]; first != t && !t.Done {
			p.faults = append(p.faults, duplicate(t, first))
		}
	}
	for _, t := range p.Tasks {
		t.after = append(t.after, t.children...)
		for _, need := range t.needs {
			names := []string{need}
			if t.format == Sluice {
				names = splitNames(need, func(name string) bool { return named[slug(name)] != nil })
			}
			for _, name := range names {
				if candidates := named[key(t, name)]; len(candidates) > 0 {
					if other := nearest(candidates, t); t.format == Sluice || other != t && !other.isAbove(t) {
						t.after = append(t.after, other)
					}
				} else if !t.Done {
					p.faults = append(p.faults, p.unknownNeed(t, name))
				}
			}
		}
	}
	// What a parent waits for, its children do.
	for _, t := range p.Tasks {
		for _, child := range t.children {
			for _, other := range t.after {
				if !t.isAbove(other) {
					child.after = append(child.after, other)
				}
			}
		}
	}
}

// plainNumber makes "T007" and "7" the same.
func plainNumber(label string) string { return strings.TrimLeft(strings.ToLower(label), "t-0") }

func (t *Task) isAbove(other *Task) bool {
	for above := other.parent; above != nil; above = above.parent {
		if above == t {
			return true
		}
	}
	return false
}

var planLabel = pattern(`^\W*plan:`)

// splitNames splits a list at its commas, except those inside a name.
func splitNames(list string, known func(string) bool) []string {
	var names []string
	for parts := strings.Split(list, ","); len(parts) > 0; {
		n := min(len(parts), 4)
		for n > 1 && !known(strings.Join(parts[:n], ",")) {
			n--
		}
		name := strings.TrimSpace(strings.Join(parts[:n], ","))
		parts = parts[n:]
		if !known(name) {
			name = planLabel().ReplaceAllString(remark().ReplaceAllString(strings.TrimPrefix(name, "and "), ""), "")
		}
		both := strings.Split(name, " and ")
		if !known(name) &&
			!slices.ContainsFunc(both, func(one string) bool { return !known(one) }) {
			names = append(names, both...)
		} else if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// nearest picks, of the tasks with one number, the last before t, or else the first.
func nearest(candidates []*Task, t *Task) *Task {
	at, _ := slices.BinarySearchFunc(candidates, t.Line, func(other *Task, line int) int { return other.Line - line })
	return candidates[max(at-1, 0)]
}

// duplicate is an error only where ids are what dependencies and the ledger go by: other formats
// often number each phase from 1.
func duplicate(t, first *Task) finding.Finding {
	f := finding.New("duplicate_task",
		fmt.Sprintf("%s is also the id of the task at %s:%d", t.label, first.File, first.Line),
		"give each task a name or a number of its own")
	if t.format != Sluice {
		f.Severity = finding.Warning
		f.Message = f.Message + ", so this one is called " + t.ID
	}
	return f.At(t.File, t.Line)
}

func (p *Plan) unknownNeed(t *Task, name string) finding.Finding {
	const mostSuggestions = 20 // each compares the name with every id
	fix := "name a task of this plan, or remove the dependency"
	if t.format == Sluice && len(p.faults) < mostSuggestions {
		var ids []string
		for _, other := range p.Tasks {
			ids = append(ids, other.label)
		}
		if closest := finding.Closest(slug(name), ids); closest != "" && closest != t.label {
			fix = "did you mean " + closest + "?"
		}
	}
	return finding.New("unknown_dependency",
		fmt.Sprintf("task %s depends on %q, which is not in the plan", t.ID, name), fix).At(t.File, t.Line)
}

// sort puts each task after those that it needs, and otherwise keeps the plan's order. It reports
// each cycle and cuts it.
func (p *Plan) sort() {
	placed, depth := map[*Task]bool{}, map[*Task]int{}
	var trail []*Task
	var place func(t *Task)
	place = func(t *Task) {
		trail = append(trail, t)
		depth[t] = len(trail)
		t.after = slices.DeleteFunc(unique(t.after), func(other *Task) bool {
			if depth[other] > 0 {
				p.reportCycle(trail[depth[other]-1:])
				return true
			}
			if !placed[other] {
				place(other)
			}
			return false
		})
		trail = trail[:len(trail)-1]
		depth[t] = 0
		placed[t] = true
		p.order = append(p.order, t)
	}
	for _, t := range p.Tasks {
		if !placed[t] {
			place(t)
		}
	}
}

func (p *Plan) reportCycle(cycle []*Task) {
	var ids []string
	for _, t := range cycle {
		if t.Done {
			return
		}
		ids = append(ids, t.ID)
	}
	p.faults = append(p.faults, finding.New("dependency_cycle",
		"these tasks wait for each other: "+strings.Join(append(ids, ids[0]), " → "),
		"remove one of these dependencies").At(cycle[0].File, cycle[0].Line))
}

// pathIndex knows who last touched each path, and who touched something below each folder since.
type pathIndex struct {
	last  map[string]*Task
	below map[string][]*Task
}

// claim records a task's paths, and returns the earlier tasks whose paths overlap them.
func (x pathIndex) claim(t *Task) []*Task {
	var overlapping []*Task
	for _, file := range slices.Concat(t.Paths, t.claims) {
		file = strings.ToLower(file)
		if wild := strings.IndexAny(file, "*?{"); wild >= 0 { // a glob claims its whole folder
			file = path.Dir(file[:wild] + "x")
		}
		overlapping = append(append(overlapping, x.last[file]), x.below[file]...)
		x.last[file], x.below[file] = t, nil
		for folder := file; folder != "."; {
			folder = path.Dir(folder)
			overlapping = append(overlapping, x.last[folder])
			x.below[folder] = append(x.below[folder], t)
		}
	}
	return overlapping
}
