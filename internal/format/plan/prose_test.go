package plan_test

import (
	"strings"
	"testing"
)

func TestVerifyInOwnFormat(t *testing.T) {
	for text, want := range map[string]string{
		"- ´go test ./...´ passes, with the failure cases":       "go test ./...",
		"- Run ´pytest -q´ and ´ruff check .´; no failures":      "pytest -q; ruff check .",
		"- go test ./cache — all green":                          "go test ./cache",
		"- python3 -m unittest discover":                         "python3 -m unittest discover",
		"- ´go run . add 1 2´ prints ´3´":                        "go run . add 1 2",
		"- ´mytool lint src´":                                    "mytool lint src",
		"- ´test -f a.txt´\n- ´! grep -q old a.txt´":             "test -f a.txt; ! grep -q old a.txt",
		"´´´sh\ncd web\nnpm test \\\n  --silent\nnpm start\n´´´": "cd web && npm test \\\n  --silent",
		"´´´console\n$ make test\nok\n´´´":                       "make test",
		"- ´cd /home/kim/shop && make test´":                     "make test",
		"- ´Sweep()´ in ´cache/sweep.go´ returns ´2 keys´":       "",
		"- make sure that it works\n- test login flow":           "",
		"- npm test covers login\n- eslint clean":                "",
		"- ´./app --bad´ exits 2":                                "",
		"- ´grep -r old src´ finds nothing":                      "",
		"- ´npm run dev´\n- ´jest --watch´\n- ´go run . serve´":  "",
		"- ´pytest <file>´\n- ´pytest $FILE´":                    "",
		"- ´pytest /home/kim/a.py´\n- ´git push´":                "",
		"´´´go\ngo test\n´´´":                                    "",
	} {
		same(t, text, strings.Join(readText(t, "# Plan: A\n## Outcome\nx\n## Verification\n"+text).Tasks[0].Verify, "; "), want)
	}
}

func TestVerifyInSteps(t *testing.T) {
	for text, want := range map[string]string{
		"Run: ´pytest a.py´\nExpected: FAIL\n\nRun: ´pytest b.py´\nExpected: PASS":   "pytest b.py",
		"- [ ] **Step 2: See it fail**\n\nRun: ´pytest a.py´":                        "",
		"Run:\n\n´´´bash\ncargo test\ngit add .\ngit commit -m x\n´´´":               "cargo test",
		"Run:\n´´´bash\nexport A=1\nmake test\nrm -r out\nmake check\n´´´":           "export A=1 && make test",
		"Write ´ci.sh´:\n´´´bash\nmake test\n´´´":                                    "",
		"Run: ´npm install´, then run ´npm run test:watch´ and run ´node index.js´":  "",
		"Run: ´cargo fmt´\n\nRun: ´cargo fmt --check´":                               "cargo fmt --check",
		"Run: ´cd /Users/kim/shop/web && npm test´":                                  "cd web && npm test",
		"Run: ´cd shop && npm test´":                                                 "",
		"**Files:** ´web/a.test.js´\n\nRun: ´node a.test.js´\n\nRun: ´node --test´":  "node --test",
		"Later we may use ´npm test´.\n\nIf there is time, run ´npm run test:slow´.": "",
	} {
		p := read(t, files{"a.md": "### Task 1: A\n" + text, "web/package.json": "{}"}, "a.md")
		same(t, text, strings.Join(p.Tasks[0].Verify, "; "), want)
	}
}

func TestVerifyInGSD(t *testing.T) {
	for text, want := range map[string]string{
		"<verify><automated>go vet ./a &amp;&amp; go test ./a</automated><manual>´make check´</manual></verify>": "go vet ./a && go test ./a",
		"<verify>npm run build succeeds</verify>":                                     "npm run build",
		"<verify>grep \"a b\" c.ts shows the limit</verify>":                          "grep \"a b\" c.ts",
		"<verify>npm run build passes. npm test too.</verify>":                        "",
		"<verify><automated>MISSING — a later plan adds it</automated></verify>":      "",
		"<verify>curl localhost:3000 returns 200</verify>":                            "",
		"<verify>go test ./a</verify><done>The new tests fail, as they should</done>": "",
	} {
		same(t, text, strings.Join(readText(t, "<task><name>A</name>\n"+text+"</task>").Tasks[0].Verify, "; "), want)
	}
}

func TestForbidden(t *testing.T) {
	for text, want := range map[string]string{
		"Do NOT touch ´a.go´, ´b/´ or c/d.py.":           "a.go b c/d.py",
		"**Don't modify** anything under ´gen/´ (built)": "gen",
		"Files not to touch: a.go, b.go":                 "a.go b.go",
		"Never edit:\n  - a.go\n  - b.go\n- Use c.go":    "a.go b.go",
		"Leave ´a.go´ alone. Use ´b.go´.":                "a.go",
		"Do not touch the ´vendor´ folder":               "vendor",
		"Do not change the signatures in ´a.go´":         "",
		"Do not change ´a.go´ exports":                   "",
		"Do not modify ´a.go´ unless it breaks":          "",
		"Do not touch anything outside ´a/´":             "",
		"Do not edit ´go.sum´ by hand":                   "",
		"Do not change ´Store.Get´":                      "",
	} {
		same(t, text, strings.Join(readText(t, own("A", "## Constraints\n- "+text)).Tasks[0].Forbidden, " "), want)
	}
}

func TestPathsInProse(t *testing.T) {
	for text, want := range map[string]string{
		"Add ´Store.Get´ to ´store.go´ in cache/store.go, per docs/a.md": "cache/store.go",
		"Add the route app/[id]/page.tsx with Node.js and/or CI/CD":      "app/[id]/page.tsx",
		"Verify that AI_RULES.md holds":                                  "",
		"Build the list as described in features/a.feature and spec.md":  "",
	} {
		task := readText(t, "- [ ] T001 "+text).Tasks[0]
		same(t, text, strings.Join(append(task.Paths, task.Creates...), " "), want)
	}
}

func TestManual(t *testing.T) {
	for title, want := range map[string]bool{
		"Manually test the login": true, "[US1] Manual QA on a phone": true, "Verify the layout manually": true,
		"Checkpoint - Ensure all tests pass": true, "Ask the user to confirm the wording": true,
		"Write the user manual": false, "Add a manual mode": false, "Manual review queue for refunds": false,
		"Add a prompt to ask the user for a name": false, "Checkpoint the model each epoch": false,
		"Test that keys can be removed manually by an admin": false, "Document manual testing": false,
	} {
		if got := readText(t, "- [ ] T001 "+title).Tasks[0].Manual; got != want {
			t.Errorf("%q: manual is %v", title, got)
		}
	}
}
