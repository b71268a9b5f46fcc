package tab

import (
	"fmt"
	"testing"
)

func TestAnAmountHasTwoDecimalPlaces(t *testing.T) {
	for amount, want := range map[Cents]string{1250: "12.50", 7: "0.07", -40: "-0.40"} {
		if got := fmt.Sprint(amount); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
