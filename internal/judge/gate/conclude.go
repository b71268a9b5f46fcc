package gate

import (
	"cmp"
	"slices"

	"sluice/internal/model/proof"
)

var partsInOrder = parts{proof.Guard, proof.Kept, proof.Gained, proof.Caught, proof.Owed, proof.Checks}

// conclude finishes a report: it says which parts of the proof passed, and which were not judged.
func conclude(r *proof.Report, decided parts) {
	showsGain := len(r.Gained) > 0 && !slices.ContainsFunc(r.Waivers, waivesGained)
	showsCatch := (r.Probe.Caught > 0 || r.Probe.OldCodeCrashes) && r.Probe.NotProbed == "" &&
		!slices.ContainsFunc(r.Waivers, waivesCaught)
	for _, part := range partsInOrder {
		switch {
		case hasFailed(r.Failures, part):
		case !slices.Contains(decided, part), part == proof.Gained && !showsGain, part == proof.Caught && !showsCatch:
			r.Skipped = append(r.Skipped, part)
		default:
			r.Passed = append(r.Passed, part)
		}
	}
	r.OK = len(r.Failures) == 0
	sortLists(r)
}

func hasFailed(failures []proof.Failure, part proof.Rule) bool {
	return slices.ContainsFunc(failures, func(f proof.Failure) bool { return f.Rule == part })
}

// sortLists makes a report the same in whatever order its jobs ended.
func sortLists(r *proof.Report) {
	slices.SortFunc(r.Failures, func(a, b proof.Failure) int {
		byPart := slices.Index(partsInOrder, a.Rule) - slices.Index(partsInOrder, b.Rule)
		return cmp.Or(byPart, cmp.Compare(a.Message, b.Message))
	})
	slices.SortStableFunc(r.Commands, func(a, b proof.Command) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.On, b.On), cmp.Compare(a.Run, b.Run))
	})
	slices.SortFunc(r.Waivers, func(a, b proof.Waiver) int { return cmp.Compare(a.Name, b.Name) })
	for i := range r.Waivers {
		r.Waivers[i].Tests = sortedSet(r.Waivers[i].Tests)
	}
	r.Gained = sortedSet(r.Gained)
	r.Flaky = sortedSet(r.Flaky)
}

// only returns a copy of a list with just the wanted items.
func only[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
