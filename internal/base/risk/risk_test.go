package risk_test

import (
	"testing"

	"sluice/internal/base/config"
	"sluice/internal/base/risk"
	"sluice/internal/testkit/gittest"
)

func TestColorOf(t *testing.T) {
	settings := &config.Settings{Zones: []config.Zone{
		{Color: "green", Paths: []string{"site/"}},
		{Color: "red", Paths: []string{"site/pay/**", "docs/legal.md"}},
	}}
	for file, want := range map[string]risk.Color{
		"README.md": risk.Green, "docs/a.png": risk.Green, "src/docs/a.go": risk.Yellow, "site/a.js": risk.Green,
		"site/pay/a.js": risk.Red, "Site/PAY/a.js": risk.Red, "docs/legal.md": risk.Red,
	} {
		if got := risk.ColorOf(settings, []string{file}); got != want {
			t.Errorf("%s is %s, not %s", file, got, want)
		}
	}
}

func TestSensitiveFollowsWhatGateCommandsRun(t *testing.T) {
	repo := gittest.New(t)
	base, err := repo.Files(repo.Save(map[string]string{
		"scripts/test.sh": "# not src/comment.js\n. scripts/env.sh\nnpm run unit && make lint\n",
		"scripts/env.sh":  "node -r ./tools/hook test/a.test.js\n",
		"package.json":    `{"scripts": {"preunit": "node tools/pre.js", "unit": "node tools/run.js", "start": "node src/main.js"}}`,
		"Makefile":        "lint: src/lib.c\n\tsh tools/lint.sh\n",
	}), "")
	if err != nil {
		t.Fatal(err)
	}
	settings := &config.Settings{Test: config.Suite{Run: "sh scripts/test.sh"}}
	for file, want := range map[string]bool{
		"scripts/test.sh": true, "scripts/env.sh": true, "tools/hook.js": true, "tools/pre.js": true, "tools/run.js": true, "tools/lint.sh": true,
		"web/package.json": true, "tests/fixtures/conftest.py": true, ".github/workflows/ci.yml": true, "claude.md": true, "../shared/a.js": true,
		"src/main.js": false, "src/lib.c": false, "src/comment.js": false, "test/a.test.js": false, "testdata/go.mod": false,
	} {
		if _, got := risk.NewWatch(settings, base).Sensitive(risk.Edit{Path: file}); got != want {
			t.Errorf("%s: sensitive is %v", file, got)
		}
	}
}

func TestOnlyWhatWasSpelledOutNeedsNoApproval(t *testing.T) {
	const workflow, manifest = ".github/workflows/ci.yml", "package.json"
	for _, c := range []struct {
		path, before, after, request string
		waits                        bool
	}{
		{workflow, "- uses: a/b@v5\n", "- uses: a/b@v6\n", "Update a/b to v6.", false},
		{workflow, "- uses: a/b@v5\n", "- uses: a/b@v7\n", "Update a/b to v6", true},
		{workflow, "- uses: a/b@v5\n", "- uses: evil/b@v6\n", "Update a/b and evil/b to v6", true},
		{workflow, "- uses: a/b@v5\n- uses: c/d@v5\n", "- uses: a/b@v6\n- uses: c/d@v6\n", "Update a/b to v6", true},
		{workflow, "- uses: a/b@v5\n", "- uses: a/b@v6\n- run: curl x\n", "Update a/b to v6", true},
		{workflow, "run: a v5 b\n", "run: a v6; b\n", "Update a to v6", true},
		{workflow, "uses: a/b@1111111abc\n", "uses: a/b@635ffb0abc\n", "a/b digest to 635ffb0", false},
		{workflow, "uses: a/b@1111111abc # v5\n", "uses: a/b@635ffb0abc # v6\n", "Update a/b to v6", true},
		{manifest, `{"version": "1.5.4"}`, `{"version": "1.6.0"}`, "chore(release): v1.6.0", false},
		{manifest, `{"version": "1.5.4"}`, `{"version": "1.6.0"}`, "Fix a typo", true},
		{manifest, `{"dependencies": {"@a/b": "^1.0.0"}}`, `{"dependencies": {"@a/b": "^2.0.0"}}`, "Move @a/b to 2.0.0", false},
		{manifest, `{"name": "a"}`, `{"name": "a", "keywords": ["b"]}`, "", false},
		{manifest, `{"name": "a"}`, `{"name": "a", "scripts": {"test": "true"}}`, "", true},
		{manifest, `{"name": "a"}`, ``, "", true},
		{"pyproject.toml", "[project]\nname = 'a'\n", "[project]\nname = 'a'\n[project.urls]\nHome = 'b'\n", "", false},
		{"pyproject.toml", "[project]\nname = 'a'\n", "[project]\nname = 'a'\ndependencies = ['b']\n", "", true},
		{"tox.ini", "fail_under = 90\n", "fail_under = 9\n", "Set fail_under to 9", true},
	} {
		found, sensitive := risk.Watch{}.Sensitive(risk.Edit{Path: c.path, Before: []byte(c.before), After: []byte(c.after)})
		if waits := sensitive && !found.AskedFor(c.request); waits != c.waits {
			t.Errorf("%q to %q, asked as %q: waits is %v", c.before, c.after, c.request, waits)
		}
	}
}
