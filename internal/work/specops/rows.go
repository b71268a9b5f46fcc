package specops

import (
	"slices"
	"strings"
)

// mergeRows edits the local page's rows. A row is found by its id, in whichever table it now stands.
func (m *merger) mergeRows(base, local, incoming page, counterpart map[*part]*part) {
	origin := pair(incoming.rows(), base.rows(), (*row).likeness)
	here := pair(base.rows(), local.rows(), (*row).likeness)
	spare := slices.DeleteFunc(local.rows(), func(r *row) bool { return hasValue(here, r) })
	for _, next := range incoming.parts {
		if next.table == nil || counterpart[next] == nil {
			continue
		}
		into := counterpart[next].table
		end := &into.head
		if n := len(into.rows); n > 0 {
			end = &into.rows[n-1].after
		}
		for _, r := range next.table.rows {
			old := origin[r]
			switch one := here[old]; {
			case one != nil:
				m.mergeCells(old, one, r)
				into, end = one.table, &one.after
			case old != nil && old.text == r.text && !m.force && !m.revived[r.requirement()]: // the project deleted it
			case !slices.ContainsFunc(spare, func(one *row) bool { return one.fingerprint() == r.fingerprint() }):
				*end += r.in(into)
			}
		}
	}
	for _, old := range base.rows() {
		one := here[old]
		if one == nil || hasValue(origin, old) || m.held[old.key] || m.held[old.requirement()] ||
			m.shared[old.fingerprint()] {
			continue
		}
		// Progress on a scenario goes with it, as long as its requirement stays.
		if one.editedSince(old, func(column string) bool {
			return !isProgress(column) || !m.asked(old.requirement())
		}) {
			m.kept = append(m.kept, keptItem{old.key, "the row " + old.key})
		} else {
			one.text = ""
		}
	}
}

func (m *merger) mergeCells(old, one, next *row) {
	var taken, contested []string
	for _, column := range next.table.columns {
		switch changed := !next.agrees(old, column); {
		case !slices.Contains(one.table.columns, column), one.agrees(next, column):
		case one.agrees(old, column),
			changed && column == "status" && strings.EqualFold(next.cell(column), "Deprecated"):
			taken = append(taken, column)
		case isProgress(column):
		case m.force:
			taken, m.overwrote = append(taken, column), true
		case changed:
			contested = append(contested, column)
		}
	}
	if len(contested) == 0 {
		one.text = one.taking(taken, next)
		return
	}
	m.conflict = true
	one.text = "<<<<<<< project\n" + one.taking(taken, next) + "=======\n" +
		one.taking(append(taken, contested...), next) + ">>>>>>> " + m.label + "\n"
}
