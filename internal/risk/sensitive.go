package risk

import (
	"path"
	"slices"

	"sluice/internal/config"
	"sluice/internal/document"
)

var manifests = []string{
	"go.mod", "go.sum", "go.work", "go.work.sum",
	"package.json", "package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "pnpm-workspace.yaml",
	"bun.lock", "bun.lockb", "deno.json", "deno.jsonc", "deno.lock", ".npmrc", ".yarnrc", ".yarnrc.yml", ".pnpmfile.cjs",
	"pyproject.toml", "setup.py", "setup.cfg", "requirements*.txt", "constraints*.txt", "Pipfile", "Pipfile.lock",
	"poetry.lock", "uv.lock", "uv.toml", "pdm.lock", "environment.yml",
	"Cargo.toml", "Cargo.lock", "pom.xml", "*.gradle", "*.gradle.kts", "gradle.properties", "gradle.lockfile", "*.versions.toml",
	"Gemfile", "Gemfile.lock", "*.gemspec", "composer.json", "composer.lock", "*.csproj", "mix.exs", "mix.lock",
}

var runnerSettings = []string{
	"jest.config.*", "jest.setup.*", "vitest.config.*", "vitest.workspace.*", "vitest.setup.*", "vite.config.*", ".mocharc*",
	"playwright.config.*", "cucumber.{js,cjs,mjs,json,yml,yaml}", "babel.config.*", ".babelrc*", "tsconfig*.json", "node.config.json",
	"eslint.config.*", ".eslintrc*", ".eslintignore", "biome.json", "biome.jsonc",
	"conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini", "noxfile.py", "behave.ini", "sitecustomize.py", "usercustomize.py",
	"pytest.py", "*.pth", "ruff.toml", ".ruff.toml", "mypy.ini", ".flake8", ".coveragerc",
	".golangci.*", "build.rs", "rust-toolchain*", "clippy.toml", ".rspec", "phpunit.xml*", "junit-platform.properties",
	"Makefile", "GNUmakefile", "*.mk", "justfile", "Taskfile.y*ml", "mvnw", "mvnw.cmd", "gradlew", "gradlew.bat",
	".gitattributes", ".gitmodules", ".lfsconfig", ".envrc",
}

const (
	whySteersRunner = "it steers the tests or checks"
	whyRunByGate    = "a gate command runs it"
)

var sensitiveKinds = []struct {
	why            string
	names, folders []string
}{
	{"a manifest or lock file", manifests, []string{"vendor", "**/node_modules", "**/requirements/*.txt"}},
	{whySteersRunner, runnerSettings, []string{"**/.cargo", "**/.mvn", "**/gradle/wrapper", "buildSrc", "pytest"}},
	{
		"it steers CI or git hooks",
		[]string{".gitlab-ci.yml", "Jenkinsfile", "azure-pipelines.yml", ".travis.yml", "bitbucket-pipelines.yml", ".pre-commit-config.yaml", "lefthook.yml", "CODEOWNERS"},
		[]string{"**/.github/workflows", "**/.github/actions", "**/.circleci", "**/.buildkite", "**/.ci", "**/.husky", "**/.githooks"},
	},
	{
		"it instructs agents",
		[]string{"AGENTS.md", "AGENTS.*.md", "CLAUDE.md", "CLAUDE.*.md", "GEMINI.md", "copilot-instructions.md", ".cursorrules", ".mcp.json", "opencode.json", "opencode.jsonc"},
		[]string{"**/.claude", "**/.codex", "**/.agents", "**/.gemini", "**/.opencode", "**/.cursor"},
	},
}

// IsManifest reports whether a file declares or pins dependencies.
func IsManifest(file string) bool {
	return Match(manifests, path.Base(file)) || Match([]string{"**/requirements/*.txt"}, file)
}

// Sensitive is a changed file that steers the gates or the supply chain.
type Sensitive struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

// SteersGates reports whether the file decides how tests and checks run, and not only what is installed or published.
func (s Sensitive) SteersGates() bool { return s.Why == whyRunByGate || s.Why == whySteersRunner }

// SensitiveAmong returns the changed paths that need a person's eye. base is the project before
// the change.
func SensitiveAmong(settings *config.Settings, base document.Source, changed []string) []Sensitive {
	var commands []string
	for _, command := range settings.GateCommands() {
		commands = append(commands, command)
	}
	named := NamedBy(base, commands...)
	var found []Sensitive
	for _, file := range changed {
		if why := whySensitive(file, named); why != "" {
			found = append(found, Sensitive{file, why})
		}
	}
	return found
}

func whySensitive(file string, named []string) string {
	switch {
	case Outside(file):
		return "it is outside the project, where its tests do not look"
	case slices.Contains(named, file) && !NamedAsTest(file):
		return whyRunByGate
	}
	fixture := Match([]string{"**/testdata", "**/fixtures", "**/__fixtures__"}, path.Dir(file))
	for _, kind := range sensitiveKinds {
		// Runners load conftest.py from any folder; other such names among fixtures are mere data.
		if (!fixture || path.Base(file) == "conftest.py") && (matchAnyCase(kind.names, path.Base(file)) || matchAnyCase(kind.folders, file)) {
			return kind.why
		}
	}
	return ""
}
