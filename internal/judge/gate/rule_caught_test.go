package gate

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
)

const (
	fee = "exports.fee = function (total) {\n  return total * 2;\n};\n"
	tax = "exports.tax = function (total) {\n  return total - 7;\n};\n"
)

func probed(summary string) func(*proof.Report) bool {
	return func(r *proof.Report) bool { return strings.HasPrefix(r.Probe.Summary(), summary) }
}

func survives(after string) func(*proof.Report) bool {
	return func(r *proof.Report) bool {
		return slices.ContainsFunc(r.Probe.Survivors, func(s proof.Survivor) bool { return s.After == after })
	}
}

func TestSomeFaultIsCaught(t *testing.T) {
	noCatch := fails("caught: Sluice put ")
	withTest := func(test string) files { return files{"cart.js": fee, "tests/new_test.txt": test} }
	hollow := withTest("charges exports.fee")
	oldFee := files{"cart.js": strings.Replace(fee, "* 2", "* 9", 1)}
	heldFee := files{"cart.js": oldFee["cart.js"], "tests/old_test.txt": "adds add *"}
	compiled := "package cart\n\nfunc Fee(total int) int {\n\treturn total * 2\n}\n"
	refactor := Request{Type: spec.Refactor}
	testRule(t, someFaultIsCaught, map[string]change{
		"an assertion":      {head: withTest("charges * 2;"), noted: func(r *proof.Report) bool { return r.Probe.Caught > 0 }},
		"a gap":             {head: withTest("charges *"), noted: survives("return total * 3;")},
		"only the name":     {head: hollow, want: noCatch, noted: survives("return total / 2;")},
		"only crashes":      {head: withTest("crashes * 2;"), want: noCatch},
		"waived":            {head: hollow, request: waiving("caught"), noted: probed("0 of ")},
		"exit code":         {settings: exitCode, head: withTest("charges * 2;")},
		"exit code, hollow": {settings: exitCode, head: hollow, want: noCatch},
		"the fix of a crash": {
			base: oldFee, head: withTest("crashes 2;"), request: Request{Type: spec.Fix}, noted: probed("the old code crashes"),
		},
		"a feature that the old code refuses": {base: oldFee, head: withTest("crashes 2;"), want: noCatch},
		"an unknown language":                 {head: feature, noted: probed("not probed (code: no faults can be made")},
		"compiled code whose base fails an assertion": {
			head: files{"cart.go": compiled, "tests/new_test.txt": "charges func"}, noted: probed("1 of "),
		},
		"compiled code whose base does not build": {
			head: files{"cart.go": compiled, "tests/new_test.txt": "charges @func"}, want: noCatch,
		},
		"a test of data beside the code": {
			head:  files{"cart.js": fee, "code": "add sub", "tests/new_test.txt": "subtracts sub"},
			noted: probed("not probed (the tests catch no fault in the code, but check code"),
		},
		"what an old test catches is no gap": {
			settings: withFocus, base: heldFee, head: withTest("charges 2;"),
			noted: func(r *proof.Report) bool { return r.Probe.Caught > 1 && !survives("return total / 2;")(r) },
		},
		"an old test that caught as much before": {
			base: files{"cart.js": fee, "tests/old_test.txt": "adds add *"},
			head: files{"cart.js": fee + strings.Replace(tax, "-", "+", 1), "tests/old_test.txt": "adds add * exports.tax"},
			want: noCatch,
		},
		"a refactor that old tests hold": {base: heldFee, head: files{"cart.js": fee}, request: refactor},
		"a refactor that none holds":     {base: oldFee, head: files{"cart.js": fee}, request: refactor, want: noCatch},
		"a chore that none holds": {
			base: oldFee, head: files{"cart.js": fee}, request: Request{Type: spec.Chore}, noted: probed("0 of "),
		},
		"red names the functions with no catch": {
			head:    files{"cart.js": fee + tax, "tests/new_test.txt": "charges * 2;"},
			request: Request{MinColor: risk.Red},
			noted: func(r *proof.Report) bool {
				return r.Probe.Uncaught.Count == 1 && strings.Contains(r.Probe.Uncaught.String(), "tax")
			},
		},
	})
}

func TestProbingKeepsToItsBudgetAndRepeatsItself(t *testing.T) {
	var many strings.Builder
	for i := range 50 {
		fmt.Fprintf(&many, "exports.f%d = function (n) {\n  return n + %d;\n};\n", i, i+100)
	}
	c := change{
		settings: withReport + "[limits]\nprobe = '30s'\n",
		head:     files{"cart.js": many.String() + fee, "tests/new_test.txt": "fee * 2;"},
	}
	judge, request, _ := c.prepare(t)
	var probes []proof.Probe
	for range 2 {
		report, err := judge.Judge(t.Context(), request)
		must(t, err)
		c.expect(t, report)
		probes = append(probes, report.Probe)
	}
	first := probes[0]
	if first.Seconds > 60 || first.Untried == 0 || len(first.Survivors) != 10 || first.Survived <= 10 {
		t.Errorf("the probe is %+v", first)
	}
	if !reflect.DeepEqual(first, probes[1]) {
		t.Errorf("the second probe is %+v, and the first was %+v", probes[1], first)
	}
}

func TestNoteSpecialCases(t *testing.T) {
	code := `exports.fee = city => city === "Reykjavik" ? 7 : 5;`
	test := `assert.equal(fee("Reykjavik"), 7);`
	noted := func(count int) func(*proof.Report) bool {
		return func(r *proof.Report) bool { return len(r.SpecialCases) == count }
	}
	testRule(t, noteSpecialCases, map[string]change{
		"only in the new test": {head: files{"cart.js": code, "tests/fee.test.js": test}, noted: noted(1)},
		"in no test":           {head: files{"cart.js": code, "tests/fee.test.js": `fee("Oslo");`}, noted: noted(0)},
		"in an old test too": {
			base: files{"tests/map.test.js": `find("Reykjavik");`},
			head: files{"cart.js": code, "tests/fee.test.js": test}, noted: noted(0),
		},
		"documented": {
			head:  files{"cart.js": code, "tests/fee.test.js": test, "README.md": "Reykjavik costs more."},
			noted: noted(0),
		},
	})
}

func TestGainedTestsThatCatchNothingAreNamed(t *testing.T) {
	c := change{head: files{"cart.js": fee, "tests/new_test.txt": "charges * 2;\nwaits exports.fee"}}
	judge, request, _ := c.prepare(t)
	report, err := judge.Judge(t.Context(), request)
	must(t, err)
	c.expect(t, report)
	if report.Probe.Idle.String() != "waits" || !strings.HasPrefix(report.Strength(), "2 tests gained (1 caught nothing)") {
		t.Errorf("the evidence is %q, and the probe %+v", report.Strength(), report.Probe)
	}
}
