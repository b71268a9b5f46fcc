package rust

import (
	"slices"
	"strings"

	"sluice/internal/base/shell"
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

var (
	testFlags = kit.Flags{
		Bare: "--offline --locked --frozen --release -r --workspace --all --no-fail-fast --all-features " +
			"--no-default-features --lib --bins --tests --examples --benches --all-targets --doc -q --quiet -v",
		Valued: "-p --package --exclude -F --features --test --bin --example --bench --target --target-dir " +
			"--manifest-path --profile -j --jobs --color --config",
	}
	targetFlags = strings.Fields("--lib --bin --bins --test --tests --example --examples --bench --benches " +
		"--all-targets --doc")

	integrationTest = kit.Pattern(`(?:^|/)tests/([\w-]+)(?:/main)?\.rs$`)
)

func narrow(call []shell.Word, wanted kit.Wanted) []shell.Word {
	program, args := kit.CutAfter(call, "cargo")
	if len(args) > 0 && strings.HasPrefix(args[0].Value, "+") { // a toolchain
		program, args = append(program, args[0]), args[1:]
	}
	if len(args) == 0 || args[0].Value != "test" {
		return nil
	}
	own, forHarness, _ := kit.CutAt(args[1:], "--")
	parsed, understood := testFlags.Parse(own)
	targets := targetsOf(wanted)
	if !understood || targets == nil || len(wanted.Tests) == 0 && kit.HasFlag(own, targetFlags...) {
		return nil
	}
	words := slices.Concat(program, args[:1], parsed.Without(targetFlags...), shell.Words(targets...))
	names := wanted.Names(func(test testreport.Case) string { return test.Name })
	if names == nil || targets[0] == "--doc" {
		words = append(words, parsed.Operands...)
	} else {
		if !kit.HasFlag(forHarness, "--exact") {
			names = slices.Insert(names, 0, "--exact")
		}
		forHarness = slices.Concat(forHarness, shell.Words(names...))
	}
	if len(forHarness) == 0 {
		return words
	}
	return slices.Concat(words, shell.Words("--"), forHarness)
}

// targetsOf returns the flags that build only the programs which hold the tests.
func targetsOf(wanted kit.Wanted) []string {
	var places, flags []string
	for _, test := range wanted.Tests {
		if places = append(places, test.Group); test.Whole {
			places[len(places)-1] = test.Name
		}
	}
	if places == nil {
		places = wanted.ChangedTests(integrationTest().MatchString)
	}
	for _, place := range places {
		switch name := kit.Captures(integrationTest(), place); {
		case name != nil:
			flags = append(flags, "--test="+name[0])
		case strings.HasSuffix(place, "lib.rs)"):
			flags = append(flags, "--lib")
		case strings.HasSuffix(place, "(src/main.rs)"), strings.Contains(place, "(src/bin/"):
			flags = append(flags, "--bins")
		case strings.HasSuffix(place, " (doc)"):
			flags = append(flags, "--doc")
		default:
			return nil
		}
	}
	// Cargo runs doc-tests alone or with everything.
	if flags = kit.Distinct(flags); len(flags) > 1 && slices.Contains(flags, "--doc") {
		return nil
	}
	return flags
}
