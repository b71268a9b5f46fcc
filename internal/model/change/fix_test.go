package change

import "testing"

func TestAsksForFix(t *testing.T) {
	for ask, want := range map[string]bool{
		"Fix the fee":                  true,
		"Fixed rounding":               true,
		"An empty cart crashes it":     true,
		"No TypeError without a total": true,
		"Charge a fixed fee":           false,
		"Use the fixture price":        false,
		"Raise the fee":                false,
	} {
		var c Change
		c.Ask = ask
		if got := c.AsksForFix(); got != want {
			t.Errorf("%q: got %v", ask, got)
		}
	}
}
