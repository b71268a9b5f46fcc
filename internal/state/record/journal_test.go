package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"sluice/internal/base/git"
	"sluice/internal/model/change"
	"sluice/internal/model/proof"
	"sluice/internal/testkit/gittest"
)

const planTasks = 5

func must[T *change.Change | []byte](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func storeWithPlan(t *testing.T) *Store {
	t.Helper()
	s := NewStore(gittest.New(t).Repo, "")
	begun := change.Begun{Objective: change.Objective{Plan: &change.Plan{}}, Recipe: change.Recipe{Graph: true}}
	for n := range planTasks {
		begun.Objective.Assignments = append(begun.Objective.Assignments, change.Assignment{ID: fmt.Sprint("t", n)})
	}
	must(s.Apply("plan", begun, change.TakenUp{Options: change.Options{MaxAttempts: 1000}}, change.StepEnded{
		Step: change.Step{Action: change.Sync, Task: "plan"}, Outcome: change.Synced{Work: change.WorkOn(base)},
	}, change.BranchFound{}))
	return s
}

// base is the one commit that all the work stays on. It need not exist.
const base = "base"

// step does to a task a little of all that steps do.
func step(id string, n int) func(*Tx) error {
	ended := func(action change.Action, from git.ID, outcome change.Outcome) change.StepEnded {
		return change.StepEnded{Step: change.Step{Action: action, Task: id}, From: from, Outcome: outcome}
	}
	attempt := change.Attempt{Commit: base, End: change.Failed}
	attempt.Handoff.Waivers = []proof.Waiver{{Name: fmt.Sprint(n % 3), Reason: id}}
	if n%11 == 0 && id != "t0" {
		attempt.End = change.Asked
	}
	built := ended(change.Build, base, attempt)
	built.Call = &change.Call{Caller: "builder", Usage: change.Usage{Calls: 1}, Advice: fmt.Sprint(n%7, "\"\n}\n")}
	return func(tx *Tx) error {
		return tx.Apply(ended(change.Start, "", change.Started{}), built,
			ended(change.Gate, base, change.Gated{Report: &proof.Report{OK: true}}),
			ended(change.Inspect, base, change.Reviewed{OK: true, Minor: []string{fmt.Sprint(n)}}))
	}
}

// timeless reads the record as another process would.
func timeless(s *Store) []byte {
	c := must(NewStore(s.repo, "").Get("plan"))
	c.Created, c.Updated = time.Time{}, time.Time{}
	for i := range c.Notes {
		c.Notes[i].At = c.Created
	}
	return must(json.Marshal(c))
}

func TestAJournalReadsAsWholeWrites(t *testing.T) {
	journaled, whole, random := storeWithPlan(t), storeWithPlan(t), rand.New(rand.NewPCG(1, 0))
	for n := range 150 {
		id, given := fmt.Sprint("t", random.IntN(planTasks)), must(journaled.Latest("plan"))
		was := must(json.Marshal(given))
		must(whole.Update("plan", step(id, n)))
		switch random.IntN(10) {
		case 0:
			must(NewStore(journaled.repo, "").Update("plan", step(id, n)))
		case 1:
			must([]byte{}, journaled.Flush("plan"))
			fallthrough
		default:
			must(journaled.UpdateTasks("plan", []string{id}, step(id, n)))
		}
		if got, want := timeless(journaled), timeless(whole); !bytes.Equal(got, want) {
			t.Fatalf("after step %d:\n%s\nwant\n%s", n, got, want)
		}
		if !bytes.Equal(was, must(json.Marshal(given))) {
			t.Fatalf("step %d edited a change that was handed out", n)
		}
	}
}

func TestADamagedJournal(t *testing.T) {
	for name, c := range map[string]struct {
		damage   func([]byte) []byte
		attempts int
		state    change.State
	}{
		"cut off by a crash": {func(j []byte) []byte { return j[:len(j)-9] }, 2, change.Building},
		"edited":             {func(j []byte) []byte { return bytes.Replace(j, []byte(`"attempts":2`), []byte(`"attempts":0`), 1) }, 2, change.Waiting},
	} {
		s := storeWithPlan(t)
		for range 2 {
			must(s.UpdateTasks("plan", []string{"t0"}, step("t0", 1)))
		}
		file := filepath.Join(s.ChangeDir("plan"), journalFile)
		must([]byte{}, os.WriteFile(file, c.damage(must(os.ReadFile(file))), 0o600))
		must(NewStore(s.repo, "").UpdateTasks("plan", []string{"t0"}, step("t0", 1)))
		if got := must(s.Get("plan")); got.Task("t0").Attempts != c.attempts || got.State != c.state {
			t.Errorf("%s: %d attempts and %s, want %d and %s", name, got.Task("t0").Attempts, got.State, c.attempts, c.state)
		}
	}
}
