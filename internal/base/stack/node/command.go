package node

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"sluice/internal/base/shell"
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

// Flags that watch, stop early, pick tests by what changed, write files or replace the report.
var (
	nodeTestFlags = flagSet{
		bare:   []string{"--test", "--watch", "--test-update-snapshots", "--experimental-test-coverage"},
		valued: []string{"--test-reporter", "--test-reporter-destination", "--watch-path"},
	}
	jestFlags = flagSet{
		bare: []string{
			"--watch", "--watchAll", "--bail", "-b", "--updateSnapshot", "-u", "--onlyChanged", "-o",
			"--onlyFailures", "-f", "--lastCommit", "--coverage", "--collectCoverage", "--ci", "--json",
			"--passWithNoTests",
		},
		valued: []string{"--outputFile", "--changedSince"},
	}
	vitestFlags = flagSet{
		bare: []string{
			"--watch", "-w", "--run", "--ui", "--update", "-u", "--changed", "--coverage", "--passWithNoTests",
		},
		valued: []string{"--bail", "--reporter", "--outputFile"},
	}

	runsScript  = kit.Pattern(`^(?:npm run|pnpm run|yarn run|bun run|pnpm|yarn) ([\w:-]+)$`)
	linter      = kit.Pattern(launchers + `(?:\w*lint\b|prettier\b|biome\b|standard\b|xo\b)`)
	staticCheck = kit.Pattern(launchers +
		`(?:\w*lint|prettier|biome|tsc|tsd|typecheck|check:(?:type|lint|format))[\w:-]*(?: |$)`)
	jestScript = kit.Pattern(`(?:^|/)jest(?:\.js)?$`)
)

// launchers matches what may stand before a tool's name.
const launchers = `^(?:(?:npm|pnpm|yarn|bun|npx|run) )*`

// binOnPath finds a package's programs as its scripts do.
const binOnPath = `PATH="$PWD/node_modules/.bin:$PATH"`

// nodeCommand rewrites the test script so that it writes a report, if it ends in a known runner, or
// in linters after one.
func nodeCommand(manifest packageJSON, manager packageManager) (suite kit.Suite, understood bool) {
	script, _ := manifest.testScript()
	hooks := []string{"pretest"}
	if alias := kit.Captures(runsScript(), script); alias != nil && manifest.Scripts[alias[0]] != "" {
		script, hooks = manifest.Scripts[alias[0]], append(hooks, "pre"+alias[0])
	}
	commands := shell.Chain(script)
	if commands == nil {
		return kit.Suite{}, false
	}
	last := len(commands) - 1
	for last > 0 && staticCheck().MatchString(strings.Join(commands[last], " ")) {
		last--
	}
	suite, understood = runnerCommand(commands[last], manifest, manager)
	if !understood {
		return kit.Suite{}, false
	}

	// Earlier steps may build what the tests need. A linter would only keep them from running.
	var steps []string
	for _, hook := range hooks {
		if body := manifest.Scripts[hook]; body != "" && (!linter().MatchString(body) || strings.Contains(body, "&&")) {
			steps = append(steps, manager.run+hook)
		}
	}
	for _, words := range commands[:last] {
		step := strings.Join(words, " ")
		if _, isRunner := runnerCommand(words, manifest, manager); isRunner || strings.Contains(step, " test") {
			return kit.Suite{}, false // one report cannot hold two runs
		}
		if linter().MatchString(step) {
			continue
		}
		if !runsScript().MatchString(step) && !slices.Contains(steps, binOnPath) {
			steps = append(steps, binOnPath)
		}
		steps = append(steps, step)
	}
	suite.Run = strings.Join(append(steps, suite.Run), " && ")
	return suite, true
}

func runnerCommand(words []string, manifest packageJSON, manager packageManager) (suite kit.Suite, understood bool) {
	var command []string
	for ; len(words) > 0; words = words[1:] {
		if assignment().MatchString(words[0]) {
			command = append(command, words[0])
		} else if !slices.Contains([]string{"cross-env", "env", "npx", "c8", "nyc"}, words[0]) {
			break
		}
	}
	if len(words) == 0 {
		return kit.Suite{}, false
	}
	name, args := words[0], words[1:]
	if manifest.dependsOn(name) && name != "node" {
		command = append(command, manager.bin+name)
	} else {
		command = append(command, name)
	}

	switch {
	case (name == "node" || name == "tsx") && slices.Contains(args, "--test"):
		// Node ignores flags after the first path. It prints why a file did not load only in spec.
		command = append(command, "--test --test-reporter=spec --test-reporter-destination=stdout",
			"--test-reporter=junit --test-reporter-destination={report}")
		args = nodeTestFlags.removeFrom(args)
		command = append(command, args...)
		suite.Report = testreport.JUnit
		suite.Paths = []string{"**/{test,test-*,*-test,*_test}.{js,cjs,mjs,ts,cts,mts}", "**/*.snapshot"}
		suite.Paths = append(suite.Paths, testGlobs(args)...)
	case name == "jest", name == "node" && slices.ContainsFunc(args, jestScript().MatchString):
		command = append(command, jestFlags.removeFrom(args)...)
		command = append(command, "--ci --bail=0 --passWithNoTests --json --outputFile={report}")
		suite.Report = JestJSON
	case name == "vitest":
		if len(args) > 0 && slices.Contains([]string{"run", "watch", "dev"}, args[0]) {
			args = args[1:]
		}
		command = slices.Concat([]string{"CI=true"}, command, []string{"run"}, vitestFlags.removeFrom(args))
		command = append(command, "--bail=0 --passWithNoTests",
			"--reporter=default --reporter=junit --outputFile.junit={report}")
		suite.Report = testreport.JUnit
	default:
		return kit.Suite{}, false
	}
	suite.Run = strings.Join(command, " ")
	return suite, true
}

// testGlobs returns the globs among the arguments of `node --test` that the usual paths miss.
func testGlobs(args []string) []string {
	var globs []string
	for _, arg := range args {
		glob := path.Clean(strings.Trim(arg, `'"`))
		isGlob := strings.Contains(glob, "*") && !strings.HasPrefix(glob, "-") && doublestar.ValidatePattern(glob)
		if isGlob && !mayBeScriptTest(glob) {
			globs = append(globs, glob)
		}
	}
	return globs
}
