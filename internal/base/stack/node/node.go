// Package node describes the runners of JavaScript and TypeScript: Node's own, Jest and Vitest.
package node

import (
	"slices"

	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

// JestJSON is the format of `jest --json`.
const JestJSON testreport.Format = "jest-json"

// Stack is Node's.
var Stack = kit.Stack{
	Name: "node", Title: "Node", Sources: scriptExtensions,
	Detect: detect,
	Missed: missed,

	Report:       &testreport.Reader{Format: JestJSON, FileName: "report.json", Read: readJestJSON},
	NotInstalled: []string{"Missing script:", "could not determine executable to run"},
	Failures:     failures,
	Narrow:       narrow,

	TestScripts: []string{".js", ".mjs", ".cjs", ".ts"},

	Manifests: kit.Patterns{Names: []string{
		"package.json", "package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml",
		"pnpm-workspace.yaml", "bun.lock", "bun.lockb", "deno.json", "deno.jsonc", "deno.lock", ".npmrc", ".yarnrc",
		".yarnrc.yml", ".pnpmfile.cjs",
	}},
	Vendored: []string{"**/node_modules"},
	Settings: kit.Patterns{Names: []string{
		"jest.config.*", "jest.setup.*", "vitest.config.*", "vitest.workspace.*", "vitest.setup.*", "vite.config.*",
		".mocharc*", "playwright.config.*", "cucumber.{js,cjs,mjs,json,yml,yaml}", "babel.config.*", ".babelrc*",
		"tsconfig*.json", "node.config.json", "eslint.config.*", ".eslintrc*", ".eslintignore", "biome.json",
		"biome.jsonc",
	}},
	RootFiles: []string{"package.json"},
	PackageFile: &kit.PackageFile{Name: "package.json", Descriptive: []string{
		"description", "keywords", "homepage", "bugs", "repository", "author", "contributors", "maintainers", "funding",
	}},
	Scripts: scripts,

	Folders: kit.Folders{
		Junk:      []string{"node_modules"},
		Installed: []string{"node_modules"},
		Volatile:  []string{".vite", ".vite-temp", ".vitest"},
	},
	Stores:    stores,
	Toolchain: []string{"~/.npmrc", "{$VOLTA_HOME,~/.volta}/tools/user/platform.json"},
	Programs: kit.Programs{
		Downloaders: []string{"npm", "yarn", "corepack", "bun"},
		Checkers: []string{
			"jest", "vitest", "mocha", "tsc", "vue-tsc", "eslint", "biome", "stylelint", "svelte-check",
		},
		Launchers: []string{
			"npm", "npx", "pnpm", "yarn", "bun", "bunx", "deno", "node", "tsx", "turbo", "nx", "playwright", "prettier",
		},
		NeedArguments: []string{"npm", "node"},
		TakePath:      []string{"node"},
	},
}

const scriptSuffix = "{js,jsx,cjs,mjs,ts,tsx,cts,mts}"

var scriptExtensions = []string{".js", ".jsx", ".cjs", ".mjs", ".ts", ".tsx", ".cts", ".mts"}

func detect(p *kit.Project, onPath kit.OnPath) (kit.Suite, kit.Confidence) {
	manifest := readPackage([]byte(p.Read("package.json")))
	_, declared := manifest.testScript()
	hasTests := declared || slices.ContainsFunc(p.Own, func(file string) bool { return usesNodeTest(p, file) })
	return nodeSuite(p, manifest, onPath), kit.ConfidenceOf(p.Has("package.json"), hasTests)
}

func nodeSuite(p *kit.Project, manifest packageJSON, onPath kit.OnPath) kit.Suite {
	manager := nodeManager(p, manifest, onPath)
	suite, understood := nodeCommand(manifest, manager)
	if !understood {
		// CI turns off watching and the writing of snapshots in most runners.
		suite = kit.Suite{Run: "CI=true " + manager.test}
	}
	suite.Setup = manager.install
	suite.Paths = append([]string{
		"**/*.{test,spec}." + scriptSuffix,
		"**/{test,tests,__tests__,__snapshots__,__mocks__,__fixtures__}/**",
	}, suite.Paths...)
	return suite
}
