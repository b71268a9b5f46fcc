package change

import (
	"encoding/json"
	"errors"
	"testing"

	"sluice/internal/base/risk"
	"sluice/internal/model/proof"
)

var (
	yellow = Objective{MinColor: risk.Yellow, Hash: "first"}
	red    = Objective{MinColor: risk.Red, Hash: "first"}
)

func graphOf(assignments ...Assignment) Objective {
	return Objective{MinColor: risk.Yellow, Hash: "first", Assignments: assignments}
}

// failGate has a task that is at its builder fail one more gate.
func (l *life) failGate(task string) {
	l.end(task, l.attempt(Finished))
	l.end(task, l.failing(l.Task(task)))
}

func (l *life) park() {
	l.succeed(1)
	for range maxAttempts {
		l.failGate(id)
	}
}

func (l *life) object(angle Angle) { l.end(id, Reviewed{Reviewer: Reviewer{Angle: angle}, Text: "no"}) }

type transition struct {
	name      string
	objective Objective
	options   Options
	do        func(l *life)
	want      string
}

func runTransitions(t *testing.T, recipe Recipe, transitions []transition) {
	for _, tt := range transitions {
		t.Run(tt.name, func(t *testing.T) {
			l := begin(t, tt.objective, recipe, tt.options)
			tt.do(l)
			if got := l.String(); got != tt.want {
				t.Errorf("got  %s\nwant %s", got, tt.want)
			}
		})
	}
}

func TestTheWayToReady(t *testing.T) {
	after := func(steps int) func(*life) { return func(l *life) { l.succeed(steps) } }
	runTransitions(t, plainRecipe, []transition{
		{"admitted", yellow, Options{}, after(0), "draft: c=building; next sync c"},
		{"synced", yellow, Options{}, after(1), "building: c=building; next build c"},
		{"built", yellow, Options{}, after(2), "building: c=gating; next gate c"},
		{"gated", yellow, Options{}, after(3), "building: c=reviewing; next review c general"},
		{"gated, with no review", yellow, Options{NoReview: true}, after(3), "building: c=integrating; next prove c"},
		{"reviewed", yellow, Options{}, after(4), "building: c=integrating; next prove c"},
		{"proved", yellow, Options{}, after(5), "ready: c=done"},
		{"red starts with a tester", red, Options{}, after(1), "building: c=testing; next build c"},
		{"red after its tester", red, Options{}, after(2), "building: c=building; next build c"},
		{
			"red keeps its panel", red,
			Options{NoReview: true},
			after(4),
			"building: c=reviewing; next review c design, review c security, review c performance",
		},
		{"red needs a person", red, Options{}, (*life).finish, "waiting: c=integrating; held approval c"},
		{"red is approved", red, Options{}, func(l *life) {
			l.finish()
			l.apply(Approved{Decider: person})
		}, "building: c=integrating; next prove c"},
	})
}

func TestSetbacks(t *testing.T) {
	runTransitions(t, plainRecipe, []transition{
		{"a failed gate sends back", yellow, Options{}, func(l *life) {
			l.succeed(1)
			l.failGate(id)
		}, "building: c=building; next build c"},
		{"the last failure parks", yellow, Options{}, (*life).park, "parked: c=building; held limit c"},
		{"or calls a planner", yellow, Options{Replan: true}, (*life).park, "building: c=replanning; next replan c"},
		{"a planner without a way parks", yellow, Options{Replan: true}, func(l *life) {
			l.park()
			l.end(id, Replanned{Doubts: "none"})
		}, "parked: c=building; held limit c"},
		{"a planner is called once", yellow, Options{Replan: true}, func(l *life) {
			l.park()
			l.succeed(1)
			l.failGate(id)
		}, "parked: c=building; held limit c"},
		{"a call that was cut off costs nothing", yellow, Options{}, func(l *life) {
			l.succeed(1)
			for range maxAttempts + 1 {
				l.end(id, l.attempt(CutOff))
			}
		}, "building: c=building; next build c"},
		{"a question waits", yellow, Options{}, func(l *life) {
			l.succeed(1)
			l.end(id, l.attempt(Asked))
		}, "waiting: c=building; held question c"},
		{"changing nothing twice waits", yellow, Options{}, func(l *life) {
			l.succeed(1)
			l.end(id, l.attempt(ChangedNothing))
			l.end(id, l.attempt(ChangedNothing))
		}, "waiting: c=building; held unchanged c"},
		{"the same files again park", yellow, Options{}, func(l *life) {
			l.succeed(1)
			same := l.attempt(Finished)
			l.end(id, same)
			l.end(id, l.failing(l.Closing()))
			l.end(id, same)
		}, "parked: c=building; held limit c"},
		{"a KO sends back", yellow, Options{}, func(l *life) {
			l.succeed(3)
			l.object(General)
		}, "building: c=building; next build c"},
		{"no verdict costs an attempt", yellow, Options{}, func(l *life) {
			l.succeed(3)
			l.end(id, NoVerdict{Reviewer: Reviewer{Angle: General}})
		}, "parked: c=reviewing; held limit c"},
		{"only who objected looks again", red, Options{}, func(l *life) {
			l.succeed(6)
			l.object(Performance)
			l.succeed(2)
		}, "building: c=reviewing; next review c performance"},
		{"a gate on an old head is dropped", yellow, Options{}, func(l *life) {
			l.succeed(2)
			late := StepEnded{Step: l.Next()[0], From: l.Head(), Outcome: l.passing(l.Closing())}
			l.apply(Adopted{Base: l.Base(), Head: l.commit()}, late)
		}, "building: c=gating; next sync c"},
	})
}

func TestWhatBefallsAChange(t *testing.T) {
	ready := func(events ...Event) func(*life) {
		return func(l *life) {
			l.finish()
			l.apply(events...)
		}
	}
	parked := func(events ...Event) func(*life) {
		return func(l *life) {
			l.park()
			l.apply(events...)
		}
	}
	reworded := Objective{MinColor: risk.Yellow, Hash: "second"}
	runTransitions(t, plainRecipe, []transition{
		{"the same wording", yellow, Options{}, ready(Revised{yellow}, Retried{}), "ready: c=done"},
		{"other wording", yellow, Options{}, ready(Revised{reworded}), "building: c=building; next sync c"},
		{"a higher color", yellow, Options{}, ready(Revised{red}), "building: c=gating; next sync c"},
		{"its parent changed", yellow, Options{}, ready(Voided{Reason: "why"}), "building: c=gating; next sync c"},
		{"a note on proved work", yellow, Options{}, ready(Answered{person, "more"}), "building: c=building; next sync c"},
		{"tampering", yellow, Options{}, ready(Distrusted{"what"}), "waiting: c=done; held tampered c"},
		{"tampering that was meant", yellow, Options{}, ready(Distrusted{"what"}, Approved{Decider: person}), "ready: c=done"},
		{
			"voided while distrusted", yellow,
			Options{},
			ready(Distrusted{"what"}, Voided{}, Approved{Decider: person}),
			"building: c=integrating; next sync c",
		},
		{"lost work", yellow, Options{}, ready(WorkLost{"gone"}), "draft: c=building; next sync c"},
		{"a landing", yellow, Options{}, ready(Merged{Into: "main"}, Voided{}), "landed: c=done"},
		{"a rejection", yellow, Options{}, parked(Dropped{Decider: person}), "rejected: c=building"},
		{"a retry judges before it builds", yellow, Options{}, parked(Retried{}), "building: c=gating; next sync c"},
		{"an answer builds", yellow, Options{}, parked(Answered{person, "so"}), "building: c=building; next sync c"},
		{"voiding lifts no hold", yellow, Options{}, parked(Voided{}), "parked: c=building; held limit c"},
		{"an incident", yellow, Options{}, func(l *life) { l.apply(IncidentOpened{}) }, "waiting: c=building; held incident c"},
	})
}

func TestAGraph(t *testing.T) {
	three := graphOf(assigned("a"), assigned("b"), assigned("j", "a", "b"))
	manual := assigned("m", "a")
	manual.Manual = true
	runTransitions(t, graphRecipe, []transition{
		{
			"independent tasks start together", three,
			Options{},
			func(l *life) { l.succeed(1) },
			"building: a=pending b=pending j=pending c=gating; next start a, start b",
		},
		{"one waits while the other goes on", three, Options{}, func(l *life) {
			l.succeed(2)
			l.end("a", l.attempt(Asked))
		}, "building: a=building b=pending j=pending c=gating; next start b; held question a"},
		{
			"a task follows those before it", three,
			Options{},
			func(l *life) { l.succeed(11) },
			"building: a=done b=done j=pending c=gating; next start j",
		},
		{"a conflict goes back to its builder", three, Options{}, func(l *life) {
			l.succeed(5)
			l.end("a", Integrated{Onto: l.Head(), Commit: l.commit(), Conflicts: []string{"f"}})
		}, "building: a=building b=pending j=pending c=gating; next build a, start b"},
		{"a merge with an old head is dropped", three, Options{}, func(l *life) {
			l.succeed(5)
			l.end("a", Integrated{Onto: l.commit(), Commit: l.commit()})
		}, "building: a=integrating b=pending j=pending c=gating; next integrate a, start b"},
		{
			"a lone task has no gate of its own", graphOf(assigned("a")),
			Options{},
			func(l *life) { l.succeed(3) },
			"building: a=integrating c=gating; next integrate a",
		},
		{
			"a person's task comes last", graphOf(assigned("a"), manual),
			Options{},
			(*life).finish,
			"waiting: a=done m=pending c=integrating; held manual m",
		},
		{"an edited plan keeps what is done", three, Options{}, func(l *life) {
			l.succeed(6)
			edited := graphOf(assigned("b"), assigned("a"))
			edited.Assignments[1].Covers[0].Key = "new"
			edited.Hash, edited.Reworded = "second", map[string]Assignment{}
			l.apply(Revised{edited})
		}, "building: a=done b=pending a+=pending c=gating; next sync c"},
	})
}

func TestARefusedDecisionChangesNothing(t *testing.T) {
	secret := proof.Refusals{{Path: ".env", Real: true}}
	for name, tt := range map[string]struct {
		do    func(l *life)
		event Event
	}{
		"approving what is being built": {func(l *life) { l.succeed(1) }, Approved{Decider: person}},
		"approving a failed proof":      {(*life).park, Approved{Decider: person}},
		"answering no task":             {(*life).park, Answered{Decider{Task: "x"}, "so"}},
		"accepting no offer":            {(*life).finish, OfferDecided{Name: "decision-1", Accept: true}},
		"rejecting what has landed":     {func(l *life) { l.apply(Merged{}) }, Dropped{Decider: person}},
		"approving one's own secret": {func(l *life) {
			l.succeed(1)
			for range maxAttempts {
				attempt := l.attempt(BrokeGuard)
				attempt.LeftOut.Refused = secret
				l.end(id, attempt)
			}
		}, Approved{Decider: person}},
	} {
		t.Run(name, func(t *testing.T) {
			l := begin(t, yellow, plainRecipe, Options{})
			tt.do(l)
			before, _ := json.Marshal(l.Change)
			if _, refused := errors.AsType[RefusedError](l.Apply(tt.event, when)); !refused {
				t.Fatalf("it was not refused: %s", l)
			}
			if after, _ := json.Marshal(l.Change); string(after) != string(before) {
				t.Errorf("it became\n%s\nfrom\n%s", after, before)
			}
		})
	}
}
