package job

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"sluice/internal/base/shell"
	"sluice/internal/base/stack"
	"sluice/internal/base/testreport"
)

// Exit codes by which a shell says that it could not run a program.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
)

func (l *Local) command(ctx context.Context, job Job, copies copies, started func()) (Result, error) {
	w, err := l.rooms.Take(ctx, job.Command.Alone)
	if err != nil {
		return Result{}, err
	}
	defer l.rooms.Release(w)
	j := l.place(job, w)
	defer os.Remove(w.Private("output.log")) // it may hold secrets
	begun := time.Now()
	result, err := l.prepare(ctx, j, copies)
	prepared := time.Since(begun)
	if err == nil && result.Class == "" {
		result, err = j.runCommand(ctx, started)
	}
	result.Prepared, result.Took = prepared, time.Since(begun)-prepared
	return result, err
}

// runCommand runs the job's command in a workspace that is ready for it, and reads its report.
func (j *placedJob) runCommand(ctx context.Context, started func()) (Result, error) {
	command := j.job.Command
	if command.Hook != nil {
		if err := j.stage(command.Hook); err != nil {
			return Result{}, fmt.Errorf("set a clean room up for a hook: %w", err)
		}
	}
	// A report that was committed is not this run's.
	for _, file := range j.projectReports() {
		if err := os.Remove(file); err != nil {
			return Result{}, err
		}
	}
	report := filepath.Join(j.Temp, stack.ReportFileName(command.Report))
	values := shell.Values{"report": {report}}
	maps.Copy(values, command.Values)
	result, err := j.shellWithServices(ctx, values, started)
	if err != nil || result.Class != "" {
		return result, err
	}
	if command.OnBase {
		if err := j.KeepForAll(j.stores); err != nil {
			return Result{}, err
		}
	}
	if log, err := os.Open(j.Private("output.log")); err == nil {
		if command.Findings && result.Exit != 0 {
			result.Found = findingsIn(log, j.dir)
		}
		_ = log.Close()
	}
	if command.Report != "" {
		if result.Tests, err = j.readReports(report); err != nil {
			result.Message = "its report cannot be read: " + err.Error()
		}
		for _, c := range result.Tests {
			j.noteDenials(&result, c.Detail)
		}
	}
	if len(result.Tests) == 0 && (result.Exit == exitNotFound || result.Exit == exitNotExecutable) {
		result.Class, result.Message = Broken, "runs a program that cannot be found or started"
	}
	return result, nil
}

func (j *placedJob) shellWithServices(ctx context.Context, values shell.Values, started func()) (Result, error) {
	defer j.stopServices()
	if err := j.startServices(ctx); err != nil {
		return Result{}, err
	}
	started()
	if limit := j.job.Command.Limit; limit > 0 {
		j.job.Timeout = min(j.job.Timeout, limit)
	}
	result, err := j.shell(ctx, j.job.Command.Line, values)
	if err != nil || result.Class == Interrupted {
		return result, err
	}
	return result, j.checkServices(ctx)
}

// projectReports returns the report files in the project's folder.
func (j *placedJob) projectReports() []string {
	return matching(j.dir, j.job.Command.ReportFiles...)
}

func matching(dir string, patterns ...string) []string {
	var files []string
	for _, pattern := range patterns {
		_ = doublestar.GlobWalk(os.DirFS(dir), pattern, func(name string, entry fs.DirEntry) error {
			if entry.Type().IsRegular() {
				files = append(files, filepath.Join(dir, name))
			}
			return nil
		}, doublestar.WithNoFollow())
	}
	return files
}

// readReports reads the runner's output, or what it wrote: in the project, or at the given path
// as a file or as a folder of files.
func (j *placedJob) readReports(report string) ([]testreport.Case, error) {
	format := j.job.Command.Report
	files := []string{j.Private("output.log")}
	if !stack.IsPrinted(format) {
		name := filepath.Base(report)
		files = append(j.projectReports(), matching(j.Temp, name, name+"/**/*"+filepath.Ext(name))...)
	}
	var cases []testreport.Case
	for _, name := range files {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		found, err := stack.ParseReport(format, file, j.dir, j.Root, j.Temp)
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		cases = append(cases, found...)
	}
	return testreport.Merge(cases), nil
}
