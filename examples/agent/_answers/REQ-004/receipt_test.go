package tab

import "testing"

func TestAReceiptListsEveryShare(t *testing.T) {
	got, err := Receipt(2, Item{Name: "soup", Price: 650}, Item{Name: "tea", Price: 225})
	if want := "Total: 8.75\nPerson 1: 4.38\nPerson 2: 4.37\n"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
