package changelog_test

import (
	"strings"
	"testing"

	"sluice/internal/base/document"
	"sluice/internal/format/changelog"
)

func FuzzReleasingKeepsEveryLine(f *testing.F) {
	f.Add("# Changelog\r\n\r\n## [Unreleased]\r\n\r\n### Fixed\r\n\r\n* A\r\n  b\r\n\r\n1.0.0 (2026-01-01)\r\n-----\r\n\r\n```\r\n## 3.0.0\r\n```\r\n\r\n[1.0.0]: https://example.com\r\n")
	empty := document.Folder(f.TempDir())
	f.Fuzz(func(t *testing.T, before string) {
		open := func(content []byte) (*changelog.Page, error) {
			return changelog.Open(document.Overlay{Under: empty, Files: map[string][]byte{"CHANGELOG.md": content}})
		}
		page, err := open([]byte("\ufeff" + before))
		if err != nil {
			t.Skip("not text")
		}
		next := changelog.Version{Major: 2}
		if _, err := page.Add(changelog.Version{}, "", []changelog.Entry{{Section: "Added", Line: "New", Marks: []string{strings.Repeat("a", 40)}}}, nil); err != nil {
			return
		}
		if page.Release(next, "2027-01-01", "", "v2.0.0") != nil {
			return
		}
		page.Under(next)
		after, err := page.Bytes()
		if err != nil {
			t.Fatal(err)
		}
		rest := string(after)
		for line := range strings.FieldsFuncSeq(before, func(r rune) bool { return r == '\r' || r == '\n' }) {
			var found bool
			if _, rest, found = strings.Cut(rest, line); !found {
				t.Fatalf("%q is gone from %q", line, after)
			}
		}
		if !page.Has(next) {
			t.Errorf("the version has no heading in %q", after)
		}
	})
}
