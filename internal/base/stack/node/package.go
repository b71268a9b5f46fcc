package node

import (
	"encoding/json"
	"slices"
	"strings"

	"sluice/internal/base/stack/kit"
)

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

func readPackage(content []byte) packageJSON {
	var manifest packageJSON
	_ = json.Unmarshal(content, &manifest) // npm explains a broken one better
	return manifest
}

// scripts returns those that a package manager runs for any of the words, with their hooks.
func scripts(project kit.FileReader, words []string) []kit.Script {
	isManager := func(word string) bool { return slices.Contains([]string{"npm", "yarn", "pnpm", "bun"}, word) }
	if !slices.ContainsFunc(words, isManager) {
		return nil
	}
	content, _ := project.ReadFile("package.json") // without one, there are no scripts
	manifest := readPackage(content)
	var found []kit.Script
	for _, word := range words {
		for _, name := range []string{"pre" + word, word, "post" + word} {
			if manifest.Scripts[name] != "" {
				found = append(found, kit.Script{ID: "script " + name, Text: manifest.Scripts[name]})
			}
		}
	}
	return found
}

// packageManager holds the commands of npm or one of its rivals.
type packageManager struct {
	install, test, run string
	bin                string // goes before the name of a dependency's program
}

func nodeManager(p *kit.Project, manifest packageJSON, onPath kit.OnPath) packageManager {
	const binFolder = "node_modules/.bin/"
	named := func(name, install string) packageManager {
		if !onPath(name) && onPath("corepack") {
			name = "corepack " + name
		}
		return packageManager{install: name + install, test: name + " test", run: name + " run ", bin: binFolder}
	}
	npm := packageManager{test: "npm test", run: "npm run ", bin: binFolder}
	switch {
	case p.Has("pnpm-lock.yaml"):
		return named("pnpm", " install --frozen-lockfile")
	case strings.Contains(p.Read("yarn.lock"), "\n__metadata:"):
		yarn := named("yarn", " install --immutable")
		yarn.bin = yarn.run // Plug'n'Play has no node_modules
		return yarn
	case p.Has("yarn.lock"):
		return named("yarn", " install --frozen-lockfile")
	case p.Has("bun.lock", "bun.lockb"):
		return packageManager{
			install: "bun install --frozen-lockfile", test: "bun run test", run: "bun run ", bin: binFolder,
		}
	case p.Has("package-lock.json", "npm-shrinkwrap.json"):
		npm.install = "npm ci --no-audit --no-fund"
	case len(manifest.Dependencies)+len(manifest.DevDependencies)+len(manifest.Optional)+len(manifest.Workspaces) > 0:
		npm.install = "npm install --no-package-lock --no-audit --no-fund"
	}
	return npm
}
