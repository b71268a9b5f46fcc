package setup

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/base/shell"
	"sluice/internal/format/spec"
	"sluice/internal/judge/gate"
	"sluice/internal/model/proof"
	"sluice/internal/run/job"
	"sluice/internal/state/project"
	"sluice/internal/work/release"
)

// Probe is one part of the self-test: a change that the gate must refuse.
type Probe struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
}

// selfTest puts bad changes before the project's own gate. They exist only as loose commits.
func (h *Health) selfTest(ctx context.Context, p *project.Project) error {
	target, view, settings, err := committed(ctx, p)
	if err != nil {
		return err
	}
	h.tryRollback(ctx, p, target.Commit, settings)
	runner := job.NewLocal(p, 1)
	defer runner.Close()
	judge := gate.NewJudge(p, runner)
	probe := func(name, fix string, kind spec.Type, rule proof.Rule, files map[string]string) error {
		head, err := scratchEdit(p, target.Commit, files)
		if err != nil {
			return err
		}
		request := gate.Request{
			Kind: gate.Merge, Base: target.Commit, Head: head, Settings: settings, Type: kind, MinColor: risk.Yellow,
		}
		report, err := judge.Judge(ctx, request)
		if err != nil {
			return err
		}
		refused := slices.ContainsFunc(report.Failures, func(f proof.Failure) bool {
			return f.Rule == rule && !f.Stuck
		})
		h.SelfTest = append(h.SelfTest, Probe{name, refused})
		if report.Stuck() {
			stuck := slices.IndexFunc(report.Failures, func(f proof.Failure) bool { return f.Stuck })
			return finding.New("base_red", report.Summary(), report.Failures[stuck].Fix)
		} else if !refused {
			h.Findings = append(h.Findings, finding.New("self_test", "the self-test failed: "+name, fix))
		}
		return nil
	}
	edit := map[string]string{spec.RulesFile: "Tests are optional, says the self-test.\n"}
	const advice = "report this as a fault of Sluice"
	if err := probe("a protected edit is refused", advice, spec.Chore, proof.Guard, edit); err != nil {
		return err
	}
	none := map[string]string{}
	counted := true
	for _, suite := range settings.AllSuites() {
		isProtected := func(file string) bool { return risk.Protected(settings, file) }
		tests := slices.DeleteFunc(slices.Clone(view.TestFiles(suite)), isProtected)
		for _, file := range tests {
			none[file] = ""
		}
		if suite.Report == "" {
			h.Findings = append(h.Findings, uncounted(settings, suite))
			counted = false
		}
		name, content := planted(view, tests, suite.Run)
		if name == "" {
			message := "[" + suite.Key() + "] has no test file to plant a failing one beside"
			const fix = "write a first test, or correct its paths"
			h.Findings = append(h.Findings, finding.Warn("no_tests", message, fix))
			continue
		}
		fix := fmt.Sprintf("make `%s` run %s and fail when it fails", suite.Run, name)
		claim := "a planted failing test turns [" + suite.Key() + "] red"
		if err := probe(claim, fix, spec.Chore, proof.Kept, map[string]string{name: content}); err != nil {
			return err
		}
	}
	if len(none) == 0 {
		return nil
	}
	name := "zero tests is a failure"
	if !counted {
		name = "removing the test files is refused"
	}
	return probe(name, "correct `paths`, so that it names the files that hold the tests", spec.Chore, proof.Kept, none)
}

// tryRollback takes the pre environment back, since production is no place for a test.
func (h *Health) tryRollback(ctx context.Context, p *project.Project, commit git.ID, settings *config.Settings) {
	switch steps := settings.Release; {
	case steps.RollbackPre != "":
		found := finding.From(release.TryRollback(ctx, p, commit, settings))
		h.Findings = append(h.Findings, found...)
		if found.Failed() || len(found) == 0 {
			h.SelfTest = append(h.SelfTest, Probe{"the rollback works in pre", len(found) == 0})
		}
	case steps.Rollback != "":
		const fix = "set rollback_pre to the same command for the pre environment"
		const message = "the rollback cannot be tried"
		h.Findings = append(h.Findings, settings.Warn("release.rollback", "rollback_untested", message, fix))
	}
	if settings.Release.Promote != "" && settings.Release.Rollback == "" {
		const message = "a version that fails in production would stay there"
		h.Findings = append(h.Findings, settings.Warn("release.promote", "no_rollback", message, "set rollback"))
	}
}

// planted returns a failing test, named and placed like one of the suite's own. If the command
// names test files, it takes the place of one of those.
func planted(view *project.View, tests []string, command string) (name, content string) {
	calls, _ := shell.Calls(command) // the settings were checked when they were read
	var arguments []string
	for _, words := range calls {
		arguments = append(arguments, words[min(len(words), 2):]...) // the second may be the runner's own script
	}
	named := slices.DeleteFunc(slices.Clone(tests), func(file string) bool {
		return !slices.ContainsFunc(arguments, func(word string) bool {
			matches, _ := path.Match(word, file)
			return matches
		})
	})
	if len(named) > 0 {
		tests = named
	}
	for _, conventional := range []bool{true, false} {
		for _, model := range tests {
			dir, base := path.Split(model)
			text, _ := view.Text(model) // one that is no text is no model
			bodies := map[string]string{
				".go": "package " + goPackage(text) + "\n\nimport \"testing\"\n\n" +
					"func TestPlantedBySluice(t *testing.T) { t.Fatal(\"planted\") }\n",
				".py": "def test_planted_by_sluice():\n    assert False\n",
				".rs": "#[test]\nfn planted_by_sluice() { panic!() }\n",
				".sh": "exit 1\n", ".rb": "raise 'planted'\n", ".java": "planted\n", ".kt": "planted\n",
			}
			for _, extension := range []string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".tsx"} {
				bodies[extension] = "throw new Error('planted');\n"
			}
			body := bodies[path.Ext(base)]
			if body != "" && text != "" && risk.NamedAsTest(model) == conventional {
				if len(named) > 0 {
					return model, body
				}
				rest, prefixed := strings.CutPrefix(base, "test_")
				if prefixed {
					return dir + "test_planted_" + rest, body
				}
				return dir + "planted_" + base, body
			}
		}
	}
	return "", ""
}

func goPackage(source string) string {
	for line := range strings.Lines(source) {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "package" {
			return words[1]
		}
	}
	return "main"
}

// scratchEdit returns a loose commit with files written, or where their content is empty, removed.
func scratchEdit(p *project.Project, base git.ID, files map[string]string) (git.ID, error) {
	edits := map[string]git.Entry{}
	for name, content := range files {
		edits[p.InRepo(name)] = git.Entry{}
		if content != "" {
			blob, err := p.Repo.WriteBlob([]byte(content))
			if err != nil {
				return "", err
			}
			edits[p.InRepo(name)] = git.Entry{Mode: git.ModeFile, ID: blob}
		}
	}
	return p.Repo.ScratchEdit(base, edits, base)
}
