package soaktest

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"
)

var (
	kills = flag.Int("kills", 16, "how many times TestKill kills Sluice")
	seed  = flag.Uint64("seed", 1, "the seed of TestKill's choice of moments and victims")
)

// victim is who gets SIGKILL.
type victim string

const (
	alone       victim = "the process"
	group       victim = "its group"
	withWardens victim = "it and its wardens"
	everything  victim = "all that it started"
)

// killer kills Sluice at random moments. The seed fixes the delays, and the machine's speed what they hit.
type killer struct {
	random *rand.Rand
	// took is how long each command takes undisturbed.
	took  map[string]time.Duration
	total int
	tally map[string]int
}

// TestKill has each project go through a refused attempt, a refused review and a dependency.
func TestKill(t *testing.T) {
	const requirements = 4
	k := &killer{random: rand.New(rand.NewPCG(*seed, 0)), took: map[string]time.Duration{}, tally: map[string]int{}}
	calm := newWorld(t, "agent.sh", requirements)
	for _, command := range []string{"run", "land"} {
		begun := time.Now()
		calm.must("sluice", command)
		k.took[command] = time.Since(begun)
	}
	undisturbed := calm.outcome()
	for n := 1; k.total < *kills && !t.Failed(); n++ {
		t.Run(fmt.Sprint("project", n), func(t *testing.T) {
			w, unwatched := newWorld(t, "agent.sh", requirements), map[workspaceRun]bool{}
			k.harass(w, "run", unwatched)
			k.harass(w, "land", unwatched)
			w.assertNoSurvivor()
			w.assertWhole(undisturbed)
			w.assertNoCallRepeated(unwatched)
		})
	}
	t.Logf("%d kills with seed %d: %v", k.total, *seed, k.tally)
}

// harass starts a command again and again, until it gets to its end.
func (k *killer) harass(w *world, command string, unwatched map[workspaceRun]bool) {
	const mostKills = 4
	for range mostKills {
		who := []victim{alone, group, withWardens, everything}[k.random.IntN(4)]
		delay, atOnce := time.Duration(k.random.Int64N(int64(k.took[command]))), k.random.IntN(2) == 0
		if k.total == *kills {
			break
		}
		if !w.killAfter(delay, who, command) {
			return
		}
		w.t.Logf("%s: killed %s after %s", command, who, delay)
		k.total++
		k.tally[fmt.Sprintf("%s, %s", command, who)]++
		switch {
		case who == withWardens, who == everything:
			w.noteUnwatched(unwatched)
		case !atOnce && len(unwatched) == 0: // what a killed warden leaves is for the next run to end
			w.assertNoSurvivor()
		}
	}
	w.must("sluice", command)
}

// killAfter reports whether the command was still running. If it was not, it must have succeeded.
func (w *world) killAfter(delay time.Duration, who victim, command string) bool {
	var out bytes.Buffer
	cmd := w.command("sluice", command)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &out, &out, &syscall.SysProcAttr{Setpgid: true}
	w.check(cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	var err error
	select {
	case err = <-ended:
	case <-time.After(delay):
		_ = cmd.Process.Signal(syscall.SIGSTOP) // these fail if it has just ended
		switch who {
		case alone:
		case group:
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		case withWardens:
			killAll(w.wardens)
		case everything:
			killAll(w.processes)
		}
		_ = cmd.Process.Kill()
		err = <-ended
	}
	if err != nil && cmd.ProcessState.Exited() {
		w.t.Fatalf("%s: %v\n%s", command, err, &out)
	}
	return err != nil
}

// noteUnwatched adds the workspace runs whose warden died in the middle of a job.
func (w *world) noteUnwatched(unwatched map[workspaceRun]bool) {
	busy, err := filepath.Glob(filepath.Join(w.workspaces, "*", "*", "warden.lock.busy"))
	w.check(err)
	for _, file := range busy {
		slot := "of a clean room"
		if n := 0; scanned(filepath.Base(filepath.Dir(file)), "agent-%d", &n) {
			slot = strconv.Itoa(2*n - 1)
		}
		// A warden of the process before may still have been ending its job.
		for _, start := range []int{w.starts - 1, w.starts} {
			unwatched[workspaceRun{strconv.Itoa(start), slot}] = true
		}
	}
}

func scanned(text, format string, n *int) bool {
	_, err := fmt.Sscanf(text, format, n)
	return err == nil
}
