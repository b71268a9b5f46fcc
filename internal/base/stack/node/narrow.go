package node

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/shell"
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

// runner is how one of them is told what to run.
type runner struct {
	programs []string
	flags    kit.Flags
	// filters are the flags that pick tests by a pattern of their names.
	filters []string
	// byPath is the flag without which it would take a file's path for a pattern.
	byPath []string
}

var (
	nodeRunner = runner{
		programs: []string{"node", "tsx"},
		flags: kit.Flags{
			Bare: "--test --test-only --test-force-exit --no-warnings --enable-source-maps " +
				"--experimental-strip-types " +
				"--experimental-transform-types --experimental-test-coverage --experimental-test-module-mocks",
			Valued: "--test-reporter --test-reporter-destination --test-name-pattern --test-skip-pattern " +
				"--test-concurrency --test-timeout --import --require -r --loader --env-file --conditions",
		},
		filters: []string{"--test-name-pattern"},
	}
	jestRunner = runner{
		programs: []string{"jest", "jest.js"},
		flags: kit.Flags{
			Bare: "--ci --json --passWithNoTests --runInBand -i --silent --verbose --coverage --forceExit " +
				"--runTestsByPath",
			Valued: "--outputFile -c --config -t --testNamePattern -w --maxWorkers --env --testTimeout --reporters",
		},
		filters: []string{"--testNamePattern", "-t"},
		byPath:  []string{"--runTestsByPath"},
	}
	vitestRunner = runner{
		programs: []string{"vitest", "vitest.mjs"},
		flags: kit.Flags{
			Bare:   "--run --passWithNoTests --coverage --globals",
			Valued: "--reporter --outputFile -c --config -t --testNamePattern --bail --project --environment --pool",
		},
		filters: []string{"--testNamePattern", "-t"},
	}
	mochaRunner = runner{
		programs: []string{"mocha", "_mocha", "mocha.js"},
		flags: kit.Flags{
			Bare: "--recursive --exit --bail -b --check-leaks --forbid-only --parallel -p",
			Valued: "-R --reporter -O --reporter-option --reporter-options -r --require -t --timeout -u --ui " +
				"-g --grep -f --fgrep --config --extension --import --file",
		},
		filters: []string{"--grep", "-g", "--fgrep", "-f"},
	}
)

func narrow(call []shell.Word, wanted kit.Wanted) []shell.Word {
	if wanted.Elsewhere {
		return nil
	}
	if words := narrowRunner(call, wanted); words != nil {
		return words
	}
	return narrowScript(call, wanted)
}

func narrowRunner(call []shell.Word, wanted kit.Wanted) []shell.Word {
	for _, r := range []*runner{&jestRunner, &vitestRunner, &mochaRunner, &nodeRunner} {
		program, args := kit.CutAfter(call, r.programs...)
		if program == nil || r == &nodeRunner && !kit.HasFlag(args, "--test") {
			continue
		}
		if r == &vitestRunner && len(args) > 0 && args[0].Value == "run" {
			program, args = append(program, args[0]), args[1:]
		}
		parsed, understood := r.flags.Parse(args)
		files := filesOf(wanted, parsed.Operands)
		if !understood || files == nil {
			return nil
		}
		// With only an exit code, a file that the runner leaves out would seem to pass.
		if len(wanted.Tests) == 0 {
			program = append(program, parsed.Without("--passWithNoTests", "--runTestsByPath")...)
		} else {
			program = append(program, parsed.Without("--runTestsByPath")...)
		}
		if pattern := r.pattern(wanted); pattern != "" && !kit.HasFlag(args, r.filters...) {
			program = append(program, shell.Words(r.filters[0]+"="+pattern)...)
		}
		return slices.Concat(program, shell.Words(r.byPath...), kit.AsOperands(files))
	}
	return nil
}

// pattern matches the wanted tests by name, or is empty.
func (r *runner) pattern(wanted kit.Wanted) string {
	names := wanted.Names(func(test testreport.Case) string {
		// Node starts no subtest whose parent it left out. The others match the end of a test's full name.
		if r == &nodeRunner {
			outermost, _, _ := strings.Cut(test.Group, " > ")
			return cmp.Or(outermost, test.Name)
		}
		titles := strings.Split(test.Name, " > ")
		return titles[len(titles)-1]
	})
	if names == nil {
		return ""
	}
	return kit.AnyOf(names) + `\s*$`
}

func filesOf(wanted kit.Wanted, operands []shell.Word) []string {
	isRun := func(file string) bool {
		// Beside the files that a command names, only their own names tell tests from helpers.
		isNamed := slices.ContainsFunc(operands, func(operand shell.Word) bool { return path.Ext(operand.Value) != "" })
		return slices.Contains(scriptExtensions, path.Ext(file)) && kit.Covers(operands, file) &&
			(kit.HasTestName(file) || len(wanted.Tests) > 0 && (isNamed || mayBeScriptTest(file)))
	}
	if len(wanted.Tests) == 0 {
		return wanted.ChangedTests(isRun)
	}
	var files []string
	for _, test := range wanted.Tests {
		if test.File != "" {
			files = append(files, test.File)
			continue
		}
		changed := slices.DeleteFunc(slices.Clone(wanted.TestFiles), func(file string) bool {
			return !isRun(file) || !wanted.Files.Exists(file)
		})
		if len(changed) == 0 {
			return nil
		}
		files = kit.Distinct(append(files, changed...))
	}
	return kit.Distinct(files)
}

// narrowScript puts a package's script in the place of the call that runs it, since more arguments would not
// take back the files that the script names.
func narrowScript(call []shell.Word, wanted kit.Wanted) []shell.Word {
	program, args := kit.CutAfter(call, "npm", "pnpm", "yarn")
	args = slices.DeleteFunc(slices.Clone(args), func(word shell.Word) bool { return word.Value == "--silent" })
	if len(args) > 1 && args[0].Value == "run" {
		args = args[1:]
	}
	// Yarn's Plug'n'Play has no folder of programs, and before -- the flags are npm's own.
	if len(args) == 0 || wanted.Files.Exists(".pnp.cjs") ||
		program[len(program)-1].Value == "npm" && len(args) > 1 && args[1].Value != "--" {
		return nil
	}
	name, args := args[0].Value, args[1:]
	if len(args) > 0 && args[0].Value == "--" {
		args = args[1:]
	}
	content, _ := wanted.Files.ReadFile("package.json") // without one, there are no scripts
	scripts := readPackage(content).Scripts
	script := scripts[name]
	for _, word := range args {
		script += " " + word.Text
	}
	var narrowed []shell.Word
	script, count := shell.RewriteCalls(script, func(call []shell.Word) []shell.Word {
		wanted.Elsewhere = wanted.Elsewhere || call[0].Value == "cd"
		words := narrowRunner(call, wanted)
		if words == nil {
			return nil
		}
		// Passed as arguments, the words need no second layer of quotes.
		narrowed = words
		return []shell.Word{{Text: `"$@"`}}
	})
	if scripts[name] == "" || count != 1 || wanted.Elsewhere || strings.Contains(script, "npm_") {
		return nil
	}
	if before := scripts["pre"+name]; before != "" {
		script = "(" + before + ") && (" + script + ")"
	}
	launchers := slices.DeleteFunc(slices.Clone(program[:len(program)-1]), func(word shell.Word) bool {
		return word.Value == "corepack"
	})
	withPrograms := []shell.Word{{Text: "env"}, {Text: binOnPath}}
	return slices.Concat(launchers, withPrograms, shell.Words("sh", "-c", script, "sh"), narrowed)
}
