package gate

import (
	"slices"
	"testing"

	"sluice/internal/model/proof"
)

func TestGates(t *testing.T) {
	passed := func(want ...proof.Rule) func(*proof.Report) bool {
		return func(r *proof.Report) bool { return slices.Equal(r.Passed, want) }
	}
	all := passed(proof.Guard, proof.Kept, proof.Gained, proof.Owed, proof.Checks) // the file "code" gets no faults
	for name, c := range map[string]struct {
		change
		jobs int
	}{
		// The base, the head, twice the head's tests without its code, and the head with the old tests.
		"merge":            {change{head: feature, noted: all}, 5},
		"merge, exit code": {change{settings: exitCode, head: feature, noted: all}, 5},
		"merge, selected":  {change{settings: withFocus, head: feature, noted: all}, 5},
		"loop": {change{
			head: feature, request: Request{Kind: Loop},
			noted: passed(proof.Guard, proof.Kept, proof.Owed, proof.Checks),
		}, 2},
		"land": {change{
			head: feature, request: Request{Kind: Land}, noted: passed(proof.Kept, proof.Owed, proof.Checks),
		}, 2},
		"nothing runs once the guard fails": {change{
			head: files{"spec.md": "# Mine"}, want: fails("guard: protected"), noted: passed(),
		}, 0},
		"all waivers are found at once": {change{
			head: files{"code": "no-add"}, want: fails("kept: passed before", "gained: no test passes"),
		}, 3},
		"no whole run without a gain": {change{
			settings: withFocus, head: files{"tests/new_test.txt": "sums add", "lib": "new"}, want: fails("gained: "),
		}, 3},
		"a timeout is no gain, and is not run again": {change{
			base: files{"code": "hang"}, head: feature, want: fails("gained: no test passes"),
		}, 3},
	} {
		t.Run(name, func(t *testing.T) {
			judge, request, runner := c.prepare(t)
			report, err := judge.Judge(t.Context(), request)
			must(t, err)
			c.expect(t, report)
			ids := map[string]bool{}
			for _, work := range runner.jobs {
				ids[work.ID] = true
			}
			if len(runner.jobs) != c.jobs || len(ids) != c.jobs {
				t.Errorf("%d jobs, %d of them different, want %d", len(runner.jobs), len(ids), c.jobs)
			}
		})
	}
}

func TestAnUnknownGatePassesNothing(t *testing.T) {
	judge, request, _ := change{head: feature, request: Request{Kind: "other"}}.prepare(t)
	if report, err := judge.Judge(t.Context(), request); err == nil {
		t.Errorf("the report is %+v", report)
	}
}
