package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/shell"
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

var (
	pytestFlags = kit.Flags{
		Bare: "-q -qq -v -vv -x -s -l -ra -rA --quiet --verbose --exitfirst --continue-on-collection-errors " +
			"--doctest-modules --strict-markers --strict-config --disable-warnings --no-header --no-cov",
		Valued: "-k -m -p -c -o -n -W -r --junitxml --junit-xml --maxfail --tb --rootdir --ignore --ignore-glob " +
			"--deselect --import-mode --timeout --durations --cov --cov-report --basetemp --color --dist",
	}
	unittestFlags = kit.Flags{
		Bare:   "-v -q -b -f -c --verbose --quiet --buffer --failfast --catch --locals",
		Valued: "-k -s -t -p --start-directory --top-level-directory --pattern",
	}
	discoveryFlags = strings.Fields("-s -t -p --start-directory --top-level-directory --pattern")
)

func narrow(call []shell.Word, wanted kit.Wanted) []shell.Word {
	if wanted.Elsewhere {
		return nil
	}
	// An empty one only makes a package of the tests' folder.
	wanted.TestFiles = slices.DeleteFunc(slices.Clone(wanted.TestFiles), func(file string) bool {
		return path.Base(file) == "__init__.py" && kit.SourceLine(wanted.Files, file, 1) == ""
	})
	if program, args := kit.CutAfter(call, "pytest", "py.test"); program != nil {
		return narrowPytest(program, args, wanted)
	}
	if program, args := kit.CutAfter(call, "unittest"); len(program) > 2 && len(wanted.Tests) == 0 {
		return narrowUnittest(program, args, wanted)
	}
	return nil
}

func narrowPytest(program, args []shell.Word, wanted kit.Wanted) []shell.Word {
	parsed, understood := pytestFlags.Parse(args)
	if !understood || kit.HasFlag(args, "--pyargs") {
		return nil
	}
	picked := wanted.Names(func(test testreport.Case) string {
		file, classes := placeOf(test, wanted)
		function, _, _ := strings.Cut(test.Name, "[") // the report escapes parameters, so all of them run
		if file == "" {
			return ""
		}
		return strings.Join(slices.Concat([]string{file}, classes, []string{function}), "::")
	})
	if picked == nil {
		picked = pytestFiles(parsed, wanted)
	}
	if picked == nil {
		return nil
	}
	// The paths go first, or a last flag such as --cov would take one for its value.
	return slices.Concat(program, kit.AsOperands(picked), parsed.Without())
}

func pytestFiles(parsed kit.Arguments, wanted kit.Wanted) []string {
	if len(wanted.Tests) == 0 {
		// pytest runs a file that it is given even if it was told to ignore it.
		_, ignores := parsed.Value("--ignore", "--ignore-glob")
		return wanted.ChangedTests(func(file string) bool {
			return !ignores && isPytestFile(file) && kit.Covers(parsed.Operands, file)
		})
	}
	var files []string
	for _, test := range wanted.Tests {
		file, _ := placeOf(test, wanted)
		if file == "" {
			return nil
		}
		files = append(files, file)
	}
	return kit.Distinct(files)
}

// placeOf finds where a dotted name such as tests.test_cart.TestTotal turns from a file's path to its classes.
func placeOf(test testreport.Case, wanted kit.Wanted) (file string, classes []string) {
	parts := strings.Split(cmp.Or(test.Group, test.Name), ".")
	for n := len(parts); n > 0; n-- {
		file = strings.Join(parts[:n], "/") + ".py"
		if wanted.Files.Exists(file) {
			return file, parts[n:]
		}
		// Reports name a module from pytest's root folder, which may lie below the project's.
		for _, changed := range wanted.TestFiles {
			if strings.HasSuffix(changed, "/"+file) {
				return changed, parts[n:]
			}
		}
	}
	return "", nil
}

func narrowUnittest(program, args []shell.Word, wanted kit.Wanted) []shell.Word {
	parsed, understood := unittestFlags.Parse(args)
	discovers := len(parsed.Operands) == 0 || parsed.Operands[0].Value == "discover"
	if !understood || !discovers || len(parsed.Operands) > 2 {
		return nil
	}
	start, _ := parsed.Value("-s", "--start-directory")
	if len(parsed.Operands) == 2 {
		start = parsed.Operands[1].Value
	}
	top, _ := parsed.Value("-t", "--top-level-directory")
	pattern, _ := parsed.Value("-p", "--pattern")
	start, top = path.Clean(start), path.Clean(cmp.Or(top, start))
	var modules, filters []string
	for _, file := range wanted.ChangedTests(func(file string) bool {
		matches, _ := path.Match(cmp.Or(pattern, "test*.py"), path.Base(file)) // a broken glob matches nothing
		// Discovery looks only into packages.
		isFound := path.Dir(file) == start || wanted.Files.Exists(path.Join(path.Dir(file), "__init__.py"))
		return matches && isFound && kit.Covers(shell.Words(start), file)
	}) {
		module := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(file, top+"/"), ".py"), "/", ".")
		modules, filters = append(modules, module), append(filters, "-k", module+".*")
	}
	switch {
	case modules == nil:
		return nil
	case top == ".":
		return slices.Concat(program, parsed.Without(discoveryFlags...), shell.Words(modules...))
	case kit.HasFlag(args, "-k"):
		return nil
	}
	// Only discovery puts another folder on the path of imports.
	return slices.Concat(program, args, shell.Words(filters...))
}
