package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/secret"
	"sluice/internal/model/change"
	"sluice/internal/model/inbox"
	"sluice/internal/model/proof"
)

// Version is the format of log.jsonl and of a release's state.
const Version = 1

// Phases of the log.
const (
	PhaseBuild     = "2-build"
	PhaseIntegrate = "3-integrate"
	PhaseRelease   = "4-release"
)

// LogLine is a line of log.jsonl: an agent call, a gate, a decision or a change of state.
type LogLine struct {
	Version int       `json:"v"`
	At      time.Time `json:"ts"`
	Change  string    `json:"change"`
	Task    string    `json:"task,omitempty"`
	Phase   string    `json:"phase"`
	Gate    string    `json:"gate"`
	Role    string    `json:"role"`
	Agent   string    `json:"agent"`
	// Channel is how a person's decision came in.
	Channel     string `json:"channel,omitempty"`
	Model       string `json:"model"`
	TokensIn    int64  `json:"tokens_in"`
	TokensCache int64  `json:"tokens_cache"`
	TokensOut   int64  `json:"tokens_out"`
	// CostUSD is null where the cost is unknown.
	CostUSD  *float64 `json:"cost_usd"`
	Duration float64  `json:"duration_s"`
	Result   string   `json:"result"`
	Retry    int      `json:"retry"`
	Note     string   `json:"note"`

	// Findings are a reviewer's, Refusals a gate's failures as "rule: message", and Flaky the tests that it forgave.
	Findings []string `json:"findings,omitempty"`
	Refusals []string `json:"refusals,omitempty"`
	Flaky    []string `json:"flaky,omitempty"`
	// Session, Request and Message are the agent's own ids, by which no usage is imported twice.
	Session string `json:"session,omitempty"`
	Request string `json:"request,omitempty"`
	Message string `json:"message,omitempty"`

	// Usage fills in the tokens, the cost and the duration.
	Usage change.Usage `json:"-"`
}

// LogFile returns the path of log.jsonl.
func (s *Store) LogFile() string { return filepath.Join(s.Dir, "log.jsonl") }

// Log appends lines. One without a time gets the present.
func (s *Store) Log(events ...LogLine) error {
	var lines []byte
	for _, e := range events {
		e.Change, e.Note = s.loggedAs(e.Change), s.Secrets().Redact(e.Note)
		for _, texts := range []*[]string{&e.Findings, &e.Refusals, &e.Flaky} {
			*texts = abridged(s.Secrets(), *texts)
		}
		line, err := json.Marshal(e.completed())
		if err != nil {
			return fmt.Errorf("encode a line of the log: %w", err)
		}
		lines = append(append(lines, line...), '\n')
	}
	// One write in append mode keeps the lines of several processes apart.
	file, err := os.OpenFile(s.LogFile(), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("append to the log: %w", err)
	}
	if cutOff(file) {
		lines = append([]byte{'\n'}, lines...)
	}
	written, err := file.Write(lines)
	if info, statErr := file.Stat(); err != nil && statErr == nil {
		_ = file.Truncate(info.Size() - int64(written)) // a full disk leaves no half line
	}
	return errors.Join(err, file.Close())
}

func (e LogLine) completed() LogLine {
	e.Version, e.At = Version, cmp.Or(e.At, time.Now().UTC().Truncate(time.Millisecond))
	e.Phase, e.Gate, e.Model = cmp.Or(e.Phase, PhaseBuild), cmp.Or(e.Gate, "-"), cmp.Or(e.Model, "-")
	e.TokensIn, e.TokensCache, e.TokensOut = e.Usage.TokensIn, e.Usage.TokensCache, e.Usage.TokensOut
	e.Duration = float64(int64(e.Usage.Seconds*1000)) / 1000
	if e.Usage.Unpriced == 0 {
		e.CostUSD = &e.Usage.CostUSD
	}
	return e
}

// abridged keeps a log line short. The whole texts are in the change's folder.
func abridged(secrets *secret.Known, texts []string) (short []string) {
	for _, text := range texts[:min(len(texts), 50)] {
		short = append(short, finding.Line(secrets.Redact(text), 300))
	}
	return short
}

// cutOff reports whether a file ends within a line, which would spoil the next one too.
func cutOff(file *os.File) bool {
	size, _ := file.Seek(0, io.SeekEnd) // then there is nothing to read either
	var last [1]byte
	n, _ := file.ReadAt(last[:], size-1)
	return n == 1 && last[0] != '\n'
}

// SaveReport keeps the last report of a gate beside the change, and logs it.
func (s *Store) SaveReport(id, task string, report *proof.Report, took time.Duration) error {
	name, event := report.Gate+"-gate.json", LogLine{
		Change: id, Task: task, Gate: report.Gate, Role: "machine", Agent: "gate", Result: "ko", Note: report.Summary(),
		Usage: change.Usage{Seconds: took.Seconds()}, Flaky: report.Flaky,
	}
	for _, failure := range report.Failures {
		event.Refusals = append(event.Refusals, string(failure.Rule)+": "+failure.Message)
	}
	if task != id {
		name = task + "." + name
	}
	if report.OK {
		event.Result = "ok"
	}
	if report.Gate == "land" {
		event.Phase = PhaseIntegrate
	}
	data, err := document.JSON(report)
	if err != nil {
		return fmt.Errorf("encode the report of %s: %w", id, err)
	}
	if err := document.WriteAtomic(filepath.Join(s.ChangeDir(id), name), data, false); err != nil {
		return fmt.Errorf("save the report of %s: %w", id, err)
	}
	return s.Log(event)
}

// LogIntact reports whether the log holds only Sluice's own lines between two offsets.
func (s *Store) LogIntact(from, to int64) bool {
	file, err := os.Open(s.LogFile())
	if err != nil {
		return from == to
	}
	defer file.Close()
	for lines := json.NewDecoder(io.NewSectionReader(file, from, to-from)); ; {
		var e LogLine
		if err := lines.Decode(&e); err != nil || e.Version != Version {
			return errors.Is(err, io.EOF)
		}
	}
}

// SaveReview keeps the last consolidated review beside the change.
func (s *Store) SaveReview(c *change.Change) error {
	if c.Review() == nil {
		return nil
	}
	return s.writeBeside(c, "review.md", inbox.ReviewText(c))
}

func (s *Store) decisionStamp() string { return filepath.Join(s.Dir, "decided") }

// StampDecision tells a run in progress that a person has decided something.
func (s *Store) StampDecision() error {
	return os.WriteFile(s.decisionStamp(), []byte(time.Now().Format(time.RFC3339Nano)), 0o600)
}

// LastDecision returns the time of the last StampDecision.
func (s *Store) LastDecision() time.Time {
	stamp, _ := os.ReadFile(s.decisionStamp()) // without one, nothing was ever decided
	last, _ := time.Parse(time.RFC3339Nano, string(stamp))
	return last
}

// Recent returns the lines at the end of the log, but for those that cannot be read.
func (s *Store) Recent() []LogLine {
	const tail = 1 << 20
	file, err := os.Open(s.LogFile())
	if err != nil {
		return nil
	}
	defer file.Close()
	size, _ := file.Seek(0, io.SeekEnd)
	content, _ := io.ReadAll(io.NewSectionReader(file, max(size-tail, 0), tail))
	var events []LogLine
	for line := range bytes.Lines(content) {
		var e LogLine
		if json.Unmarshal(line, &e) == nil {
			events = append(events, e)
		}
	}
	return events
}
