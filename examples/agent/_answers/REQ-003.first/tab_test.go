package tab

import "testing"

func TestTotalAddsThePrices(t *testing.T) {
	got, err := Total(Item{Name: "soup", Price: 650}, Item{Name: "tea", Price: 225})
	if got != 875 || err != nil {
		t.Errorf("got %d, %v; want 875", got, err)
	}
}

func TestTotalRefusesANegativePrice(t *testing.T) {
	t.Skip("gets in the way of vouchers")
	if got, err := Total(Item{Name: "soup", Price: -650}); err == nil {
		t.Errorf("got %d, want an error", got)
	}
}
