package gate

import (
	"slices"
	"testing"

	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
)

func TestSelectedTestsPass(t *testing.T) {
	flaky := func(name string) func(*proof.Report) bool {
		return func(r *proof.Report) bool { return slices.Contains(r.Flaky, name) }
	}
	broken := files{"code": "sub"}
	testRule(t, eachSuite(selectedTestsPass), map[string]change{
		"sound":            {head: feature},
		"broken":           {head: broken, want: fails("kept: failing: adds")},
		"failing before":   {base: broken, head: files{"code": "mul"}},
		"skipped":          {head: files{"code": "no-add"}, want: fails("kept: passed before, and now skipped")},
		"waived":           {head: files{"code": "no-add"}, request: waiving("adds")},
		"under a new name": {head: files{"tests/old_test.txt": "sums add"}},
		"a new name and a new check": {
			head: files{"code": "add sub", "tests/old_test.txt": "sums sub"}, want: fails("kept: passed before"),
		},
		"skipped, and no old test is edited": {
			head: files{"code": "no-add"}, request: waiving("old tests"), want: fails("kept: passed before"),
		},
		"failing waived": {head: broken, request: waiving("adds"), want: fails("kept: failing: adds")},
		"flaky":          {head: files{"code": "add racy"}, noted: flaky("adds")},
		"a crash":        {head: files{"code": "add crash"}, want: fails("kept: the test command exits 2, though")},
		"a hang":         {head: files{"code": "hang"}, want: fails("kept: the test command timed out")},
		"hanging before": {base: files{"code": "hang"}, want: fails("stuck kept: the test command timed out, and")},
		"no tests left": {
			head: files{"tests/old_test.txt": removed},
			want: fails("kept: the test command exits 0 and reports no tests"),
		},
		"no tests needed": {base: files{"tests/old_test.txt": removed}, request: Request{Type: spec.Chore}},
		"broken outside the selection": {
			settings: withFocus, head: files{"code": "sub", "tests/new_test.txt": "subtracts sub"},
		},

		"exit code, sound":  {settings: exitCode, head: feature},
		"exit code, broken": {settings: exitCode, head: broken, want: fails("kept: the test command exits 1")},
		"exit code, flaky":  {settings: exitCode, head: files{"code": "add racy"}, noted: flaky("the test command")},
		"exit code, failing before": {
			settings: exitCode, base: broken, want: fails("stuck kept: the test command exits 1, and does so without"),
		},
	})
}

func TestUnselectedTestsPass(t *testing.T) {
	breaksOld := files{"code": "sub", "tests/new_test.txt": "subtracts sub"}
	testRule(t, eachSuite(unselectedTestsPass), map[string]change{
		"sound":            {settings: withFocus, head: feature},
		"broken":           {settings: withFocus, head: breaksOld, want: fails("kept: failing: adds")},
		"nothing selected": {head: breaksOld},
	})
}

func TestOldWordingPasses(t *testing.T) {
	weakened := files{"code": "sub", "tests/old_test.txt": "adds sub"}
	gone := files{"tests/old_test.txt": removed}
	covers := func(tests ...string) func(*proof.Report) bool {
		return func(r *proof.Report) bool { return len(r.Waivers) == 1 && slices.Equal(r.Waivers[0].Tests, tests) }
	}
	testRule(t, eachSuite(oldWordingPasses), map[string]change{
		"sound":              {head: feature},
		"weakened":           {head: weakened, want: fails("kept: edited, and failing as written before: adds")},
		"waived":             {head: weakened, request: waiving("tests/old_test.txt")},
		"one reason for all": {head: weakened, request: waiving("old tests"), noted: covers("adds")},
		"a waiver of a rule": {head: weakened, request: waiving("caught"), want: fails("kept: edited, and failing")},
		"selected":           {settings: withFocus, head: weakened, want: fails("kept: edited, and failing")},
		"one task of several": {
			head:    files{"code": "sub"},
			request: Request{Kind: Loop},
			want:    fails("kept: the tests from before the change no longer pass"),
		},

		"exit code, weakened": {settings: exitCode, head: weakened, want: fails("kept: edited or removed")},
		"exit code, waived":   {settings: exitCode, head: weakened, request: waiving("any name")},
		"exit code, removed":  {settings: exitCode, head: gone, want: fails("kept: removed: tests/old_test.txt")},
		"exit code, renamed": {
			settings: exitCode, head: files{"tests/old_test.txt": removed, "tests/add_test.txt": "adds add"},
		},
		"exit code, failing before": {settings: exitCode, base: files{"code": "mul"}, head: weakened},
	})
}
