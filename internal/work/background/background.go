// Package background starts runs that outlive their caller, and tells how they went.
package background

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/proc"
	"sluice/internal/state/project"
	"sluice/internal/work/deliver"
)

// Run is a run in a process of its own.
type Run struct {
	PID     int  `json:"pid"`
	Running bool `json:"running"`
	// Log is the file with its progress, and Tail the end of that.
	Log  string `json:"log"`
	Tail string `json:"tail"`
	// Errors holds the first errors of a run that has ended.
	Errors finding.List `json:"errors"`
}

// The files in a background run's folder.
const (
	pidFile    = "pid"
	resultFile = "result.json"
	logFile    = "log"
)

func runsDir(p *project.Project) string {
	return filepath.Join(p.Store.Dir, "runs", url.PathEscape("@"+p.Dir))
}

// Start begins a run of some ids, or of all that is pending, which outlives this process. What would keep
// it from starting is returned here. With nothing to do, it starts none and returns nil.
func Start(ctx context.Context, p *project.Project, ids []string) (*Run, finding.List, error) {
	worthIt, notices, err := deliver.WouldWork(ctx, p, ids)
	if err != nil {
		return nil, notices, err
	}
	if !worthIt {
		const message = "no run was started, as nothing of this is pending in the last commit"
		return nil, append(notices, finding.Note("nothing_pending", message, "")), nil
	}
	run, err := launch(p, ids)
	if err != nil {
		return nil, notices, fmt.Errorf("start a run in the background: %w", err)
	}
	return run, notices, nil
}

func launch(p *project.Project, ids []string) (*Run, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find Sluice's own program: %w", err)
	}
	argv := []string{self, "run", "--json"}
	for _, id := range ids {
		argv = append(argv, "--req="+id) // so that it cannot pass for a flag or a plan
	}
	const kept = 20
	earlier := allRuns(p)
	for _, old := range earlier[min(len(earlier), kept-1):] {
		if !old.Running {
			_ = os.RemoveAll(filepath.Dir(old.Log)) // the next start tries again
		}
	}
	stamp := time.Now().UTC().Format("20060102-150405.000000000")
	dir := filepath.Join(runsDir(p), fmt.Sprintf("%s-%d", stamp, os.Getpid()))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the background run's folder: %w", err)
	}
	run := &Run{Running: true, Log: filepath.Join(dir, logFile), Errors: finding.List{}}
	run.PID, err = (proc.Cmd{Argv: argv, Dir: p.Root}).Launch(filepath.Join(dir, resultFile), run.Log)
	if err != nil {
		return nil, fmt.Errorf("start the background run: %w", err)
	}
	return run, document.WriteAtomic(filepath.Join(dir, pidFile), fmt.Appendln(nil, run.PID), false)
}

// allRuns returns the runs that Start began, newest first, without their output.
func allRuns(p *project.Project) []Run {
	entries, _ := os.ReadDir(runsDir(p)) // usually there is no such folder
	var runs []Run
	for _, entry := range slices.Backward(entries) {
		dir := filepath.Join(runsDir(p), entry.Name())
		run := Run{Log: filepath.Join(dir, logFile), Errors: finding.List{}}
		pid, _ := os.ReadFile(filepath.Join(dir, pidFile)) // one that is just starting has none yet
		if _, err := fmt.Sscan(string(pid), &run.PID); err == nil {
			run.Running = proc.Running(run.PID, filepath.Join(dir, resultFile))
			runs = append(runs, run)
		}
	}
	return runs
}

// Started returns the last run that Start began, and the earlier ones that are still going.
func Started(p *project.Project) []Run {
	shown := []Run{}
	if p.Store == nil {
		return shown
	}
	for i, run := range allRuns(p) {
		if i > 0 && !run.Running {
			continue
		}
		log, _ := os.ReadFile(run.Log) // it may have been removed by hand
		if run.Tail = finding.Tail(string(log), 1000); !run.Running {
			run.Errors = errorsIn(filepath.Join(filepath.Dir(run.Log), resultFile))
		}
		shown = append(shown, run)
	}
	return shown
}

func errorsIn(file string) finding.List {
	const most = 10
	var result struct {
		Status finding.List `json:"status"`
	}
	content, err := os.ReadFile(file)
	if err != nil || json.Unmarshal(content, &result) != nil {
		const message = "the run ended without a result; nothing is lost"
		return finding.List{finding.New("run_died", message, "start it again to go on")}
	}
	errs := slices.DeleteFunc(result.Status, func(f finding.Finding) bool { return f.Severity != finding.Error })
	return errs[:min(len(errs), most)]
}
