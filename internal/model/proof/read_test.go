package proof_test

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/secret"
	"sluice/internal/model/proof"
)

func TestFilesAreReadHoweverTheyWereSaved(t *testing.T) {
	debt := map[string]proof.Debt{"lint": {Findings: []string{"café.go: unused #1"}}}
	debtText, err := proof.EncodeDebt(proof.Debts{Checks: debt})
	if err != nil {
		t.Fatal(err)
	}
	proofText, err := (&proof.Proof{Version: proof.Version, ID: "café"}).Encode(secret.NewKnown(nil))
	if err != nil {
		t.Fatal(err)
	}
	read := func(save func(string) string) (map[string]proof.Debt, finding.List) {
		source := document.Overlay{Files: map[string][]byte{
			proof.DebtFile: []byte(save(string(debtText))), proof.Path("café"): []byte(save(string(proofText))),
		}}
		got, debtErr := proof.ReadDebt(source)
		_, proofErr := proof.Read(source, "café")
		return got.Checks, append(finding.From(debtErr), finding.From(proofErr)...)
	}
	for name, save := range map[string]func(string) string{
		"CRLF and a mark":  func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"trailing spaces":  strings.NewReplacer("\n", " \t\n").Replace,
		"no final newline": strings.TrimSpace,
		"UTF-16": func(text string) string {
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return wide
		},
	} {
		if got, faults := read(save); len(faults) > 0 || !reflect.DeepEqual(got, debt) {
			t.Errorf("%s: got %v, %v", name, got, faults)
		}
	}
	if _, faults := read(strings.NewReplacer("é", "\xe9").Replace); len(faults) != 2 || faults[0].Code != "not_utf8" || faults[1].Code != "not_utf8" {
		t.Errorf("Windows-1252 gives %v", faults)
	}
}
