package risk

import (
	"maps"
	"path"
	"slices"
	"sync"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/stack"
)

const (
	whyManifest     = "a manifest or lock file"
	whySteersCI     = "it steers CI or git hooks"
	whySteersRunner = "it steers the tests or checks"
	whyRunByGate    = "a gate command runs it"
)

// otherSettings steer tests or checks, and belong to no stack.
var otherSettings = []string{"justfile", "Taskfile.y*ml", ".gitattributes", ".gitmodules", ".lfsconfig", ".envrc"}

// sensitiveKind matches files by their name in any folder, or by their path.
type sensitiveKind struct {
	why          string
	names, paths []string
}

var sensitiveKinds = sync.OnceValue(func() []sensitiveKind {
	manifests, settings := stack.Manifests(), stack.Settings()
	return []sensitiveKind{
		{whyManifest, manifests.Names, slices.Concat(manifests.Paths, stack.Vendored())},
		{whySteersRunner, slices.Concat(settings.Names, otherSettings), settings.Paths},
		{
			why: whySteersCI,
			names: []string{
				".gitlab-ci.yml", "Jenkinsfile", "azure-pipelines.yml", ".travis.yml", "bitbucket-pipelines.yml",
				".pre-commit-config.yaml", "lefthook.yml", "CODEOWNERS",
			},
			paths: []string{
				"**/.github/workflows", "**/.github/actions", "**/.circleci", "**/.buildkite", "**/.ci", "**/.husky",
				"**/.githooks",
			},
		},
		{
			why: "it instructs agents",
			names: []string{
				"AGENTS.md", "AGENTS.*.md", "CLAUDE.md", "CLAUDE.*.md", "GEMINI.md", "copilot-instructions.md",
				".cursorrules", ".mcp.json", "opencode.json", "opencode.jsonc",
			},
			paths: []string{"**/.claude", "**/.codex", "**/.agents", "**/.gemini", "**/.opencode", "**/.cursor"},
		},
	}
})

// IsManifest reports whether a file declares or pins dependencies.
func IsManifest(file string) bool {
	manifests := stack.Manifests()
	return Match(manifests.Names, path.Base(file)) || Match(manifests.Paths, file)
}

// Sensitive is a changed file that steers the gates or the supply chain.
type Sensitive struct {
	Path string `json:"path"`
	Why  string `json:"why"`
	// Pins holds the versions that were moved, where the edit does nothing else.
	Pins []Pin `json:"pins,omitempty"`
}

// SteersGates reports whether the file decides how tests and checks run, and not only what is installed or published.
func (s Sensitive) SteersGates() bool { return s.Why == whyRunByGate || s.Why == whySteersRunner }

// Edit is a changed file. A side is nil where the file is absent, or its content is not at hand.
type Edit struct {
	Path          string
	Before, After []byte
}

// Watch tells which edits need a person's eye.
type Watch struct{ runByGates, runByRelease []string }

// NewWatch returns the watch of a project as it is before the change.
func NewWatch(settings *config.Settings, base document.Source) Watch {
	var steps []string
	for _, step := range settings.Release.All() {
		steps = append(steps, step.Command)
	}
	gateCommands := slices.Collect(maps.Values(settings.GateCommands()))
	gateCommands = slices.AppendSeq(gateCommands, maps.Values(settings.ServiceCommands()))
	return Watch{runByGates: NamedBy(base, gateCommands...), runByRelease: NamedBy(base, steps...)}
}

// Sensitive reports whether an edit is sensitive, and why.
func (w Watch) Sensitive(e Edit) (Sensitive, bool) {
	found := Sensitive{Path: e.Path, Why: whySensitive(e.Path, w.runByGates)}
	if SilencesScanner(e.Path) {
		return Sensitive{Path: e.Path, Why: "it tells a security scanner what to overlook"}, true
	}
	if found.Why == "" && slices.Contains(w.runByRelease, e.Path) {
		found.Why = "a release step runs it, with your secrets"
	}
	if found.Why == whyManifest || found.Why == whySteersCI {
		if e.Before != nil && OnlyDescribes(e.Path, e.Before, e.After) {
			return Sensitive{}, false
		}
		found.Pins = Repinned(e.Before, e.After)
	}
	return found, found.Why != ""
}

func whySensitive(file string, named []string) string {
	switch {
	case Outside(file):
		return "it is outside the project, where its tests do not look"
	case slices.Contains(named, file) && !NamedAsTest(file):
		return whyRunByGate
	}
	fixture := Match([]string{"**/testdata", "**/fixtures", "**/__fixtures__"}, path.Dir(file))
	if fixture && !stack.IsLoadedAnywhere(file) {
		return "" // mere data, whatever its name
	}
	for _, kind := range sensitiveKinds() {
		if matchAnyCase(kind.names, path.Base(file)) || matchAnyCase(kind.paths, file) {
			return kind.why
		}
	}
	return ""
}
