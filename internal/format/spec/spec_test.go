package spec_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sluice/internal/format/spec"
)

func TestTextIsFoundInEveryConvention(t *testing.T) {
	for name, text := range map[string]string{
		"heading":           "## REQ-001 — Total\n\nSums the cart.\n\n## REQ-002 — Tax\n\nAdds tax.\n",
		"nested":            "# REQ-001: Total\nSums the cart.\n## REQ-002: Tax\nAdds tax.\n",
		"numbered, id last": "### 1.1 Total (REQ-001)\nSums the cart.\n### 1.2 Tax (REQ-002)\nAdds tax.\n",
		"underlined":        "REQ-001 Total\n---\nSums the cart.\n\nREQ-002 Tax\n---\nAdds tax.\n",
		"table":             "| ID | Requirement | Status |\n|---|---|---|\n| REQ-001 | Sums the cart. | Draft |\n| REQ-002 | Adds tax. | Draft |\n",
		"list":              "- **REQ-001**: Sums the cart.\n  - in cents\n- **REQ-002**: Adds tax.\n",
		"with code":         "## REQ-001 Total\nSums the cart.\n```\n## REQ-009 Example\n```\n## REQ-002 Tax\nAdds tax.\n",
	} {
		t.Run(name, func(t *testing.T) {
			loaded := spec.Load(files{spec.TextFile: text})
			if ids := strings.Join(loaded.IDs(), " "); ids != "REQ-001 REQ-002" {
				t.Fatalf("found %s", ids)
			}
			if got := loaded.Get("req-001").Text; !strings.HasPrefix(got, "Sums the cart.") || strings.Contains(got, "tax") || strings.Contains(got, "Draft") {
				t.Errorf("its text is %q", got)
			}
		})
	}
}

const (
	sharedText    = "## REQ-001 — Total\n\nSums the cart.\n\n## REQ-002 — Tax\n"
	sharedFeature = `Feature: Cart
  Background:
    Given a shop

  @REQ-001
  Scenario Outline: Total
    Then the total is <sum>
    Examples:
      | sum |
      | 6   |

  @REQ-002
  Scenario: Tax
    Then the tax is 1
`
)

func TestHashFollowsMeaningOnly(t *testing.T) {
	hash := func(old, replacement string) string {
		edit := strings.NewReplacer(old, replacement).Replace
		loaded := spec.Load(files{spec.TextFile: edit(sharedText), "features/cart.feature": edit(sharedFeature)})
		if len(loaded.Faults) > 0 {
			t.Fatal(loaded.Faults)
		}
		return loaded.Get("REQ-001").Hash()
	}
	// Proofs that users have stored hold hashes made this way.
	const stored = "sha256:587870fa6b2dba1c69b41fd526564426c4a814e444cf492afdb3cddcc1ce58fb"
	if got := hash("Cart", "Cart"); got != stored {
		t.Fatalf("the hash is now %s", got)
	}
	for _, edit := range []struct {
		old, replacement string
		changes          bool
	}{
		{"\n", "\r\n", false},
		{"  Background", "  # a comment\n  Background", false},
		{"@REQ-001", "@REQ-001 @slow", false},
		{"| 6   |", "|6|", false},
		{"Sums the cart.", "Sums\nthe  cart.", false},
		{"tax is 1", "tax is 2", false},
		{"| 6   |", "| 7   |", true},
		{"a shop", "a market", true},
		{"Sums the cart.", "Counts the cart.", true},
		{"— Total", "— Sum", true},
	} {
		if changed := hash(edit.old, edit.replacement) != stored; changed != edit.changes {
			t.Errorf("%q to %q: changed is %v", edit.old, edit.replacement, changed)
		}
	}
}

func TestGherkinLeavesOutOthersScenarios(t *testing.T) {
	loaded := spec.Load(files{spec.TextFile: sharedText, "features/cart.feature": sharedFeature})
	want := "Feature: Cart\n  Background:\n    Given a shop\n\n  @REQ-002\n  Scenario: Tax\n    Then the tax is 1"
	if got := loaded.Get("REQ-002").Gherkin(); len(got) != 1 || got[0].Value != want {
		t.Errorf("got %q", got)
	}
}

func TestATypoCannotHideSteps(t *testing.T) {
	for text, line := range map[string]int{
		"Feature: Cart\n  Scenaro: Total\n    Given a cart\n    Then it is 6\n":            3,
		"Feature: Cart\n  Scenario: Total\n    given a cart\n    then it is 6\n":           3,
		"Feature: Cart\n  When in doubt, round up.\n  Scenario: Total\n    Then it is 6\n": 0,
	} {
		got := 0
		for _, fault := range spec.Load(files{"features/cart.feature": text}).Faults {
			got = fault.Line
		}
		if got != line {
			t.Errorf("%q: a fault on line %d, want %d", text, got, line)
		}
	}
}

func TestSlipsInSpecTextAreReported(t *testing.T) {
	for added, want := range map[string]string{
		"## REQ-001 — Pasted\n":             "duplicate_requirement",
		"## REQ 003 — Spaced\n":             "bad_requirement_id",
		"## REQ–003 Dashed\n":               "bad_requirement_id",
		"## REQ-003 Late\n@after:REQ-009\n": "unknown_dependency",
		"## REQ-003 Late\n@after:REQ-001\n": "",
		"## Notes on REQ-001\n":             "",
	} {
		got := ""
		for _, fault := range spec.Load(files{spec.TextFile: sharedText + added}).Faults {
			got = fault.Code
		}
		if got != want {
			t.Errorf("%q: found %q, want %q", added, got, want)
		}
	}
}

func TestIDsAreWhatTheirPatternSays(t *testing.T) {
	pattern := regexp.MustCompile(`\bREQ-(?:[A-Z][A-Z0-9]*-)*[0-9]+\b`)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"REQ-", "REQ-", "FE-", "-", "01", "01", "A", "a", "_", " ", "é"}), 0, 12).Draw(t, "parts"), "")
		if got, want := spec.IDsIn(text), pattern.FindAllString(text, -1); !slices.Equal(got, want) {
			t.Fatalf("%q has %q, not %q", text, want, got)
		}
	})
}

func TestRulesTablesAndDocStringsCountForTheirOwnScenarios(t *testing.T) {
	const text = `Feature: Cart
  @REQ-001
  Rule: Totals
    Background:
      Given a shop
    Scenario: Total
      Then the bill is
        """
        six
        """
  Rule: Taxes
    @REQ-002
    Scenario: Tax
      Then the rates are
        | low | 7 |
        | top | 19 |
`
	load := func(old, replacement string) *spec.Spec {
		return spec.Load(files{spec.TextFile: sharedText, "features/cart.feature": strings.Replace(text, old, replacement, 1)})
	}
	before := load("", "")
	for word, changed := range map[string][]string{"Cart": before.IDs(), "Totals": {"REQ-001"}, "shop": {"REQ-001"}, "six": {"REQ-001"}, "Taxes": {"REQ-002"}, "19": {"REQ-002"}} {
		after := load(word, "other")
		if got := slices.DeleteFunc(after.IDs(), func(id string) bool { return after.Get(id).Hash() == before.Get(id).Hash() }); !slices.Equal(got, changed) {
			t.Errorf("another word for %q changes %v, not %v", word, got, changed)
		}
	}
	if faults := load("| 19 |", "|").Faults; len(faults) != 1 || faults[0].Line != 16 {
		t.Errorf("a short row gives %v", faults)
	}
}

func TestAFeatureFileCountsWhereverItLies(t *testing.T) {
	const file = "src/test/cart.feature"
	load := func(gherkin string) *spec.Spec {
		const row = "| REQ-001 | `" + file + "` | Draft |\n"
		return spec.Load(files{spec.MatrixFile: "| Requirement | Feature file | Status |\n|---|---|---|\n" + row + row, file: gherkin})
	}
	const gherkin = "Feature: Cart\n  Scenario: Total\n    Then it is 5\n"
	r := load(gherkin).Get("REQ-001")
	if len(r.Scenarios) != 1 {
		t.Errorf("it has %d scenarios", len(r.Scenarios))
	}
	if r.Hash() == load(strings.Replace(gherkin, "5", "6", 1)).Get("REQ-001").Hash() {
		t.Error("an edited step left its hash as it was")
	}
	if faults := load("Scenario: No feature\n").Faults; len(faults) != 1 || faults[0].Code != "gherkin_syntax" {
		t.Errorf("a broken file gave %v", faults)
	}
}
