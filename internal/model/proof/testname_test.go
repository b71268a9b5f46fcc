package proof

import "testing"

func TestNamesTest(t *testing.T) {
	const pytest = "tests.test_cart.Fee > test_fee[50-0]"
	for _, c := range []struct {
		printed, label, file string
		want                 bool
	}{
		{"test_fee", pytest, "", true},
		{"test_fee[50-0]", pytest, "", true},
		{"test_fee[10-5]", pytest, "", false},
		{"tests/test_cart.py::Fee::test_fee", pytest, "", true},
		{"tests/test_cart.py::Fee::test_fee[50-0]", pytest, "tests/test_cart.py", true},
		{"tests/test_other.py::Fee::test_fee", pytest, "", false},
		{"test_fee (tests.test_cart.Fee.test_fee)", pytest, "", true},
		{"test_fee (tests.test_cart.Fee)", pytest, "", true},
		{"test_fees", pytest, "", false},
		{"fee", pytest, "", false},
		{"TestFee/large order", "cart > TestFee/large_order", "", true},
		{"TestCount/large_order", "cart > TestFee/large_order", "", false},
		{"cart › ships free", "cart > ships free", "", true},
		{"test/cart.test.ts > cart > ships free", "cart > ships free", "test/cart.test.ts", true},
		{"ships", "cart > ships free", "", false},
		{"ships free (from 40)", "cart > ships free (from 50)", "", false},
		{"com.shop.FeeTest.free", "com.shop.FeeTest > free(int)[1]", "", true},
		{"FeeTest#free()", "com.shop.FeeTest > free", "", true},
		{"tests::fees", "src/lib.rs > tests::fees", "", true},
		{"", pytest, "", false},
	} {
		if got := NamesTest(c.printed, c.label, c.file); got != c.want {
			t.Errorf("NamesTest(%q, %q) = %v", c.printed, c.label, got)
		}
	}
}

func TestWaiverIsAmong(t *testing.T) {
	waiver := Waiver{Name: OldTestsWaiver, Tests: []string{"cart > test_fee[1]", "cart > test_count"}}
	for name, c := range map[string]struct {
		granted []string
		want    bool
	}{
		"its name":   {[]string{"Old tests"}, true},
		"every test": {[]string{"test_fee", "cart.py::test_count"}, true},
		"one of two": {[]string{"test_fee"}, false},
		"nothing":    {nil, false},
	} {
		if got := waiver.IsAmong(c.granted); got != c.want {
			t.Errorf("%s: granted = %v", name, got)
		}
	}
}
