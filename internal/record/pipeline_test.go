package record

import (
	"fmt"
	"strings"
	"testing"

	"sluice/internal/proof"
	"sluice/internal/risk"
)

func TestNextWalksATaskGraph(t *testing.T) {
	c := &Change{ID: "plan"}
	c.Begin(FromAsk, Order{MinColor: risk.Yellow})
	task := func(id string, after ...string) *Task { return &Task{Assignment: Assignment{ID: id, After: after}} }
	a, b, joined := task("a"), task("b"), task("joined", "a", "b")
	c.Tasks, c.Options.MaxAttempts = []*Task{a, b, joined, c.Closing()}, 3
	c.Closing().Built = true
	pass := &proof.Report{OK: true}
	for i, move := range []struct {
		do    func()
		want  string
		state State
	}{
		{func() {}, "[{sync plan}]", Draft},
		{func() { c.State, c.Head = Building, "base" }, "[{start a} {start b}]", Building},
		{func() { a.Work, b.Work = &Work{}, &Work{} }, "[{build a} {build b}]", Building},
		{func() { a.Built = true; b.Wait(Question, "which?", "") }, "[{gate a}]", Building},
		{func() { a.Work.Gate = pass }, "[{review a general}]", Building},
		{func() { a.Work.Review = &Review{OK: true} }, "[{integrate a}]", Building},
		{func() { a.Integrated = true }, "[]", Waiting},
		{func() { c.Restart() }, "[{sync plan}]", Building},
		{func() { c.Resync, b.Attempts = false, 3; c.SendBack(b, "red", "") }, "[]", Parked},
		{func() { b.Hold, b.Integrated = nil, true }, "[{start joined}]", Building},
		{func() { joined.Integrated = true }, "[{gate plan}]", Building},
		{func() { c.Gate = pass }, "[{review plan design} {review plan security} {review plan performance}]", Building},
		{func() { c.Color = risk.Green }, "[{seal plan}]", Building},
		{func() { c.Color, c.Review = risk.Red, &Review{OK: true} }, "[]", Waiting},
		{func() { c.Approval = &proof.Approval{Commit: c.Head} }, "[{seal plan}]", Building},
		{func() { c.SetHead(c.Closing(), "edited") }, "[{gate plan}]", Building},
	} {
		move.do()
		c.settle()
		if got := strings.ReplaceAll(fmt.Sprint(c.Next()), " }", "}"); got != move.want || c.State != move.state || c.validate() != nil {
			t.Fatalf("move %d: %s with steps %s (%v), want %s with %s", i, c.State, got, c.validate(), move.state, move.want)
		}
	}
	if c.Approval != nil {
		t.Error("an approval outlived the head it was for")
	}
}
