package job

import (
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"sluice/internal/base/document"
	"sluice/internal/base/testreport"
	"sluice/internal/state/record"
)

const resultVersion = 1

// Results keeps what jobs came to in the record, so that no runner does one twice.
type Results struct {
	Store   *record.Store
	running singleflight.Group
}

// Once returns a job's stored result, joins it if it is running, or runs it. variant tells apart the
// places in which a command may come out differently. For a call, run must Keep the result itself.
func (r *Results) Once(job Job, variant string, run func() (Result, error)) (Result, error) {
	file := r.Output(job.ID, ".json")
	if job.Command != nil {
		file = filepath.Join(r.Store.CacheDir(), job.ID+variant+".json")
	}
	shared, err, _ := r.running.Do(file, func() (any, error) {
		stored, ok := readResult(file)
		if ok && (job.Call != nil || stored.holdsFor(job.Command)) {
			slog.Debug("job reused", "id", job.ID, "role", string(job.Role), "exit", stored.Exit)
			return stored, nil
		}
		slog.Debug("job submitted", "id", job.ID, "role", string(job.Role), "commit", string(job.Commit))
		if job.Call != nil {
			job.Call.redact(r.Store.Secrets())
		}
		result, err := run()
		result = result.redacted(r.Store.Secrets())
		slog.Debug("job ended", "id", job.ID, "exit", result.Exit,
			"class", string(result.Class), "said", result.Message)
		if err != nil || job.Call != nil || !result.worthKeeping(job.Command) {
			return result, err
		}
		return result, writeResult(file, result, false)
	})
	result, _ := shared.(Result)
	return result, err
}

// worthKeeping reports whether a result says something about the command's files, and not about the machine.
func (r Result) worthKeeping(command *Command) bool {
	return !r.Blocked() && (r.Class == "" || r.Class == TimedOut && command.Limit > 0)
}

// holdsFor reports whether a stored result may stand for a command. Not all that a command depends on can be
// seen, so none does for long.
func (r Result) holdsFor(command *Command) bool {
	const longest = 24 * time.Hour
	// A skip is as likely as a failure to be the machine's doing.
	skips := slices.ContainsFunc(r.Tests, func(c testreport.Case) bool { return c.Outcome == testreport.Skipped })
	if r.Class == TimedOut && command.Limit == 0 {
		return false
	}
	return time.Since(r.Ended) < longest && (r.Green() && !skips || !r.Ended.Before(command.RedSince))
}

// Stored implements Runner.
func (r *Results) Stored(id string) (Result, bool) { return readResult(r.Output(id, ".json")) }

// Keep stores a call's result for good.
func (r *Results) Keep(id string, result Result) error {
	return writeResult(r.Output(id, ".json"), result.redacted(r.Store.Secrets()), true)
}

// Output returns the path of one of an agent call's files in the record.
func (r *Results) Output(id, suffix string) string {
	change, call, _ := strings.Cut(id, "/")
	return filepath.Join(r.Store.Outputs(change), call+suffix)
}

func readResult(file string) (Result, bool) {
	var result Result
	data, err := os.ReadFile(file)
	ok := err == nil && document.ChecksumHolds(data) && json.Unmarshal(data, &result) == nil &&
		result.Version == resultVersion
	return result, ok
}

func writeResult(file string, result Result, durable bool) error {
	result.Version, result.Ended = resultVersion, time.Now()
	data, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return document.WriteAtomic(file, document.WithChecksum(data), durable)
}
