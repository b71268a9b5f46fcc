package gate

import "testing"

const soundPlan = "# Subtraction\n\n## Task 1: Subtract\n\nAdd subtraction to `src/calc.go`.\n"

func TestOnlySpecsAndPlans(t *testing.T) {
	refused := fails("guard: a proposal only adds to specs and plans")
	testRule(t, onlySpecsAndPlans, map[string]change{
		"a plan":    {head: files{"plans/a.md": soundPlan, "spec.md": "# Spec"}},
		"code":      {head: feature, want: refused},
		"a removal": {base: files{"plans/a.md": soundPlan}, head: files{"plans/a.md": removed}, want: refused},
	})
}

func TestPlansAreSound(t *testing.T) {
	testRule(t, plansAreSound, map[string]change{
		"sound":    {head: files{"plans/a.md": soundPlan}},
		"no plan":  {head: files{"spec.md": "# Spec"}, want: fails("owed: there is no plan")},
		"no tasks": {head: files{"plans/a.md": "# Thoughts"}, want: fails("checks: plans/a.md")},
	})
}

func TestDecisionIsRecorded(t *testing.T) {
	const record = "# Storage\n\n## Decision\n\nUse files."
	missing := fails("owed: there is no decision record")
	testRule(t, decisionIsRecorded, map[string]change{
		"recorded":      {head: files{"docs/adr/a.md": record}},
		"no decision":   {head: files{"docs/adr/a.md": "# Storage"}, want: missing},
		"an old record": {base: files{"docs/adr/a.md": record}, head: feature, want: missing},
	})
}
