package changelog_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sluice/internal/base/document"
	"sluice/internal/format/changelog"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may set another
	os.Exit(m.Run())
}

func TestWritingOnlyInsertsAndOnlyOnce(t *testing.T) {
	blocks := rapid.SampledFrom([]string{
		"", "Some words.\n", "### Fixed\n- An old fix\n  that wraps\n", "### added\n\n* Größe\n\n", "### Notes\n", "```\n## 9.9.9\n```\n", "<!-- ## 8.8.8 -->\n",
	})
	rapid.Check(t, func(t *rapid.T) {
		before := rapid.SampledFrom([]string{"", "# Changelog\n\n"}).Draw(t, "title")
		for _, heading := range []string{"## [Unreleased]\n", "## v1.1.0-rc.1\n", "## [1.0.0] - 2026-01-01\n", "\n0.9.0 (2025-01-01)\n------\n"} {
			if rapid.Bool().Draw(t, heading) {
				before += heading + blocks.Draw(t, "block") + blocks.Draw(t, "block")
			}
		}
		before += rapid.SampledFrom([]string{"", "\n[1.0.0]: https://example.com\n"}).Draw(t, "foot")
		before = strings.ReplaceAll(before, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline"))
		var entries []changelog.Entry
		for i := range rapid.IntRange(1, 4).Draw(t, "entries") {
			entries = append(entries, changelog.Entry{
				Section: rapid.SampledFrom([]string{"Added", "Changed", "Fixed"}).Draw(t, "section"), Marks: []string{strings.Repeat(fmt.Sprint(i), 40)},
				Line: rapid.SampledFrom([]string{"Plain", "## 7.7.7", "<!-- open", "```", "- nested"}).Draw(t, "line"),
			})
		}
		write := func(text string, release bool) (*changelog.Page, string) {
			page, err := changelog.Open(document.Overlay{Under: document.Folder(""), Files: map[string][]byte{"CHANGELOG.md": []byte(text)}})
			if err == nil {
				_, err = page.Add(changelog.Version{}, "", entries, nil)
			}
			if err == nil && release {
				err = page.Release(changelog.Version{Major: 2}, "2027-01-01", "", "v2.0.0")
			}
			if err != nil {
				t.Fatal(err)
			}
			content, _ := page.Bytes()
			return page, string(content)
		}
		page, after := write(before, true)
		if _, again := write(after, false); again != after {
			t.Fatalf("a second pass made\n%s\nof\n%s", again, after)
		}
		rest := slices.Collect(strings.Lines(after))
		for line := range strings.Lines(before) {
			at := slices.Index(rest, line)
			if at < 0 {
				t.Fatalf("%q is lost in\n%s", line, after)
			}
			rest = rest[at+1:]
		}
		_, released := page.Under(changelog.Version{Major: 2})
		for _, e := range entries {
			if !slices.ContainsFunc(released, func(r changelog.Entry) bool {
				return r.Section == e.Section && strings.ReplaceAll(r.Line, `\`, "") == e.Line
			}) {
				t.Fatalf("%v is not in its place in\n%s", e, after)
			}
		}
	})
}

func TestNextVersion(t *testing.T) {
	fix, feature, breaking := changelog.Entry{Section: "Fixed"}, changelog.Entry{Section: "Added"}, changelog.Entry{Section: "Fixed", Breaking: true}
	for _, c := range []struct {
		from    string
		entries []changelog.Entry
		want    string
	}{
		{"", []changelog.Entry{fix}, "0.1.0"},
		{"0.3.1", []changelog.Entry{breaking}, "0.4.0"},
		{"1.2.3", []changelog.Entry{fix, {Section: "Security"}}, "1.2.4"},
		{"1.2.3", []changelog.Entry{fix, feature}, "1.3.0"},
		{"v1.2.3", []changelog.Entry{feature, breaking}, "2.0.0"},
	} {
		if from, _ := changelog.ParseVersion(c.from); from.Next(c.entries).String() != c.want {
			t.Errorf("after %q come %v: %s", c.from, c.entries, from.Next(c.entries))
		}
	}
}

func TestReleaseAboveAVersionWithLeadingZeros(t *testing.T) {
	page, err := changelog.Open(document.Overlay{Under: document.Folder(t.TempDir()), Files: map[string][]byte{"CHANGELOG.md": []byte("## Unreleased\n\n- A\n\n## 2026.01.05\n")}})
	if err != nil {
		t.Fatal(err)
	}
	if err := page.Release(changelog.Version{Major: 2027}, "2027-01-01", "", ""); err != nil {
		t.Fatal(err)
	}
	if got, _ := page.Bytes(); string(got) != "## Unreleased\n\n## [2027.0.0] - 2027-01-01\n\n- A\n\n## 2026.01.05\n" {
		t.Errorf("got %q", got)
	}
}
