package gate

import (
	"testing"

	"sluice/internal/base/testreport"
)

func TestDiffersLittle(t *testing.T) {
	for _, tt := range []struct {
		a, b string
		want bool
	}{
		{"count at 1700000000123", "count at 1700000000456", true},
		{"saves user kxqjw", "saves user a81bd", true},
		{"saves", "loads", false},
		{"saves a user", "loads an order", false},
	} {
		if got := differsLittle(tt.a, tt.b); got != tt.want {
			t.Errorf("%q and %q: got %v", tt.a, tt.b, got)
		}
	}
}

func TestTimesSpelt(t *testing.T) {
	for _, tt := range []struct {
		text, name string
		want       int
	}{
		{`test("adds", f); test("adds up", f)`, "adds", 1},
		{`func TestAdd(t *testing.T) {}; func TestAddUp(t *testing.T) {}`, "TestAdd", 1},
		{`{name: "two words"}`, "TestAdd/two_words", 1},
		{`test("adds " + n, f)`, "adds 1", 0},
	} {
		if got := timesSpelt([]byte(tt.text), Test{Case: testreport.Case{Name: tt.name}}); got != tt.want {
			t.Errorf("%q in %s: got %d", tt.name, tt.text, got)
		}
	}
}
