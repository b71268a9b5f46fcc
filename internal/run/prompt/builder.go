package prompt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/base/shell"
	"sluice/internal/format/board"
	"sluice/internal/format/spec"
)

// maxFailure is how much of a failure a retry is told.
const maxFailure = 12_000

type builderData struct {
	brief
	Prefix, Failure, Guidance string
	Upstream                  []string
	// OneOfSeveral says that other tasks may bring the tests.
	OneOfSeveral bool
	// Board is what bears on the task there, if HasBoard.
	Board    string
	HasBoard bool
	// OwesScenarios says that the task delivers a requirement whose scenarios need tests.
	OwesScenarios bool
	// HasTesterFiles says that a tester has written tests.
	HasTesterFiles       bool
	NeedsGain, TestsOnly bool
	Commands             []string
	TestPaths, Protected string
	// HasMatrix and LastID are for a planner who drafts requirements.
	HasMatrix bool
	LastID    string
}

// Builder returns the prompt for the task's next attempt.
func Builder(s Subject) (Prompt, error) {
	b, err := s.brief()
	if err != nil {
		return Prompt{}, err
	}
	c, t := s.Change, s.Task
	data := builderData{
		brief: b, Failure: finding.Head(t.Feedback.String(), maxFailure), Guidance: t.Guidance,
		NeedsGain: b.Type.AddsBehaviour(), TestsOnly: b.Type == spec.Test, HasTesterFiles: len(c.TesterFiles) > 0,
		OneOfSeveral: !c.IsClosing(t) && len(c.AgentTasks()) > 1,
		Commands:     s.commands(b), Protected: strings.Join(s.Settings.Protect.Paths, ", "),
		HasBoard: s.View.Top.Exists(board.Dir),
	}
	delivers := len(b.Gherkin) > 0 || len(t.Requirements) > 0 || b.OfPlan && c.IsClosing(t) && len(c.Delivers) > 0
	data.OwesScenarios = delivers && (data.NeedsGain || data.TestsOnly)
	if data.Prefix, err = s.View.Prefix(s.Settings); err != nil {
		return Prompt{}, err
	}
	if b.OfPlan {
		data.Protected = "the plan"
	}
	if data.HasBoard {
		data.Board = s.boardContext(b)
	}
	for _, upstream := range c.Upstream(t) {
		if upstream.Notes != "" {
			data.Upstream = append(data.Upstream, upstream.Notes)
		}
	}
	var testPaths []string
	for _, suite := range s.Settings.AllSuites() {
		testPaths = append(testPaths, suite.Paths...)
	}
	data.TestPaths = strings.Join(testPaths, ", ")
	method := c.MethodOf(t)
	if method.ByPlanner {
		data.HasMatrix = s.View.Spec().Matrix != nil
		data.LastID = slices.Max(append(s.View.Spec().IDs(), ""))
	}
	if c.TestsOwed {
		return render("tester", data, b.Files)
	}
	return render(cmp.Or(method.Prompt, "builder"), data, b.Files)
}

// commands returns what the task's gate will run, as the builder can run it.
func (s Subject) commands(b brief) []string {
	closing := s.Change.IsClosing(s.Task)
	commands := slices.Clone(s.Task.Verify)
	if closing {
		commands = slices.Clone(s.Change.Verify)
	}
	for _, suite := range s.Settings.AllSuites() {
		commands = append(commands, runnable(suite.Run, b.Requirement))
	}
	for _, check := range s.Settings.AllChecks(closing) {
		if !config.PerTask(check.Command) || b.Requirement != nil {
			commands = append(commands, runnable(check.Command, b.Requirement))
		}
	}
	return commands
}

func (s Subject) boardContext(b brief) string {
	const most = 8_000
	q := board.Query{
		Level: board.Operational, Task: cmp.Or(s.Change.BoardTask, s.Change.ID), Text: b.Title + "\n" + b.Text,
	}
	if s.Change.Color == risk.Red {
		q.Level = board.Deep
	}
	paths := s.Task.Paths
	if s.Task == s.Change.Closing() {
		paths = s.Change.Planned
	}
	for _, file := range paths {
		q.Paths = append(q.Paths, path.Join(s.View.Dir, file))
	}
	context, _ := board.Gather(s.View.Top, s.Claims, q) // `board lint` reports what cannot be read
	context.Task = nil                                  // it is the request itself
	return finding.Head(context.Markdown(), most)
}

// runnable fills a command's placeholders. The requirement may be nil.
func runnable(command string, r *spec.Requirement) string {
	var id, scenarios, features string
	if r != nil {
		id, scenarios, features = r.ID, quoteAll(r.ScenarioIDs()), quoteAll(r.FeatureFiles())
	}
	return strings.NewReplacer(
		"{report}", "$TMPDIR/report", "{req}", id, "{scenario}", scenarios, "{feature_file}", features,
	).Replace(command)
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = shell.Quote(word)
	}
	return strings.Join(quoted, " ")
}
