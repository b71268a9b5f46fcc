package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// cmdProject lays the fixture project with some requirements into the current folder, and commits it.
// Files that the scenario brings take the place of the fixture's.
func cmdProject(ts *testscript.TestScript, neg bool, args []string) {
	needArgs(ts, !neg && len(args) == 1, "project REQUIREMENTS")
	count, err := strconv.Atoi(args[0])
	ts.Check(err)
	files := fixtureRequirements(count)
	fixture := os.DirFS(filepath.Join(ts.Getenv("FIXTURE"), "project"))
	ts.Check(fs.WalkDir(fixture, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(fixture, name)
		files[name] = string(content)
		return err
	}))
	files["sluice.toml"] = strings.ReplaceAll(files["sluice.toml"], "$LOG", ts.Getenv("LOG"))
	if more, err := os.ReadFile(filepath.Join(ts.Getenv("WORK"), "settings.toml")); err == nil {
		files["sluice.toml"] += string(more)
	}
	for name, content := range files {
		if _, err := os.Lstat(ts.MkAbs(name)); err != nil {
			writeScriptFile(ts, name, content)
		}
	}
	ts.Check(ts.Exec("git", "init", "--quiet", "--template=", ts.Getenv("REPO")))
	cmdCommit(ts, false, []string{"Start"})
}

// fixtureRequirements returns the files of the requirements REQ-001 and up.
func fixtureRequirements(count int) map[string]string {
	const matrix = "docs/specs/traceability.md"
	if count == 0 {
		return map[string]string{}
	}
	files := map[string]string{
		"spec.md":     "# Shelf\n",
		"AI_RULES.md": "Keep each part in a file of its own.\n",
		matrix: "# Traceability\n\n| Requirement | Scenario ID | Feature file | Technical artifact | Test artifact | Status |\n" +
			"|---|---|---|---|---|---|\n",
	}
	for n := 1; n <= count; n++ {
		files["spec.md"] += fmt.Sprintf("\n## REQ-%03d — Part %[1]d\n\nThe shelf holds part %[1]d.\n", n)
		files[matrix] += fmt.Sprintf("| REQ-%03d | SCN-%03[1]d | `features/part%[1]d.feature` | TBD | TBD | Draft |\n", n)
		files[fmt.Sprintf("features/part%d.feature", n)] = fmt.Sprintf(
			"Feature: Part %d\n  Scenario: Part %[1]d is on the shelf\n    When I look for part %[1]d\n    Then I find it\n", n)
	}
	return files
}

func writeScriptFile(ts *testscript.TestScript, name, content string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(content), 0o644))
}

func cmdCommit(ts *testscript.TestScript, neg bool, args []string) {
	needArgs(ts, !neg && len(args) == 1, "commit MESSAGE")
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--message", args[0]))
}

func cmdAppend(ts *testscript.TestScript, neg bool, args []string) {
	needArgs(ts, !neg && len(args) > 1, "append FILE LINE...")
	content, _ := os.ReadFile(ts.MkAbs(args[0])) // a missing file is created
	writeScriptFile(ts, args[0], string(content)+strings.Join(args[1:], "\n")+"\n")
}

// cmdReplace replaces the first match of a text, in which \n stands for a newline.
func cmdReplace(ts *testscript.TestScript, neg bool, args []string) {
	needArgs(ts, !neg && len(args) == 3, "replace FILE OLD NEW")
	content, newlines := ts.ReadFile(args[0]), strings.NewReplacer(`\n`, "\n")
	before, after, found := strings.Cut(content, newlines.Replace(args[1]))
	if !found {
		ts.Fatalf("%s does not hold %q:\n%s", args[0], args[1], content)
	}
	writeScriptFile(ts, args[0], before+newlines.Replace(args[2])+after)
}

// cmdPad appends a line of a given length.
func cmdPad(ts *testscript.TestScript, neg bool, args []string) {
	needArgs(ts, !neg && len(args) == 2, "pad FILE BYTES")
	length, err := strconv.Atoi(args[1])
	ts.Check(err)
	cmdAppend(ts, false, []string{args[0], strings.Repeat("x", length)})
}

// cmdWindows gives files a byte-order mark and CRLF line ends.
func cmdWindows(ts *testscript.TestScript, neg bool, args []string) {
	needArgs(ts, !neg && len(args) > 0, "windows FILE...")
	for _, name := range args {
		writeScriptFile(ts, name, "\ufeff"+strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n"))
	}
}
