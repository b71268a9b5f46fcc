package gate

import (
	"testing"

	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
)

var (
	oneFinding  = files{"findings": "code: unused"}
	twoFindings = files{"findings": "code: unused\ncode: long"}
)

const (
	withCheck      = withReport + "[checks]\nlint = 'lint'\n"
	withMergeCheck = withReport + "[merge_checks]\nlint = 'lint'\n"
	lintFails      = "checks: the check lint (`lint`) exits 1"
)

func TestLoopChecksPass(t *testing.T) {
	const debt = "version = 1\n[checks.lint]\nfindings = ['code: unused']"
	const perTask = withReport + "[checks]\nlint = 'lint {req}'\n"
	inDebt := files{proof.DebtFile: debt, "findings": oneFinding["findings"]}
	testRule(t, loopChecksPass, map[string]change{
		"passing":        {settings: withCheck, head: feature},
		"failing":        {settings: withCheck, head: oneFinding, want: fails(lintFails)},
		"failing before": {settings: withCheck, base: oneFinding, want: fails("stuck " + lintFails)},
		"a merge check":  {settings: withMergeCheck, head: oneFinding},
		"within its debt": {
			settings: withCheck, base: inDebt, head: feature,
			noted: func(r *proof.Report) bool { return r.Owing["lint"] == 1 },
		},
		"paying its debt": {
			settings: withCheck, base: inDebt, head: files{"findings": removed},
			noted: func(r *proof.Report) bool { return r.Paid["lint"] == 1 },
		},
		"beyond its debt": {
			settings: withCheck, base: inDebt, head: twoFindings,
			want: fails("checks: the check lint (`lint`) finds more"),
		},
		"beyond its debt before": {
			settings: withCheck,
			base:     files{proof.DebtFile: debt, "findings": twoFindings["findings"]},
			want:     fails("stuck " + lintFails),
		},
		"a task's own": {
			settings: perTask, base: oneFinding, request: Request{Requirements: []*spec.Requirement{{ID: "REQ-1"}}},
			want: fails("checks: the check lint (`lint {req}`) exits 1"),
		},
		"a task's own, with no requirement": {settings: perTask, base: oneFinding},
	})
}

func TestAllChecksPass(t *testing.T) {
	testRule(t, allChecksPass, map[string]change{
		"a check":       {settings: withCheck, head: oneFinding, want: fails(lintFails)},
		"a merge check": {settings: withMergeCheck, head: oneFinding, want: fails(lintFails)},
	})
}

func TestCommitHooksPass(t *testing.T) {
	const refuses = "checks: the pre-commit hook exits 1"
	testRule(t, commitHooksPass, map[string]change{
		"no hook":        {head: oneFinding},
		"passing":        {hook: git.PreCommit, head: feature},
		"failing":        {hook: git.PreCommit, head: oneFinding, want: fails(refuses)},
		"failing before": {hook: git.PreCommit, base: oneFinding, want: fails("stuck " + refuses)},
		"passed before":  {hook: git.PreCommit, head: oneFinding, request: Request{PassedPreCommit: true}},
		"skipped": {
			hook: git.PreCommit, head: oneFinding, settings: withReport + "[hooks]\nskip = ['pre-commit']",
		},
	})
}

func TestMutationTestingPasses(t *testing.T) {
	const settings = withReport + "mutation = 'mutate {files}'"
	red := Request{MinColor: risk.Red}
	testRule(t, mutationTestingPasses, map[string]change{
		"all caught": {settings: settings, request: red, head: feature},
		"a survivor": {settings: settings, request: red, head: oneFinding, want: fails("checks: mutation testing")},
		"not red":    {settings: settings, head: oneFinding},
		"no code":    {settings: settings, request: red, base: oneFinding, head: files{"README.md": "Hello"}},
	})
}

func TestSpecsStayValid(t *testing.T) {
	broken := files{"features/a.feature": "Scenario: outside any feature"}
	testRule(t, specsStayValid, map[string]change{
		"no spec changes": {base: broken, head: feature},
		"a new fault":     {head: broken, want: fails("checks: validate finds: features/a.feature")},
		"an old fault":    {base: broken, head: files{"features/a.feature": broken["features/a.feature"] + "\n"}},
	})
}
