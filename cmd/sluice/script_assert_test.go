package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// cmdExits runs a program that must end with exactly this code.
func cmdExits(ts *testscript.TestScript, neg bool, args []string) {
	needArgs(ts, !neg && len(args) > 1, "exits CODE PROGRAM ARG...")
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// cmdChange checks a change's state in the record, and perhaps its reason.
func cmdChange(ts *testscript.TestScript, neg bool, args []string) {
	needArgs(ts, !neg && (len(args) == 2 || len(args) == 3), "change ID STATE [REASON-REGEXP]")
	var change struct {
		State  string `json:"state"`
		Reason string `json:"reason"`
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(filepath.Join(ts.Getenv("RECORD"), "changes", args[0], "change.json"))), &change))
	matches, err := regexp.MatchString(append(args, "")[2], change.Reason)
	ts.Check(err)
	if change.State != args[1] || !matches {
		ts.Fatalf("%s is %s, with the reason %q", args[0], change.State, change.Reason)
	}
}

// cmdCalls counts the scripted agent's calls: all of them, or those with a role, a task or both.
func cmdCalls(ts *testscript.TestScript, neg bool, args []string) {
	needArgs(ts, !neg && len(args) > 0, "calls COUNT [ROLE] [TASK]")
	log, count := ts.ReadFile(filepath.Join(ts.Getenv("LOG"), "calls")), 0
	for line := range strings.Lines(log) {
		if !slices.ContainsFunc(args[1:], func(word string) bool { return !slices.Contains(strings.Fields(line), word) }) {
			count++
		}
	}
	if strconv.Itoa(count) != args[0] {
		ts.Fatalf("%d such calls, want %s; all calls:\n%s", count, args[0], log)
	}
}

// cmdJSON compares a value in a JSON file, or in stdout, with a text.
func cmdJSON(ts *testscript.TestScript, neg bool, args []string) {
	needArgs(ts, len(args) == 3, "[!] json FILE PATH VALUE")
	if got := jsonValue(ts, []byte(ts.ReadFile(args[0])), args[1]); (got == args[2]) == neg {
		ts.Fatalf("%s is %s", args[1], got)
	}
}

func cmdJSONEnv(ts *testscript.TestScript, neg bool, args []string) {
	needArgs(ts, !neg && len(args) == 3, "jsonenv FILE PATH VARIABLE")
	ts.Setenv(args[2], jsonValue(ts, []byte(ts.ReadFile(args[0])), args[1]))
}

// jsonValue follows a dotted path. It returns a string bare, and other values as compact JSON.
// In a list, a step is an index, "length", or KEY=VALUE for the first such object.
func jsonValue(ts *testscript.TestScript, value json.RawMessage, path string) string {
	for step := range strings.SplitSeq(path, ".") {
		var object map[string]json.RawMessage
		if bytes.HasPrefix(value, []byte("[")) {
			value = jsonElement(ts, value, step)
		} else {
			ts.Check(json.Unmarshal(value, &object))
			value = object[step]
		}
		if value == nil {
			ts.Fatalf("there is no %q on the way to %s", step, path)
		}
	}
	var text string
	if value[0] == '"' && json.Unmarshal(value, &text) == nil {
		return text
	}
	var compact bytes.Buffer
	ts.Check(json.Compact(&compact, value))
	return compact.String()
}

func jsonElement(ts *testscript.TestScript, value json.RawMessage, step string) json.RawMessage {
	var list []json.RawMessage
	ts.Check(json.Unmarshal(value, &list))
	if step == "length" {
		return json.RawMessage(strconv.Itoa(len(list)))
	}
	key, wanted, byKey := strings.Cut(step, "=")
	for i, element := range list {
		if step == strconv.Itoa(i) || byKey && jsonValue(ts, element, key) == wanted {
			return element
		}
	}
	return nil
}

func cmdSmaller(ts *testscript.TestScript, neg bool, args []string) {
	needArgs(ts, !neg && len(args) == 2, "smaller FILE BYTES")
	limit, err := strconv.Atoi(args[1])
	ts.Check(err)
	if size := len(ts.ReadFile(args[0])); size >= limit {
		ts.Fatalf("%s has %d bytes", args[0], size)
	}
}

// cmdAwait waits until a background command has written something to a file.
func cmdAwait(ts *testscript.TestScript, neg bool, args []string) {
	needArgs(ts, !neg && len(args) == 1, "await FILE")
	for giveUp := time.Now().Add(2 * time.Minute); time.Now().Before(giveUp); time.Sleep(10 * time.Millisecond) {
		if info, err := os.Stat(ts.MkAbs(args[0])); err == nil && info.Size() > 0 {
			return
		}
	}
	ts.Fatalf("nothing was written to %s", args[0])
}
