package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
)

// cmdRestore makes the current folder the repository that an earlier Sluice left, from testdata/stored.
func cmdRestore(ts *testscript.TestScript, neg bool, args []string) {
	needArgs(ts, !neg && len(args) == 1, "restore NAME")
	saved := filepath.Join(ts.Getenv("FIXTURE"), "..", "stored", args[0])
	restoreHistory(ts, saved)
	restoreRecord(ts, saved)

	// The stored settings let jobs write to ~/log, as they can name no folder of this machine.
	ts.Setenv("LOG", filepath.Join(ts.Getenv("HOME"), "log"))
	writeScriptFile(ts, filepath.Join(ts.Getenv("LOG"), "calls"), "")
}

func restoreHistory(ts *testscript.TestScript, saved string) {
	stream := filepath.Join(saved, "history.fast-export")
	_, err := os.Stat(stream) // only a shell reads it, and go test's cache must see it change
	ts.Check(err)
	ts.Check(ts.Exec("git", "init", "--quiet", "--template=", "--object-format=sha1"))
	ts.Check(ts.Exec("sh", "-c", `git fast-import --quiet <"$0"`, stream))

	ts.Check(ts.Exec("git", "for-each-ref", "--format=%(objectname) %(refname)"))
	refs := ts.ReadFile("stdout")
	if refs != ts.ReadFile(filepath.Join(saved, "refs.txt")) {
		ts.Fatalf("the commits did not keep their ids:\n%s", refs)
	}
	for word := range strings.FieldsSeq(refs) {
		if strings.HasPrefix(word, "refs/dangling/") {
			ts.Check(ts.Exec("git", "update-ref", "-d", word))
		}
	}
	ts.Check(ts.Exec("git", "reset", "--quiet", "--hard"))
}

func restoreRecord(ts *testscript.TestScript, saved string) {
	archive, err := txtar.ParseFile(filepath.Join(saved, "record.txtar"))
	ts.Check(err)
	for _, file := range archive.Files {
		content := string(file.Data)
		name, unended := strings.CutSuffix(file.Name, " (no final newline)")
		if unended {
			content = strings.TrimSuffix(content, "\n")
		}
		writeScriptFile(ts, filepath.Join(".git", "sluice", name), content)
	}
}
