package golang

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

const (
	// failedTest takes in its subtests, its log and the start of a panic that ended it.
	failedTest = `^--- FAIL: [^/\s]+ .*(?:\n[ \t].*)*(?:\npanic: )?`
	race       = `race detected during execution of test`
	// stackDump also follows a panic that a helper recovered from.
	stackDump = `goroutine \d+ .*\[running.*\]:`
	frame     = `^\s+(\S.*\.go):\d+(?: \+0x\w+.*)?$`
)

var failures = kit.Failures{
	Forms: []kit.Form{
		{Cause: testreport.Crash, Start: failedTest, If: `^panic: |` + race + `|` + stackDump},
		{Cause: testreport.Assertion, Start: failedTest},
		// With -v, a test's log comes before its result.
		{Cause: testreport.Crash, Start: `^ .*(?:` + race + `|` + stackDump + `)(?s:.*?)^--- FAIL: `},
		{Cause: testreport.Crash, Start: `^(?:panic|fatal error): `, Traced: true},
		{Cause: testreport.Crash, Start: `^WARNING: DATA RACE|^` + stackDump, Traced: true},
		{Cause: testreport.NotBuilt, Start: `^FAIL\s.* \[(?:build|setup) failed\]$`},
		{Cause: testreport.NotBuilt, Start: `^# \S+.*\n\S+\.go:\d+:\d+: `},
	},
	Frames:   []string{frame},
	Asserted: assertedBeforeCrash,
}

var (
	frameFile    = kit.Pattern(`(?m)` + frame)
	logged       = kit.Pattern(`(?m)^ *(\S+_test\.go):(\d+): `)
	testifyError = kit.Pattern(`(?m)^ +\tError: +\t(.*)`)
	reportsError = kit.Pattern(`\b(?:t|tb|tt)\.(?:Error|Fatal)f?\([^)].*`)
)

// assertedBeforeCrash looks up the lines that logged, since t.Log and t.Error print alike.
func assertedBeforeCrash(files kit.FileReader, text string) bool {
	isAboutPanic := func(message string) bool { return strings.Contains(strings.ToLower(message), "panic") }
	if message := kit.Captures(testifyError(), text); message != nil && !isAboutPanic(message[0]) {
		return true
	}
	// A log names no folder, but a stack trace does.
	traced := kit.Captures(frameFile(), text)
	for _, place := range logged().FindAllStringSubmatch(text, -1) {
		at := slices.IndexFunc(traced, func(file string) bool { return path.Base(file) == place[1] })
		if at < 0 {
			continue
		}
		number, _ := strconv.Atoi(place[2]) // the pattern matched digits
		line := kit.SourceLine(files, traced[at], number)
		call := reportsError().FindString(line)
		if call != "" && !strings.Contains(line, ".Log") && !strings.Contains(call, "Stack()") && !isAboutPanic(call) {
			return true
		}
	}
	return false
}
