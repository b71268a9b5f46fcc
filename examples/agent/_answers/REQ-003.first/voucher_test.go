package tab

import "testing"

func TestAVoucherLowersTheTotal(t *testing.T) {
	got, err := Total(Item{Name: "soup", Price: 650}, Voucher(200))
	if got != 450 || err != nil {
		t.Errorf("got %d, %v; want 450", got, err)
	}
}

func TestAVoucherIsNeverPaidOut(t *testing.T) {
	got, err := Total(Item{Name: "soup", Price: 650}, Voucher(2000))
	if got != 0 || err != nil {
		t.Errorf("got %d, %v; want 0", got, err)
	}
}
