package preflight

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/sandbox"
	"sluice/internal/format/spec"
	"sluice/internal/run/agent"
	"sluice/internal/run/job"
	"sluice/internal/run/workspace"
	"sluice/internal/state/project"
)

// Uncommitted names the uncommitted specs and settings, which a run does not see.
func Uncommitted(ctx context.Context, p *project.Project) finding.List {
	var watched []string
	specs := []string{spec.TextFile, spec.RulesFile, spec.MatrixFile, spec.FeaturesDir}
	for _, file := range append(specs, config.Files...) {
		watched = append(watched, p.InRepo(file))
	}
	files, err := p.Repo.Uncommitted(ctx, p.Repo.Top, watched...)
	if err != nil || len(files) == 0 {
		return nil
	}
	message := "this run builds on the last commit, and does not see your changes to " +
		finding.Some(p.AllFromRepo(files), 5)
	return finding.List{finding.Warn("uncommitted_specs", message, "commit them for the next run")}
}

// Safeguards says what confines the run's jobs, and what of its limits cannot be held.
func Safeguards(p *project.Project, settings *config.Settings, place Place) finding.List {
	var found finding.List
	if place == Here {
		found = SandboxFindings(p, settings)
	}
	root := document.Folder(p.Root)
	if settings.File() == config.FileName && root.Exists(config.FileName) && root.Exists(config.HarnessFile) {
		message := "this is not read, as " + config.FileName + " takes its place"
		const fix = "move what you need of it there, and delete it"
		found = append(found, finding.Note("settings_unread", message, fix).At(config.HarnessFile, 0))
	}
	for _, name := range settings.Workspace.Copy {
		if place == Here && !document.Folder(p.Root).Exists(name) {
			message := "workspace.copy names " + name + ", which is not in your checkout"
			const fix = "create it, or correct the name"
			found = append(found, settings.Warn("workspace.copy", "copy_missing", message, fix))
		}
	}
	isCommand := func(a config.Agent) bool { return a.Use == "" }
	if settings.Limits.BudgetUSD > 0 && slices.ContainsFunc(Unpriced(settings), isCommand) {
		const message = "a command agent reports no cost, so its calls do not count against the budget"
		const fix = "limit it with --max-attempts and --timeout"
		found = append(found, finding.Warn("budget_blind", message, fix))
	}
	return found
}

// SandboxFindings says which sandbox is in force, and which of the writable folders it cannot grant.
func SandboxFindings(p *project.Project, settings *config.Settings) finding.List {
	mechanism, why := job.Confinement(settings.Sandbox)
	if mechanism == sandbox.None {
		message := "no sandbox is in force, as " + why +
			": agents are held only by their own permission modes, and tests by nothing"
		const fix = "a change stops if your checkout or the record is edited while its job runs"
		return finding.List{finding.Warn("no_sandbox", message, fix)}
	}
	const effect = " confines agents and tests to their workspaces, away from your checkout and your logins"
	found := finding.List{finding.Note("sandbox", string(mechanism)+effect, "")}
	for _, dir := range settings.Sandbox.Writable {
		resolved := sandbox.Real(dir)
		for _, never := range workspace.Forbidden(p.Repo) {
			if sandbox.Within(resolved, never) || sandbox.Within(never, resolved) {
				message := fmt.Sprintf("%s overlaps %s, which no job may write to; "+
					"only its other, existing entries are writable", dir, never)
				const fix = "name the very folder that jobs need"
				found = append(found, settings.Warn("sandbox.writable", "writable_in_part", message, fix))
				break
			}
		}
	}
	return found
}

// Unpriced returns the agents in use whose calls will have no known cost.
func Unpriced(settings *config.Settings) []config.Agent {
	var unpriced []config.Agent
	agents := settings.AgentsInUse()
	for _, key := range slices.Sorted(maps.Keys(agents)) {
		a := agents[key]
		if _, priced := settings.Prices[a.Model]; !agent.ReportsCost(a) && (!priced || a.Use == "") {
			unpriced = append(unpriced, a)
		}
	}
	return unpriced
}

// Loosened names what the settings guard less than at the last run, and remembers them for the next.
func Loosened(p *project.Project, view *project.View) finding.List {
	sum := sha256.Sum256([]byte(p.Dir))
	kept := document.Folder(filepath.Join(p.Store.Dir, "last-run", fmt.Sprintf("%x", sum[:4])))
	var found finding.List
	before, beforeErr := config.Load(kept)
	if now, err := view.Settings(); err == nil && beforeErr == nil && kept.Exists(".") {
		for _, what := range now.LoosenedSince(before) {
			found = append(found, finding.Warn("settings_loosened", "since the last run, "+what, "").At(now.File(), 0))
		}
	}
	// If any of this fails, they are named once more.
	_ = os.MkdirAll(string(kept), 0o755) // flags alone are settings too, with no file
	for _, name := range config.Files {
		file := filepath.Join(string(kept), name)
		previous, _ := kept.ReadFile(name)
		if current, err := view.Files.ReadFile(name); err != nil {
			_ = os.Remove(file)
		} else if !bytes.Equal(previous, current) {
			_ = document.WriteAtomic(file, current, false)
		}
	}
	return found
}
