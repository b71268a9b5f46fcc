package specops

import (
	"slices"
	"testing"

	"sluice/internal/format/spec"
	"sluice/internal/state/project"
	"sluice/internal/testkit/gittest"
)

func TestCheckLock(t *testing.T) {
	row := func(n int, feature string) string { return line(n, feature+".feature", "Draft") }
	base := baselineDir + "backend/"
	repo := gittest.New(t)
	repo.Save(map[string]string{
		LockFile: `{"specops_version": 1, "packs": [{"repo": "gone", "version": "v1", "pack_id": "backend"}]}`,
		// The first row is one that csda copied from the project.
		base + spec.MatrixFile: head + row(0, "own") + row(1, "a") + row(2, "b") + row(3, "c"),
		base + "a.feature":     "", base + "b.feature": "", base + "c.feature": "",
		spec.MatrixFile: head + row(1, "a") + row(2, "moved"),
	})
	p, err := project.Open(t.Context(), repo.Top)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	checked, found := CheckLock(t.Context(), p)
	var got []string
	for _, f := range found {
		got = append(got, f.Code+" "+f.Message[:len("REQ-000")])
	}
	if want := []string{"pack_requirement_drifted REQ-002", "pack_requirement_missing REQ-003"}; checked != 1 || !slices.Equal(got, want) {
		t.Errorf("checked %d packs, and found %q", checked, got)
	}
}
