package fault_test

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sluice/internal/base/fault"
)

// checkProperties checks what must hold for any input, sound or not.
func checkProperties(t *testing.T, name string, before, after []byte) {
	t.Helper()
	fault.SameCode(name, before, after)
	fault.Compared(name, before, after)
	fault.Literals(name, after)
	faults, _ := fault.In(name, before, after)
	if again, _ := fault.In(name, before, after); !reflect.DeepEqual(faults, again) {
		t.Error("a second call gives other faults")
	}
	seen := map[string]bool{string(after): true}
	for _, f := range faults {
		faulty := string(f.Apply(after))
		if seen[faulty] {
			t.Errorf("%s gives nothing new in %q", describe(f), after)
		}
		seen[faulty] = true
		if f.Line < 1 || f.Line > bytes.Count(after, []byte("\n"))+1 || len(f.Before) > 200 || len(f.After) > 200 {
			t.Errorf("out of bounds: %+v", f)
		}
	}
}

func TestApplyChangesOnlyTheLineShown(t *testing.T) {
	exact := []fault.Kind{fault.NegatedCondition, fault.MovedBoundary, fault.SwappedOperator, fault.ChangedValue}
	for _, s := range samples {
		for _, f := range faultsIn(t, s.name, "", s.source) {
			lines := strings.Split(s.source, "\n")
			lines[f.Line-1] = strings.Replace(lines[f.Line-1], f.Before, f.After, 1)
			got := strings.TrimPrefix(string(f.Apply([]byte(s.source))), "// @ts-nocheck\n")
			if slices.Contains(exact, f.Kind) && got != strings.Join(lines, "\n") {
				t.Errorf("%s gives:\n%s", describe(f), got)
			}
		}
	}
}

func TestDamagedSource(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range samples {
		for range 60 {
			words := strings.SplitAfter(s.source, " ")
			for range 2 {
				words[random.IntN(len(words))] = words[random.IntN(len(words))]
			}
			checkProperties(t, s.name, []byte(s.source), []byte(strings.Join(words, "")))
		}
	}
}

func FuzzIn(f *testing.F) {
	for n, s := range samples {
		f.Add(uint8(n), []byte(s.source))
	}
	f.Fuzz(func(t *testing.T, n uint8, source []byte) {
		s := samples[int(n)%len(samples)]
		checkProperties(t, s.name, nil, source)
		checkProperties(t, s.name, []byte(s.source), source)
	})
}

func TestGoFaultsBuild(t *testing.T) {
	const source = `package a

type row struct{ n int }

func f(rows []*row, name string, limit uint8) (r row, ok bool) {
	sum, scale := 0, 2
	for i := 0; i < len(rows); i++ {
		sum += rows[i].n * scale
	}
	switch limit {
	case 1, 2, 255:
		label := name + name
		println(label)
	}
	if n := len(name); n > 3 && sum != 0 {
		return row{n: n}, true
	}
	return r, sum > 9
}
`
	for _, f := range faultsIn(t, "a.go", "", source) {
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, "a.go", f.Apply([]byte(source)), 0)
		if err == nil {
			_, err = new(types.Config).Check("a", positions, []*ast.File{file}, nil)
		}
		if err != nil {
			t.Errorf("%s: %v", describe(f), err)
		}
	}
}
