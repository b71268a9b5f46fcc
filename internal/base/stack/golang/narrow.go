package golang

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/base/shell"
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

var testFlags = kit.Flags{
	Bare: "-json -v -race -short -cover -failfast -trimpath -fullpath -benchmem -msan -asan -a -x",
	Valued: "-run -skip -count -timeout -tags -p -parallel -cpu -shuffle -vet -mod -modfile -ldflags -gcflags " +
		"-coverprofile -coverpkg -covermode -exec -bench -benchtime -C",
}

func narrow(call []shell.Word, wanted kit.Wanted) []shell.Word {
	program, args := cutGoTest(call)
	parsed, understood := testFlags.Parse(args)
	if program == nil || !understood || kit.HasFlag(args, "-args", "-c") {
		return nil
	}
	wanted.Elsewhere = wanted.Elsewhere || kit.HasFlag(args, "-C")
	packages := packagesOf(wanted, parsed.Operands)
	if packages == nil {
		return nil
	}
	names := wanted.Names(func(test testreport.Case) string {
		name, _, _ := strings.Cut(test.Name, "/")
		return name
	})
	flags := parsed.Without("-vet")
	// The tests passed the old filter, so the new one may replace it, unless that also picks among subtests.
	filter, given := parsed.Value("-run")
	if names != nil && (!given || filter != "" && !strings.Contains(filter, "/")) {
		flags = append(parsed.Without("-vet", "-run"), shell.Words("-run", "^"+kit.AnyOf(names)+"$")...)
	}
	// A fault need not pass vet.
	return slices.Concat(program, flags, shell.Words("-vet=off"), shell.Words(packages...))
}

// cutGoTest cuts a call before the arguments that go test gets.
func cutGoTest(call []shell.Word) (program, args []shell.Word) {
	if program, args = kit.CutAfter(call, "go"); len(args) > 0 && args[0].Value == "test" {
		return append(program, args[0]), args[1:]
	}
	program, args = kit.CutAfter(call, "gotestsum")
	own, args, found := kit.CutAt(args, "--")
	if !found || kit.HasFlag(own, "--raw-command", "--packages") {
		return nil, nil
	}
	return slices.Concat(program, own, shell.Words("--")), args
}

func packagesOf(wanted kit.Wanted, operands []shell.Word) []string {
	var packages []string
	for _, test := range wanted.Tests {
		name := test.Group
		if test.Whole {
			name = test.Name
		}
		if name == "" || name == "command-line-arguments" || strings.HasPrefix(name, "-") {
			return nil
		}
		packages = append(packages, name)
	}
	if packages != nil {
		return kit.Distinct(packages)
	}
	isRun := func(file string) bool { return strings.HasSuffix(file, "_test.go") && runs(operands, path.Dir(file)) }
	for _, file := range wanted.ChangedTests(isRun) {
		packages = append(packages, strings.TrimSuffix("./"+path.Dir(file), "/."))
	}
	return kit.Distinct(packages)
}

// runs reports whether the patterns of a command take in the package of a folder.
func runs(patterns []shell.Word, dir string) bool {
	return len(patterns) == 0 && dir == "." || slices.ContainsFunc(patterns, func(pattern shell.Word) bool {
		named, isTree := strings.CutSuffix(pattern.Value, "/...")
		return named != "" && (path.Clean(named) == dir || isTree && kit.Covers(shell.Words(named), dir))
	})
}
