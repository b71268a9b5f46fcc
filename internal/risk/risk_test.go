package risk_test

import (
	"testing"

	"sluice/internal/config"
	"sluice/internal/gittest"
	"sluice/internal/risk"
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
		if got := len(risk.SensitiveAmong(settings, base, []string{file})) > 0; got != want {
			t.Errorf("%s: sensitive is %v", file, got)
		}
	}
}
