package job

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFindingsAreReadFromUsualShapes(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a b.x"), []byte("one\ntwo\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for output, want := range map[string]string{
		"a b.x:2:5: F401 unused\nFound 1 error.":                       "a b.x: F401 unused",
		"./a b.x:2: unused":                                            "a b.x: unused",
		"a b.x(2,5): error TS6133: unused":                             "a b.x: error TS6133: unused",
		"warning: unused\n --> a b.x:2:5\n  |\n2 | two":                "a b.x: warning: unused",
		filepath.Join(dir, "a b.x") + "\n  2:5  error  unused  no-var": "a b.x: error unused no-var",
		"a b.x":                       "a b.x: is listed",
		"gone.x:2: unused\nit failed": "",
	} {
		found := findingsIn(strings.NewReader(output), dir)
		if got, _, _ := strings.Cut(strings.Join(found.Findings, "; "), " #"); got != want || len(found.Findings) > 1 || (want == "") != (found.Lines == 2) {
			t.Errorf("%q: found %+v, want %q", output, found, want)
		}
	}
}
