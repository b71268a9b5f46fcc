package record

import (
	"fmt"
	"slices"
	"testing"

	"sluice/internal/base/document"
	"sluice/internal/model/change"
)

// version1 returns a record with some members for the change and for its closing task.
func version1(ofChange, ofTask string) []byte {
	return document.WithChecksum(fmt.Appendf(nil, `{"version":1,"id":"c","origin":"requirement","state":"building",`+
		`"target":"main","hash":"h","color":"yellow","base":"b","floor":"b","head":"h","calls":{},%s`+
		`"tasks":[{%s"id":"c"}]}`, ofChange, ofTask))
}

func TestVersion1GetsItsPhases(t *testing.T) {
	const (
		built    = `"built":true,`
		passed   = `"gate":{"ok":true,"commit":"h"},`
		reviewed = passed + `"review":{"ok":true},`
	)
	for _, tt := range []struct {
		ofChange, ofTask string
		want             change.Phase
	}{
		{"", "", change.Writing},
		{`"testsFirst":true,`, built, change.Testing},
		{"", `"replan":{"kind":"limit"},`, change.Replanning},
		{"", built, change.Gating},
		{passed, built, change.Reviewing},
		{passed + `"options":{"noReview":true},`, built, change.Integrating},
		{reviewed, built, change.Integrating},
		{reviewed + `"state":"ready",`, built, change.Done},
	} {
		c, _, err := restore(version1(tt.ofChange, tt.ofTask), nil)
		if err != nil {
			t.Fatalf("%s %s: %v", tt.ofChange, tt.ofTask, err)
		}
		if got := c.Closing().Phase; got != tt.want || c.Head() != "h" || c.Delivers["c"] != "h" {
			t.Errorf("%s %s: %s at %q, delivering %v; want %s", tt.ofChange, tt.ofTask, got, c.Head(), c.Delivers, tt.want)
		}
	}
}

func TestVersion1KeepsWhatTheBuilderIsTold(t *testing.T) {
	const (
		refused  = "The tests passed, but the reviewer refused the change:\n\nNo."
		conflict = "The work was merged with what is now on main, and conflicts in: a, b\n" +
			"Resolve the conflicts, keeping what both sides meant, and remove the markers."
	)
	for _, failure := range []string{"", "A test fails.", refused, conflict, conflict + "\n\n" + refused} {
		c, _, err := restore(version1("", fmt.Sprintf(`"failure":%q,`, failure)), nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := c.Closing().Feedback.String(); got != failure {
			t.Errorf("%q became %q", failure, got)
		}
	}
}

func TestVersion1JournalIsReplayed(t *testing.T) {
	const head = `{"version":1,"id":"c","origin":"plan","state":"building","base":"b","head":"b","calls":{},`
	const closing = `{"id":"c","built":true}]}`
	record := document.WithChecksum([]byte(head + `"revision":1,"plan":{"path":"p","verify":["make"]},` +
		`"tasks":[{"id":"a"},{"id":"b"},` + closing))
	journal := document.WithChecksum([]byte(head + `"revision":2,` +
		`"tasks":[{"id":"a","built":true,"work":{"base":"b","head":"x","gate":{"ok":true,"color":"yellow"}}},` + closing))
	c, edited, err := restore(record, journal)
	if err != nil || edited {
		t.Fatal(err, edited)
	}
	want := []change.Step{{Action: change.Inspect, Task: "a", Angle: change.General}, {Action: change.Start, Task: "b"}}
	if got := c.Next(); !slices.Equal(got, want) || !slices.Equal(c.Verify, []string{"make"}) {
		t.Errorf("next are %v, verified by %v", got, c.Verify)
	}
}
