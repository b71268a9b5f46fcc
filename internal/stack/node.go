package stack

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
)

const scriptSuffix = "{js,jsx,cjs,mjs,ts,tsx,cts,mts}"

var (
	scriptExtensions = []string{".js", ".jsx", ".cjs", ".mjs", ".ts", ".tsx", ".cts", ".mts"}

	scriptTestName = pattern(`[._-](?:test|spec)\.\w+$`)
	// scriptTest and scriptSuite capture only titles that reach the report as they are written.
	scriptTest  = pattern(`(?m)(?:^|[^\w.'"` + "`" + `])(?:test|it)(?:\.(?:only|skip|todo|concurrent|serial))*` + literalTitle)
	scriptSuite = pattern(`\b(?:describe|suite)(?:\.\w+)*` + literalTitle)
)

const literalTitle = `\(\s*(?:'([^'\\\n]+)'|"([^"\\\n]+)"|` + "`([^`$\\\\\\n]+)`" + `)\s*[,)]`

type packageJSON struct {
	Scripts         map[string]string `json:"scripts"`
	Dependencies    map[string]string `json:"dependencies"`
	DevDependencies map[string]string `json:"devDependencies"`
	Optional        map[string]string `json:"optionalDependencies"`
	Workspaces      json.RawMessage   `json:"workspaces"`
}

func (p packageJSON) dependsOn(name string) bool {
	_, always := p.Dependencies[name]
	_, dev := p.DevDependencies[name]
	return always || dev
}

// testScript returns the project's own test script, or else the plain command of its runner.
func (p packageJSON) testScript() (script string, declared bool) {
	if script := p.Scripts["test"]; script != "" && !strings.Contains(script, "no test specified") {
		return script, true
	}
	for _, runner := range []string{"vitest", "jest"} {
		if p.dependsOn(runner) {
			return runner, true
		}
	}
	return "node --test", false
}

func node(t *tree, onPath func(string) bool) *candidate {
	if !t.has("package.json") {
		return nil
	}
	var manifest packageJSON
	_ = json.Unmarshal([]byte(t.read("package.json")), &manifest) // npm explains a broken one better
	_, declared := manifest.testScript()
	return &candidate{
		Stack:      nodeSuite(t, manifest, onPath),
		sources:    t.count(scriptExtensions...),
		incidental: !declared && !slices.ContainsFunc(t.own, func(file string) bool { return usesNodeTest(t, file) }),
	}
}

func nodeSuite(t *tree, manifest packageJSON, onPath func(string) bool) Stack {
	manager := nodeManager(t, manifest, onPath)
	suite, understood := nodeCommand(manifest, manager)
	if !understood {
		// CI turns off watching and the writing of snapshots in most runners.
		suite = Stack{Run: "CI=true " + manager.test}
	}
	suite.Name, suite.Setup = "node", manager.install
	suite.Paths = append([]string{
		"**/*.{test,spec}." + scriptSuffix,
		"**/{test,tests,__tests__,__snapshots__,__mocks__,__fixtures__}/**",
	}, suite.Paths...)
	return suite
}

// packageManager holds the commands of npm or one of its rivals.
type packageManager struct {
	install, test, run string
	bin                string // goes before the name of a dependency's program
}

func nodeManager(t *tree, manifest packageJSON, onPath func(string) bool) packageManager {
	const binFolder = "node_modules/.bin/"
	named := func(name, install string) packageManager {
		if !onPath(name) && onPath("corepack") {
			name = "corepack " + name
		}
		return packageManager{install: name + install, test: name + " test", run: name + " run ", bin: binFolder}
	}
	npm := packageManager{test: "npm test", run: "npm run ", bin: binFolder}
	switch {
	case t.has("pnpm-lock.yaml"):
		return named("pnpm", " install --frozen-lockfile")
	case strings.Contains(t.read("yarn.lock"), "\n__metadata:"):
		yarn := named("yarn", " install --immutable")
		yarn.bin = yarn.run // Plug'n'Play has no node_modules
		return yarn
	case t.has("yarn.lock"):
		return named("yarn", " install --frozen-lockfile")
	case t.has("bun.lock", "bun.lockb"):
		return packageManager{install: "bun install --frozen-lockfile", test: "bun run test", run: "bun run ", bin: binFolder}
	case t.has("package-lock.json", "npm-shrinkwrap.json"):
		npm.install = "npm ci --no-audit --no-fund"
	case len(manifest.Dependencies)+len(manifest.DevDependencies)+len(manifest.Optional)+len(manifest.Workspaces) > 0:
		npm.install = "npm install --no-package-lock --no-audit --no-fund"
	}
	return npm
}

func mayBeScriptTest(file string) bool {
	return slices.Contains(scriptExtensions, path.Ext(file)) &&
		(scriptTestName().MatchString(file) || under(file, "test", "tests", "__tests__"))
}

func usesNodeTest(t *tree, file string) bool {
	return mayBeScriptTest(file) && strings.Contains(t.read(file), "node:test")
}

func scriptMissed(t *tree, file string, ran *executed) bool {
	if !mayBeScriptTest(file) {
		return false
	}
	content := withoutComments(t.read(file))
	titles := captures(scriptTest(), content)
	if titles == nil {
		return false
	}
	// A file with no test's name may lend its tests to others, under whose path they then appear.
	appears := ran.hasTitle
	if scriptTestName().MatchString(file) {
		appears = ran.hasUnplacedTitle
	} else if strings.Contains(content, "export") {
		return false
	}
	return !slices.ContainsFunc(append(titles, captures(scriptSuite(), content)...), appears)
}
