package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// changeVersion is the format of change.json and of its journal.
const changeVersion = 2

// object is a JSON object. A migration works on these and not on Go types, so that it stays right when those change.
type object map[string]json.RawMessage

// moveTo moves those of the named members that are there to another object.
func (o object) moveTo(other object, names ...string) {
	for _, name := range names {
		if value, there := o[name]; there {
			other[name] = value
			delete(o, name)
		}
	}
}

func set[T object | []object | string | int | bool | map[string]string | []string](o object, name string, value T) {
	o[name], _ = json.Marshal(value) // none of these types can fail
}

// version1Recipes holds how version 1 delivered the changes of each origin.
var version1Recipes = map[string]string{
	"requirement": `{"source": "requirement"}`,
	"ask":         `{"source": "ask"}`,
	"board":       `{"source": "board"}`,
	"plan":        `{"source": "plan", "graph": true, "trustsPlanned": true}`,
	"spike": `{"source": "spike", "tasks": {"prompt": "spike", "rules": "spike"},
		"graph": true, "competing": true, "noTester": true, "reviews": "red"}`,
	"proposal": `{"source": "proposal", "closing": {"byPlanner": true, "prompt": "propose", "rules": "draft"},
		"noTester": true, "reviews": "never", "ending": "commit"}`,
}

// changeV1 and taskV1 hold the members of version 1 that version 2 is worked out from.
type changeV1 struct {
	ID, Origin, State, Reason, Hash, BoardTask, Target string
	TestsFirst                                         bool
	Plan                                               object
	Tasks                                              []object
}

type taskV1 struct {
	Built, Integrated bool
	Work, Replan      object
	Answers           []object
	Failure           string
}

// fromVersion1 rewrites a record or an entry of a journal. Version 1 kept the closing task's work in the change, the
// origin in place of a recipe, and flags in place of phases.
func fromVersion1(data []byte) ([]byte, error) {
	var old changeV1
	var c object
	if err := errors.Join(json.Unmarshal(data, &old), json.Unmarshal(data, &c)); err != nil {
		return nil, err
	}
	source := old.Origin
	if old.BoardTask != "" {
		source = "board"
	}
	if version1Recipes[source] == "" {
		return nil, fmt.Errorf("%q is not an origin", source)
	}
	c["recipe"] = json.RawMessage(version1Recipes[source])
	set(c, "interrupted", old.Reason == "interrupted")
	if source == "requirement" {
		set(c, "delivers", map[string]string{old.ID: old.Hash})
	}
	if old.Plan != nil {
		old.Plan.moveTo(c, "criteria", "protected", "verify", "delivers")
		set(c, "plan", old.Plan)
	}
	for i, t := range old.Tasks {
		if err := old.rewriteTask(c, t, i == len(old.Tasks)-1); err != nil {
			return nil, err
		}
	}
	set(c, "tasks", old.Tasks)
	return json.Marshal(c)
}

func (old changeV1) rewriteTask(c, t object, closing bool) error {
	var was taskV1
	data, err := json.Marshal(t)
	if err := errors.Join(err, json.Unmarshal(data, &was)); err != nil {
		return err
	}
	if t == nil {
		return errors.New("a task is null")
	}
	if closing {
		was.Work = object{}
		c.moveTo(was.Work, "base", "floor", "head", "conflicts", "gate", "review")
		set(t, "work", was.Work)
	}
	set(t, "phase", old.phaseOf(was, closing))
	if was.Built {
		set(t, "answersSeen", len(was.Answers))
	}
	set(t, "feedback", old.feedbackOf(was.Failure))
	return nil
}

// phaseOf puts all built work before its gate. The event Migrated then moves it past the verdicts that it has.
func (old changeV1) phaseOf(t taskV1, closing bool) string {
	switch {
	case t.Integrated, closing && (old.State == "ready" || old.State == "landed"):
		return "done"
	case t.Work == nil:
		return "pending"
	case t.Replan != nil:
		return "replanning"
	case closing && old.TestsFirst:
		return "testing"
	case !t.Built:
		return "building"
	}
	return "gating"
}

func (old changeV1) feedbackOf(failure string) object {
	feedback := object{}
	conflictStart := "The work was merged with what is now on " + old.Target + ", and conflicts in: "
	if rest, conflicts := strings.CutPrefix(failure, conflictStart); conflicts {
		files, _, _ := strings.Cut(rest, "\n")
		set(feedback, "conflicts", []string{files})
		set(feedback, "conflictsWith", old.Target)
		_, failure, _ = strings.Cut(rest, "\n\n")
	}
	text, fromReview := strings.CutPrefix(failure, "The tests passed, but the reviewer refused the change:\n\n")
	set(feedback, "text", text)
	set(feedback, "fromReview", fromReview)
	return feedback
}
