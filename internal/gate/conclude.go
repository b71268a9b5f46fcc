package gate

import (
	"cmp"
	"slices"

	"sluice/internal/proof"
)

var rules = []proof.Rule{proof.Guard, proof.Kept, proof.Gained, proof.Owed, proof.Checks}

// conclude finishes the report. Jobs end in any order, so its lists are sorted.
func (t *trial) conclude(decided []proof.Rule) *proof.Report {
	r := t.report
	waivedGained := slices.ContainsFunc(r.Waivers, func(w proof.Waiver) bool { return w.Is(proof.GainedWaiver) })
	for _, rule := range rules {
		switch {
		case t.failed(rule):
		case !slices.Contains(decided, rule), rule == proof.Guard && t.Kind == Land, rule == proof.Gained && (len(r.Gained) == 0 || waivedGained):
			r.Skipped = append(r.Skipped, rule)
		default:
			r.Passed = append(r.Passed, rule)
		}
	}
	r.OK = len(r.Failures) == 0
	slices.SortFunc(r.Failures, func(a, b proof.Failure) int {
		return cmp.Or(slices.Index(rules, a.Rule)-slices.Index(rules, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	slices.SortFunc(r.Commands, func(a, b proof.Command) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.On, b.On), cmp.Compare(a.Run, b.Run))
	})
	r.Commands = slices.Compact(r.Commands)
	slices.SortFunc(r.Waivers, func(a, b proof.Waiver) int { return cmp.Compare(a.Name, b.Name) })
	for i := range r.Waivers {
		r.Waivers[i].Tests = sortedSet(r.Waivers[i].Tests)
	}
	r.Gained, r.Flaky = sortedSet(r.Gained), sortedSet(r.Flaky)
	return r
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
