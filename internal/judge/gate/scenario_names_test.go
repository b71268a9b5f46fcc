package gate

import (
	"testing"

	"sluice/internal/base/testreport"
)

func TestTestsAreNamedAfterOneScenario(t *testing.T) {
	titles := []string{
		"Large orders ship free", "Large orders ship free on Sundays", "Login", "Can't pay by e-mail", "Envío gratis",
		"Eat <n> of <all> cucumbers", "Pay <amount>", "Pay with a voucher", "送料は無料", "Доставка бесплатна", "A/B split",
	}
	names := scenarioNames{idName("SCN-002")}
	titleOf := map[string]string{idName("SCN-002").key: "SCN-002"}
	for _, title := range titles {
		names = names.with(titleName(title))
		titleOf[titleKey(title)] = title
	}
	const isNew, isOld = true, false
	for _, tt := range []struct {
		group, name string
		isNew       bool
		want        string
	}{
		{"shop", "TestLargeOrdersShipFree", isOld, titles[0]},
		{"shop", "TestFee/large_orders_ship_free", isOld, titles[0]},
		{"shop", "TestLargeOrdersShipFree/at_50", isOld, titles[0]},
		{"Large orders ship free", "at 50", isOld, titles[0]},
		{"", "fees::large_orders_ship_free", isOld, titles[0]},
		{"", "Shipping - Large orders ship free - Examples - Example #1.2", isOld, titles[0]},
		{"", "large orders ship free from 50", isNew, titles[0]},
		{"", "large orders ship free from 50", isOld, ""},
		{"", "large orders ship freely", isNew, ""},
		{"", "large orders ship free on Sundays", isNew, titles[1]},
		{"Large orders ship free", "Login", isNew, "Login"},
		{"tests.test_a", "test_login[ann-secret]", isOld, "Login"},
		{"Login", "takes a password", isNew, "Login"},
		{"Login", "takes a password", isOld, ""},
		{"example.com/app/login", "TestHash", isNew, ""},
		{"", "rejects a bad login", isNew, ""},
		{"", "test_cant_pay_by_email", isOld, titles[3]},
		{"", "Can't pay by e-mail", isOld, titles[3]},
		{"", "test_envio_gratis", isOld, titles[4]},
		{"", "ENVÍO GRATIS", isOld, titles[4]},
		{"", "TestFeatures/Eat_5_of_12_cucumbers#01", isOld, titles[5]},
		{"", "test_eat_n_of_all_cucumbers[5-12]", isOld, titles[5]},
		{"", "Eat <n> of <all> cucumbers", isOld, titles[5]},
		{"", "Pay 5 euros", isNew, titles[6]},
		{"", "pay slips are printed", isOld, ""},
		{"", "Pay with a voucher", isNew, titles[7]},
		{"", "test送料は無料", isOld, titles[8]},
		{"", "TestДоставкаБесплатна", isOld, titles[9]},
		{"", "TestSplit/A/B_split", isOld, titles[10]},
		{"", "test_scn_002_totals", isOld, "SCN-002"},
		{"", "SCN-0021", isNew, ""},
	} {
		test := Test{Case: testreport.Case{Group: tt.group, Name: tt.name}}
		if got := titleOf[names.keyFor(nameOf(test), tt.isNew)]; got != tt.want {
			t.Errorf("%q, new %v: stands for %q, want %q", test.ID(), tt.isNew, got, tt.want)
		}
	}
}

func TestMappedTestsAreFoundAsRunnersPrintThem(t *testing.T) {
	tests := witnesses{files: func() ([]testFile, error) {
		return []testFile{{name: "tests/tax.py", text: "def test_rounds_up(self):"}}, nil
	}}
	for _, c := range []testreport.Case{
		{Group: "shop/fee", Name: "TestFee/at_50"},
		{Group: "shop/fee", Name: "TestFee/at_51"},
		{Group: "tests.test_fee.TestSmall", Name: "test_costs[1]"},
		{Group: "Fees", Name: "are free, at last"},
		{Name: "free"},
	} {
		tests.reported = append(tests.reported, witness{Test: Test{Case: c, Label: c.ID()}})
	}
	for said, want := range map[string]int{
		"TestFee/at_50": 1, "--- PASS: TestFee/at_50 (0.00s)": 1, "`TestFee`": 2, "shop/fee > TestFee/at_51": 1,
		"TestFee/at_50, TestFee/at_51": 2, "tests/test_fee.py::TestSmall::test_costs": 1, "test_costs": 1,
		"Fees › are free, at last": 1, "✔ are free, at last (1.2ms)": 1, "Fees": 1,
		"test_rounds_up (tests.tax.Tax.test_rounds_up)": 1, "tests/tax.py::test_rounds_up": 1, "tests/tax.py": 1,
		"TestFe": 0, "never free": 0, "—": 0, "test_rounds_down": 0,
	} {
		got, err := tests.listed(said)
		if err != nil || len(got) != want {
			t.Errorf("%q: found %q, %v; want %d", said, labelsOf(got), err, want)
		}
	}
}
