package gate

import (
	"testing"

	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
)

func TestSomeTestIsGained(t *testing.T) {
	noGain := fails("gained: no test passes with the change and fails without it")
	untested := files{"code": "add sub"}
	hollow := files{"code": "add sub", "tests/new_test.txt": "subtracts add"}
	extended := files{"code": "add sub", "tests/old_test.txt": "adds add sub"}
	only := func(what string) func(*proof.Report) bool {
		return func(r *proof.Report) bool { return r.OnlyChanges == what }
	}
	testRule(t, someTestIsGained, map[string]change{
		"a new test":          {head: feature, noted: gained("subtracts")},
		"no test":             {head: untested, want: noGain},
		"a hollow test":       {head: hollow, want: noGain},
		"skipping itself":     {base: files{"code": "add no-sub"}, head: feature, want: noGain},
		"more in an old test": {head: extended, noted: gained("adds")},
		"waived":              {head: untested, request: waiving("gained"), noted: gained()},
		"a refactor":          {head: untested, request: Request{Type: spec.Refactor}},
		"only documents":      {head: files{"README.md": "Hello"}},
		"an old test mends":   {base: files{"code": "sub"}, head: untested, noted: gained("adds")},
		"a flake mends":       {base: files{"code": "add racy"}, head: untested, want: noGain},
		"only a comment":      {base: files{"cart.js": fee}, head: files{"cart.js": "// Doubles.\n" + fee}, noted: only("comments or formatting")},
		"only tests":          {head: files{"tests/new_test.txt": "sums add"}, noted: only("tests")},
		"only tests, for a declared feature": {
			head: files{"tests/new_test.txt": "sums add"}, request: Request{MinColor: risk.Yellow}, want: noGain,
		},
		"more in an old test that does not build": {
			head:  files{"cart.js": fee, "tests/old_test.txt": "adds add @exports.fee * 2;"},
			noted: gained("adds"),
		},
		"an idle call in an old test that does not build": {
			head: files{"cart.js": fee, "tests/old_test.txt": "adds add @exports.fee"},
			want: noGain,
		},
		"outside the selection": {
			settings: withFocus,
			base:     files{"code": "sub"},
			head:     files{"code": "add sub", "tests/new_test.txt": "subtracts sub"},
			noted:    gained("adds"),
		},

		"exit code": {
			settings: exitCode, head: feature, noted: gained("the test command with tests/new_test.txt"),
		},
		"exit code, hollow": {settings: exitCode, head: hollow, want: noGain},
	})
}

func TestTestChangeAddsOnlyTests(t *testing.T) {
	typed := Request{Type: spec.Test}
	added := files{"tests/new_test.txt": "sums add"}
	testRule(t, testChangeAddsOnlyTests, map[string]change{
		"a new test":   {request: typed, head: added, noted: gained("sums")},
		"source too":   {request: typed, head: feature, want: fails("gained: a change of type test touches source")},
		"nothing new":  {request: typed, head: files{"README.md": "Hello"}, want: fails("gained: no new test passes")},
		"another type": {head: feature, noted: gained()},
		"exit code": {
			settings: exitCode, request: typed, head: added, noted: gained("the test command with tests/new_test.txt"),
		},
	})
}
