package plan

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// A group is small enough for one builder and one review.
const (
	mostInGroup  = 10
	largestGroup = 3000 // bytes of task text
	manyGroups   = 12   // beyond this, short sections share a group
)

// Units returns the tasks that are neither Done nor finished, as builders get them, each unit
// after those that it waits for. Finishing a unit leaves the others as they were. A nil finished
// means that none is.
func (p *Plan) Units(finished func(*Task) bool) []Unit {
	var units []Unit
	unitOf := map[*Task]int{}
	for _, group := range p.groups() {
		if finished != nil {
			group = slices.DeleteFunc(group, finished)
		}
		for _, t := range group {
			unitOf[t] = len(units)
		}
		if len(group) > 0 {
			units = append(units, newUnit(group))
		}
	}
	// A task in no unit hands on what it waits for.
	waits := map[*Task][]int{}
	direct := make([][]int, len(units))
	for _, t := range p.order {
		var before []int
		for _, other := range t.after {
			before = append(before, waits[other]...)
		}
		slices.Sort(before)
		waits[t] = slices.Compact(before)
		if u, ok := unitOf[t]; ok {
			direct[u] = append(direct[u], waits[t]...)
			waits[t] = []int{u}
		}
	}
	reached := make([]big.Int, len(units)) // a bit for each unit that a unit comes after
	for u := range units {
		slices.Sort(direct[u])
		for _, other := range slices.Backward(direct[u]) {
			if other < u && reached[u].Bit(other) == 0 {
				reached[u].Or(&reached[u], &reached[other]).SetBit(&reached[u], other, 1)
				units[u].After = append(units[u].After, units[other].ID)
			}
		}
		slices.Reverse(units[u].After)
	}
	return units
}

// groups splits the open tasks into runs of neighbours, so that groups cannot wait for each other.
func (p *Plan) groups() [][]*Task {
	var sections [][]*Task
	for _, t := range p.order {
		last := len(sections) - 1
		switch {
		case t.Done:
		case last >= 0 && (t.closes(sections[last]) ||
			t.joins(sections[last]) && t.section == sections[last][0].section):
			sections[last] = append(sections[last], t)
		default:
			sections = append(sections, []*Task{t})
		}
	}
	var groups [][]*Task
	for _, section := range sections {
		groups = append(groups, divide(section)...)
	}
	if len(groups) <= manyGroups {
		return groups
	}
	merged := groups[:1]
	for _, group := range groups[1:] {
		last := merged[len(merged)-1]
		both := slices.Concat(last, group)
		if group[0].joins(last) && len(both) <= mostInGroup &&
			sizeOf(both) <= largestGroup {
			merged[len(merged)-1] = both
		} else {
			merged = append(merged, group)
		}
	}
	return merged
}

func (t *Task) joins(group []*Task) bool {
	first := group[0]
	return t.tiny && first.tiny && !t.Manual && !first.Manual && t.File == first.File
}

// closes reports whether t is the parent of a group's last task.
func (t *Task) closes(group []*Task) bool { return t.isAbove(group[len(group)-1]) }

func sizeOf(tasks []*Task) int {
	size := 0
	for _, t := range tasks {
		size += len(t.text)
	}
	return size
}

// divide cuts a section into groups of about one size.
func divide(section []*Task) [][]*Task {
	parts := max((len(section)+mostInGroup-1)/mostInGroup, (sizeOf(section)+largestGroup-1)/largestGroup)
	most := (len(section) + parts - 1) / parts
	groups := [][]*Task{{section[0]}}
	for _, t := range section[1:] {
		last := groups[len(groups)-1]
		if t.closes(last) ||
			len(last) < most && sizeOf(last)+len(t.text) <= largestGroup {
			groups[len(groups)-1] = append(last, t)
		} else {
			groups = append(groups, []*Task{t})
		}
	}
	return groups
}

func newUnit(group []*Task) Unit {
	lead := group[0] // a parent comes after its children
	slices.SortStableFunc(group, func(a, b *Task) int { return a.Line - b.Line })
	u := Unit{ID: lead.ID, Title: lead.Title, Tasks: group, Brief: lead.Brief, Manual: lead.Manual}
	var texts, sections []string
	var cites []citation
	for _, t := range group {
		u.Paths = append(u.Paths, t.Paths...)
		u.Creates = append(u.Creates, t.Creates...)
		u.Forbidden = append(u.Forbidden, t.Forbidden...)
		u.Verify = append(u.Verify, t.Verify...)
		texts = append(texts, t.asEntry())
		cites = append(cites, t.cites...)
		if len(t.children) == 0 {
			sections = append(sections, t.section)
		}
	}
	u.Paths = unique(u.Paths)
	u.Creates = unique(u.Creates)
	u.Verify = unique(u.Verify)
	// What one task of a group must leave alone, another may be there to change.
	u.Forbidden = slices.DeleteFunc(unique(u.Forbidden), func(rule string) bool {
		return len(group) > 1 && forbidsAny(rule, u.Paths)
	})
	if len(group) > 1 {
		u.ID = group[0].ID + ".." + group[len(group)-1].ID
		if len(sections) > 1 {
			u.Title = cmp.Or(strings.Join(unique(sections), "; "),
				fmt.Sprintf("%s, and %d more", group[0].Title, len(group)-1))
		}
		cites = slices.DeleteFunc(cites, func(cite citation) bool {
			return strings.HasPrefix(cite.title, partOf) && slices.ContainsFunc(group, func(t *Task) bool {
				return cite.title == partOf+t.Title
			})
		})
		u.Brief = withCitations(strings.Join(texts, "\n"), cites)
	}
	return u
}

// asEntry writes a task as one of a group's list.
func (t *Task) asEntry() string {
	if t.format == Mstar || t.format == Superpowers {
		return "## " + t.Title + "\n\n" + t.text + "\n"
	}
	return "- " + t.ID + " " + strings.ReplaceAll(t.text, "\n", "\n  ")
}
