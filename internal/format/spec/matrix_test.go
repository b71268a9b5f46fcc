package spec_test

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"sluice/internal/base/document"
	"sluice/internal/format/spec"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may set another
	os.Exit(m.Run())
}

// files is a project in memory.
type files map[string]string

func (f files) ReadFile(name string) ([]byte, error) {
	if content, ok := f[name]; ok {
		return []byte(content), nil
	}
	return nil, fs.ErrNotExist
}

func (f files) Exists(name string) bool { _, ok := f[name]; return ok }

func (f files) List(dir string) ([]string, error) {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(name string) bool { return !strings.HasPrefix(name, dir+"/") }), nil
}

func TestAnEditChangesOnlyItsCells(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		newline := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "newline")
		space := rapid.SampledFrom([]string{"", " "}).Draw(t, "space")
		saved := rapid.SampledFrom([]encoding.Encoding{
			encoding.Nop, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		}).Draw(t, "encoding")
		line := func(cells ...string) string {
			return "|" + space + strings.Join(cells, space+"|"+space) + space + "|" + newline
		}
		start := rapid.SampledFrom([]string{"", "# Matrix é" + newline + newline, "```" + newline + "| REQ-001 | Draft |" + newline + "```" + newline}).Draw(t, "start") +
			line("Requirement", "Scenario ID", "Feature file", "Use Case", "Technical artifact", "Test artifact", "Status") + line(slices.Repeat([]string{"---"}, 7)...)
		before, after := start, start
		var delivered, linked []string
		for i := range rapid.IntRange(1, 6).Draw(t, "rows") {
			id := fmt.Sprintf("REQ-%03d", i+1)
			gap := rapid.SampledFrom([]string{"", "", newline, newline + "<!-- more -->" + newline + newline}).Draw(t, "gap")
			useCase := rapid.SampledFrom([]string{"-", `a \| b`, "`x \\| y`", "---", "Draft", "größe 日本", ""}).Draw(t, "use case")
			test := rapid.SampledFrom([]string{"TBD", "tbd", "`old_test.go`"}).Draw(t, "test")
			row := gap + line(id, "S-"+id, "`features/a.feature`", useCase, "`a.go`", test, "Draft")
			before += row
			if rapid.Bool().Draw(t, "delivered") {
				if test != "`old_test.go`" {
					test = "`a\\|b_test.go`"
				}
				row, delivered = gap+line(id, "S-"+id, "`features/a.feature`", useCase, "`a.go`", test, "Implemented"), append(delivered, id)
			} else if useCase != "" && rapid.Bool().Draw(t, "linked") {
				row, linked = gap+line(id, "S-"+id, "`features/a.feature`", `x \| y`, "`a.go`", test, "Draft"), append(linked, id)
			}
			after += row
		}
		adds := rapid.Bool().Draw(t, "adds a row")
		if adds {
			after += "| REQ-009 | - | - | a \\| b | TBD | TBD | Draft |" + newline
		}
		switch end := rapid.SampledFrom([]string{"", "cut", newline + "A note." + newline}).Draw(t, "end"); {
		case end != "cut":
			before, after = before+end, after+end
		case adds:
			before = strings.TrimSuffix(before, newline)
		default:
			before, after = strings.TrimSuffix(before, newline), strings.TrimSuffix(after, newline)
		}
		before, _ = saved.NewEncoder().String(before)
		after, _ = saved.NewEncoder().String(after)

		loaded := spec.Load(files{spec.MatrixFile: before})
		if len(loaded.Faults) > 0 {
			t.Fatal(loaded.Faults)
		}
		editor := loaded.Edit()
		for _, id := range delivered {
			editor.Deliver(spec.Delivery{Requirement: loaded.Get(id), Code: []string{"new.go"}, Tests: []string{"a|b_test.go"}}, spec.Implemented)
		}
		for _, id := range linked {
			editor.Set(loaded.Get(id).Rows[0], spec.Cells{spec.UseCaseColumn: "x |\ny"})
		}
		if adds {
			editor.AddRow("REQ-009", spec.Cells{spec.UseCaseColumn: "a | b"})
		}
		written, err := editor.Files()
		if got, _ := (document.Overlay{Under: files{spec.MatrixFile: before}, Files: written}).ReadFile(spec.MatrixFile); string(got) != after || err != nil {
			t.Fatalf("got\n%q (%v), want\n%q", got, err, after)
		}
	})
}

func TestAnEmptyCellIsFilledInPlace(t *testing.T) {
	const head = "| Requirement | Scenario ID | Feature file | Status |\n|---|---|---|---|\n"
	for _, row := range []string{"| REQ-001 || - | Draft |\n", "| REQ-001 |  | - | Draft |\n"} {
		loaded := spec.Load(files{spec.MatrixFile: head + row})
		got, err := mark(loaded, spec.Delivery{Requirement: loaded.Get("REQ-001")})
		if want := "|REQ-001|-|-|Implemented|\n"; !strings.HasSuffix(strings.ReplaceAll(string(got), " ", ""), want) || err != nil {
			t.Errorf("got\n%s(%v)", got, err)
		}
	}
}

func TestMarkKeepsAPaddedTableAligned(t *testing.T) {
	const head = "| Requirement | Feature file | Status         |\n| ----------- | ------------ | -------------- |\n"
	loaded := spec.Load(files{spec.MatrixFile: head + "| REQ-001     | -            | Draft          |\n"})
	got, err := mark(loaded, spec.Delivery{Requirement: loaded.Get("REQ-001")})
	if want := head + "| REQ-001     | -            | Implemented    |\n"; string(got) != want || err != nil {
		t.Errorf("got\n%s(%v)", got, err)
	}
}

func mark(loaded *spec.Spec, delivery spec.Delivery) ([]byte, error) {
	marker := loaded.Matrix.Marker()
	marker.Mark(delivery)
	return marker.File()
}
