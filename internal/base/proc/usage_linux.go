package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

const (
	// maxProcesses bounds a job's processes, and maxFileSize each file that it writes.
	maxProcesses = 4096
	maxFileSize  = 16 << 30
)

// limitFiles has the kernel bound the files of this process and of all that it starts.
func limitFiles() error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_FSIZE, &limit); err != nil {
		return err
	}
	limit.Cur, limit.Max = min(limit.Cur, maxFileSize), min(limit.Max, maxFileSize)
	return unix.Setrlimit(unix.RLIMIT_FSIZE, &limit)
}

// overuse says what this process's descendants take too much of, or "". The kernel's own limits do not
// serve: they count all of a user's processes, and memory that is only reserved.
func overuse() string {
	var machine unix.Sysinfo_t
	if unix.Sysinfo(&machine) != nil {
		return ""
	}
	maxMemory := uint64(machine.Totalram) * uint64(machine.Unit) / 10 * 9 //nolint:unconvert // narrower on some systems
	return exceeds(descendants(), maxProcesses, maxMemory)
}

func exceeds(pids []string, processes int, memory uint64) string {
	if len(pids) > processes {
		return fmt.Sprintf("started more than %d processes", processes)
	}
	// Forked processes count their shared pages each. The true sum is slow to get, so it only confirms.
	if kilobytes(pids, "status", "RssAnon:")<<10 > memory && kilobytes(pids, "smaps_rollup", "Pss_Anon:")<<10 > memory {
		return fmt.Sprintf("took more than %d MB of memory", memory>>20)
	}
	return ""
}

// kilobytes sums a line of the processes' files in /proc.
func kilobytes(pids []string, file, label string) (sum uint64) {
	for _, pid := range pids {
		content, _ := os.ReadFile("/proc/" + pid + "/" + file) // one that has ended takes nothing
		_, rest, _ := bytes.Cut(content, []byte(label))
		number, _, _ := bytes.Cut(bytes.TrimSpace(rest), []byte(" "))
		size, _ := strconv.ParseUint(string(number), 10, 64)
		sum += size
	}
	return sum
}

func descendants() []string {
	childrenOf := map[string][]string{}
	processes("stat", func(stat []byte) bool {
		pid, _, _ := bytes.Cut(stat, []byte(" "))
		childrenOf[parentIn(stat)] = append(childrenOf[parentIn(stat)], string(pid))
		return false
	})
	found := childrenOf[strconv.Itoa(os.Getpid())]
	for i := 0; i < len(found); i++ {
		parent := found[i]
		found = append(found, childrenOf[parent]...)
		delete(childrenOf, parent) // ids that were used again meanwhile could form a ring
	}
	return found
}

// hideMemory keeps jobs from this process's environment, which holds the secrets withheld from them.
// Landlock does the same, but for the moment in which one of its threads is inside the sandbox.
func hideMemory() error { return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) }
