package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

// OriginFile lies beside a warden's lock file, and names the repository that the warden works for.
const OriginFile = "origin"

// WardensAbove returns the lock files of the wardens that this process descends from. Only a system
// with /proc tells.
func WardensAbove() []string {
	var found []string
	for pid := strconv.Itoa(os.Getppid()); pid != "0" && pid != ""; {
		line, _ := os.ReadFile("/proc/" + pid + "/cmdline")
		if words := strings.Split(string(line), "\x00"); len(words) > 2 && words[1] == wardenArgument {
			found = append(found, words[2])
		}
		stat, _ := os.ReadFile("/proc/" + pid + "/stat")
		pid = parentIn(stat)
	}
	return found
}

// parentIn returns the parent's id from a process's stat file in /proc, or "".
func parentIn(stat []byte) string {
	// The name may hold anything; state and parent follow its last parenthesis.
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) < 2 {
		return ""
	}
	return string(fields[1])
}
