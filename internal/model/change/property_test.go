package change

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sluice/internal/base/config"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/model/proof"
)

// world takes a change through random events, and keeps its own account of what has been shown.
type world struct {
	*life
	random *rand.Rand
	// underWay holds the steps that have begun. They end in any order, with other events between.
	underWay []StepEnded
	passed   map[git.ID]bool
	// builds counts each task's attempts since it was last given new ones.
	builds map[string]int
	events []string
}

func pick[T comparable](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func newWorld(t *testing.T, seed uint64) *world {
	random := rand.New(rand.NewPCG(seed, 0))
	w := &world{random: random, passed: map[git.ID]bool{}, builds: map[string]int{}}
	recipe := pick(random, plainRecipe, graphRecipe)
	w.life = begin(w.reporter(t, seed), w.objective(recipe), recipe, w.options())
	return w
}

type reporter struct {
	*testing.T
	world *world
	seed  uint64
}

func (w *world) reporter(t *testing.T, seed uint64) fatalist { return reporter{t, w, seed} }

func (r reporter) Fatalf(format string, args ...any) {
	last := r.world.events[max(len(r.world.events)-8, 0):]
	r.T.Fatalf("seed %d: %s\nafter %q", r.seed, fmt.Sprintf(format, args...), last)
}

func (w *world) options() Options {
	return Options{
		MaxAttempts: maxAttempts, Replan: w.oneIn(2), NoReview: w.oneIn(5),
		Depth: pick(w.random, "", config.Light, config.Thorough),
	}
}

func (w *world) oneIn(n int) bool { return w.random.IntN(n) == 0 }

func (w *world) objective(recipe Recipe) Objective {
	objective := Objective{
		MinColor: pick(w.random, risk.Green, risk.Yellow, risk.Red),
		Hash:     pick(w.random, "first", "second"), Criteria: pick(w.random, "", "it works"),
	}
	if !recipe.Graph {
		return objective
	}
	objective.Reworded = map[string]Assignment{}
	for n := range 1 + w.random.IntN(4) {
		assignment := assigned(fmt.Sprint("t", n))
		assignment.Brief = pick(w.random, "this", "that")
		assignment.Manual = n == 2
		if n > 0 && w.oneIn(2) {
			assignment.After = []string{fmt.Sprint("t", w.random.IntN(n))}
		}
		objective.Assignments = append(objective.Assignments, assignment)
	}
	return objective
}

// beginSteps starts the steps that are due, as a scheduler would: a task has one at a time, but for its reviewers.
func (w *world) beginSteps() {
	for _, step := range w.Next() {
		busy := slices.ContainsFunc(w.underWay, func(other StepEnded) bool {
			reviews := step.Action == Inspect && other.Step.Action == Inspect && step != other.Step
			return step.Action == Sync || other.Step.Action == Sync || step.Task == other.Step.Task && !reviews
		})
		if !busy {
			w.underWay = append(w.underWay, StepEnded{Step: step, From: w.Task(step.Task).Head, Outcome: w.outcome(step)})
		}
	}
}

func (w *world) outcome(step Step) Outcome {
	t := w.Task(step.Task)
	if !w.oneIn(3) {
		return w.success(step)
	}
	switch step.Action {
	case Sync:
		work := WorkOn(w.commit())
		if t.HasCommits() {
			work.Head = w.commit()
			work.Conflicts = []string{"f"}[:w.random.IntN(2)]
		}
		return Synced{Work: work, Conflicts: work.Conflicts}
	case Build:
		attempt := w.attempt(pick(w.random, Failed, Failed, Asked, CutOff, BrokeGuard, ChangedNothing))
		if t.Phase == Testing && attempt.End == ChangedNothing {
			attempt.End = WroteTests // a tester may write none
		}
		attempt.AnswersSeen = len(t.Answers)
		attempt.LeftOut = LeftOut{Refused: proof.Refusals{{Path: "key"}}, Uncut: w.commit()}
		return attempt
	case Replan:
		return Replanned{}
	case Gate:
		return w.troubledGate(t)
	case Inspect:
		if w.oneIn(3) {
			return NoVerdict{Reviewer: Reviewer{Angle: step.Angle}}
		}
		return Reviewed{Reviewer: Reviewer{Angle: step.Angle}, Text: "no"}
	case Integrate:
		return Integrated{Onto: w.Head(), Commit: w.commit(), Conflicts: []string{"f"}}
	default:
		return w.success(step)
	}
}

func (w *world) troubledGate(t *Task) Gated {
	if !w.oneIn(3) {
		return w.failing(t)
	}
	gated := w.passing(t)
	gated.Report.Color = pick(w.random, gated.Report.Color, risk.Red)
	gated.Report.Waivers = []proof.Waiver{{Name: "a test"}}[:w.random.IntN(2)]
	return gated
}

// disturbance returns something that people or other changes do, and whether it may give new attempts.
func (w *world) disturbance() (event Event, renews bool) {
	by := person
	if holds := w.Holds(); len(holds) > 1 {
		by.Task = holds[w.random.IntN(len(holds))].Task
	}
	switch w.random.IntN(12) {
	case 0, 1, 2:
		return Approved{Decider: by}, true
	case 3, 4:
		return Answered{by, "so"}, true
	case 5:
		return Retried{}, true
	case 6:
		return Voided{Reason: "why"}, true
	case 7:
		return Revised{w.objective(w.Recipe)}, true
	case 8:
		return Distrusted{"what"}, false
	case 9:
		return SettingsChanged{}, false
	case 10:
		return Adopted{Base: w.commit(), Head: w.commit()}, true
	default:
		return TakenUp{Options: w.options(), Target: "main"}, false
	}
}

func (w *world) endStep() {
	at := w.random.IntN(len(w.underWay))
	ended := w.underWay[at]
	w.underWay = slices.Delete(w.underWay, at, at+1)
	if w.Awaits(ended.Step, ended.From) {
		w.count(ended)
	}
	touched, others := ended.Touches(w.Change), map[string]string{}
	for _, t := range w.Graph() {
		if touched != nil && !slices.Contains(touched, t.ID) {
			others[t.ID] = encoded(t)
		}
	}
	w.events = append(w.events, fmt.Sprintf("%v %T", ended.Step, ended.Outcome))
	w.apply(ended)
	for task, was := range others {
		if encoded(w.Task(task)) != was {
			w.t.Fatalf("the event edited %s, which it does not say it touches", task)
		}
	}
}

func encoded(t *Task) string {
	data, _ := json.Marshal(t)
	return string(data)
}

func (w *world) count(ended StepEnded) {
	task := ended.Step.Task
	switch outcome := ended.Outcome.(type) {
	case Gated:
		w.passed[ended.From] = outcome.Report.OK
	case Attempt:
		if outcome.End != CutOff {
			w.builds[task]++
		}
		if outcome.End == WroteTests {
			w.builds[task] = 0
		}
	case Replanned:
		if outcome.Guidance != "" {
			w.builds[task]-- // a planner grants one more
		}
	case Integrated:
		w.builds[task] -= len(outcome.Conflicts) // a conflict is no fault of the builder, and gives one attempt back
	case Synced:
		w.builds[task] -= len(outcome.Conflicts)
	}
}

func (w *world) disturb() {
	event, renews := w.disturbance()
	w.events = append(w.events, fmt.Sprintf("%T", event))
	err := w.Apply(event, when)
	if _, refused := errors.AsType[RefusedError](err); err != nil && !refused {
		w.t.Fatalf("%T: %v", event, err)
	}
	for _, t := range w.Tasks {
		if renews && t.Tries() == 0 {
			w.builds[t.ID] = 0
		}
	}
}

func (w *world) checkInvariants() {
	if w.State == Ready && !w.passed[w.Head()] {
		w.t.Fatalf("it is ready, and no gate passed its head: %s", w.life)
	}
	if w.State == Ready && w.Color == risk.Red && (w.Approval == nil || w.Approval.Commit != w.Head()) {
		w.t.Fatalf("it is red and ready, and nobody approved its head: %s", w.life)
	}
	if closing := w.Closing(); w.State == Ready && closing.AnswersSeen < len(closing.Answers) {
		w.t.Fatalf("it is ready, and no builder was told the last answer: %s", w.life)
	}
	for _, t := range w.Graph() {
		if w.State == Ready && t.Phase != Done {
			w.t.Fatalf("it is ready before its tasks: %s", w.life)
		}
	}
	for task, builds := range w.builds {
		if builds > maxAttempts {
			w.t.Fatalf("%s had %d attempts: %s", task, builds, w.life)
		}
	}
	if w.State != Ready && len(w.Next()) == 0 && len(w.Holds()) == 0 {
		w.t.Fatalf("it has no step and waits for nothing: %s", w.life)
	}
	if w.Active() != (len(w.Next()) > 0) {
		w.t.Fatalf("its state does not say whether it has a step: %s", w.life)
	}
}

func TestNoSequenceOfEventsBreaksTheRules(t *testing.T) {
	const lives, eventsEach = 2000, 120
	reached := map[State]int{}
	for seed := range uint64(lives) {
		w := newWorld(t, seed)
		for range eventsEach {
			w.beginSteps()
			if len(w.underWay) > 0 && !w.oneIn(8) {
				w.endStep()
			} else {
				w.disturb()
			}
			w.checkInvariants()
			reached[w.State]++
		}
	}
	for _, state := range []State{Draft, Building, Waiting, Parked, Ready} {
		if reached[state] == 0 {
			t.Errorf("no change was ever %s", state)
		}
	}
}
