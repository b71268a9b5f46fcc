package source

import (
	"testing"

	"sluice/internal/format/spec"
)

func TestReadPrefix(t *testing.T) {
	for ask, want := range map[string]prefix{
		"fix: round the fee":        {kind: spec.Fix, rest: "round the fee"},
		"Refactor: split it\nmore":  {kind: spec.Refactor, rest: "split it\nmore"},
		"feat(api)!: drop v1":       {kind: spec.Feature, breaking: true, rest: "api: drop v1"},
		"perf: échelle":             {kind: spec.Refactor, rest: "échelle"},
		"parser: accept a BOM":      {rest: "parser: accept a BOM"},
		"fix:":                      {rest: "fix:"},
		"test:unit must run faster": {rest: "test:unit must run faster"},
		"Add a flag\nfix: later":    {rest: "Add a flag\nfix: later"},
	} {
		if got := readPrefix(ask); got != want {
			t.Errorf("readPrefix(%q) = %+v, want %+v", ask, got, want)
		}
	}
}
