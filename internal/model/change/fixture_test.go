package change

import (
	"fmt"
	"strings"
	"time"

	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/model/proof"
)

const (
	id          = "c"
	maxAttempts = 2
)

var (
	when   = time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	person = Decider{Person: "P", Channel: "cli"}

	plainRecipe = Recipe{Source: "ask"}
	graphRecipe = Recipe{Source: "plan", Graph: true}
)

// fatalist is what tests and property tests both have.
type fatalist interface {
	Helper()
	Fatalf(format string, args ...any)
}

// life is a change under test. Its commits are names that it counts up.
type life struct {
	*Change
	t       fatalist
	commits int
}

func begin(t fatalist, objective Objective, recipe Recipe, options Options) *life {
	l := &life{Change: &Change{Name: Name{ID: id}}, t: t}
	options.MaxAttempts = maxAttempts
	l.apply(Begun{objective, recipe}, TakenUp{Options: options, Target: "main"})
	return l
}

func assigned(task string, after ...string) Assignment {
	return Assignment{ID: task, After: after, Covers: []proof.Task{{Key: task}}}
}

func (l *life) apply(events ...Event) {
	l.t.Helper()
	for _, event := range events {
		if err := l.Apply(event, when); err != nil {
			l.t.Fatalf("%T%+v: %v", event, event, err)
		}
	}
}

func (l *life) commit() git.ID {
	l.commits++
	return git.ID(fmt.Sprintf("%040d", l.commits))
}

// end applies an outcome to the first step of a task that is due.
func (l *life) end(task string, outcome Outcome) {
	l.t.Helper()
	for _, step := range l.Next() {
		if step.Task == task {
			l.apply(StepEnded{Step: step, From: l.Task(task).Head, Outcome: outcome})
			return
		}
	}
	l.t.Fatalf("%s has no step: %s", task, l)
}

// success returns the outcome of a step that goes well.
func (l *life) success(step Step) Outcome {
	t := l.Task(step.Task)
	switch step.Action {
	case Sync:
		if t.Started() {
			return Synced{Work: t.Work}
		}
		return Synced{Work: WorkOn(l.commit())}
	case Start:
		return Started{}
	case Build:
		attempt := l.attempt(Finished)
		attempt.AnswersSeen = len(t.Answers)
		if t.Phase == Testing {
			attempt.End = WroteTests
		}
		return attempt
	case Replan:
		return Replanned{Guidance: "another way"}
	case Gate:
		return l.passing(t)
	case Inspect:
		return Reviewed{Reviewer: Reviewer{Angle: step.Angle}, OK: true}
	case Integrate:
		return Integrated{Onto: l.Head(), Commit: l.commit()}
	default:
		return ProofCommitted{Tip: l.commit()}
	}
}

// succeed takes the first due step well, some times over.
func (l *life) succeed(steps int) {
	l.t.Helper()
	for range steps {
		next := l.Next()
		if len(next) == 0 {
			l.t.Fatalf("there is no step: %s", l)
		}
		l.end(next[0].Task, l.success(next[0]))
	}
}

// finish takes steps well until there is none.
func (l *life) finish() {
	for len(l.Next()) > 0 {
		l.succeed(1)
	}
}

func (l *life) attempt(end AttemptEnd) Attempt {
	commit := l.commit()
	return Attempt{Commit: commit, Tree: commit, End: end}
}

func (l *life) passing(t *Task) Gated {
	return Gated{Report: &proof.Report{OK: true, Commit: t.Head, Color: risk.Highest(l.MinColor, risk.Yellow)}}
}

func (l *life) failing(t *Task) Gated {
	gated := l.passing(t)
	gated.Report.OK = false
	gated.Report.Failures = []proof.Failure{{Rule: proof.Kept, Message: "a test fails"}}
	return gated
}

// String sums the change up as "state: task=phase ...; steps; holds".
func (l *life) String() string {
	var tasks, steps, holds []string
	for _, t := range l.Tasks {
		tasks = append(tasks, t.ID+"="+string(t.Phase))
	}
	for _, step := range l.Next() {
		steps = append(steps, strings.TrimSpace(fmt.Sprint(step.Action, " ", step.Task, " ", step.Angle)))
	}
	for _, hold := range l.Holds() {
		holds = append(holds, string(hold.Kind)+" "+hold.Task)
	}
	text := fmt.Sprintf("%s: %s", l.State, strings.Join(tasks, " "))
	if len(steps) > 0 {
		text += "; next " + strings.Join(steps, ", ")
	}
	if len(holds) > 0 {
		text += "; held " + strings.Join(holds, ", ")
	}
	return text
}
