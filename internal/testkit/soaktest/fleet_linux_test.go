package soaktest

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// newExample is a world whose project is examples/tab.
func newExample(t *testing.T) *world {
	t.Helper()
	w := newWorld(t, "example.sh", 0)
	golang, err := exec.Command("go", "env", "GOROOT", "GOCACHE").Output()
	w.check(err)
	root, cache, _ := strings.Cut(strings.TrimSpace(string(golang)), "\n")
	w.provide("cp", filepath.Join(root, "bin", "go"))
	w.env = append(w.env, "GOCACHE="+cache, "GOPROXY=off")
	w.must("go", "telemetry", "off")
	w.check(os.CopyFS(filepath.Join(w.dir, "examples"), os.DirFS(filepath.Join("..", "..", "..", "examples"))))
	w.repo = filepath.Join(w.dir, "examples", "tab")
	w.write(w.repo, map[string]string{"sluice.toml": `version = 1
agent.command = 'sh "$SOAK_WORLD/agent.sh" {prompt_file}'
sandbox.writable = ["~/../log"]
fleet.heartbeat = 10
# Probing ends at the first catch, so that the proofs of two runs are equal however busy the machine is.
limits.probe = "1ms"
test = {run = "go test -json ./...", report = "go-json", paths = ["**/*_test.go"]}
`})
	w.commit()
	return w
}

// calls counts the lines that the agent has noted.
func (w *world) calls(prefix string) map[string]int {
	log, err := os.ReadFile(filepath.Join(w.dir, "log", "calls"))
	w.check(err)
	counts := map[string]int{}
	for line := range strings.Lines(string(log)) {
		if call, ok := strings.CutPrefix(strings.TrimSpace(line), prefix); ok {
			counts[call]++
		}
	}
	return counts
}

// held starts a run, and returns once a builder is at work. Builders go on when release is called.
func (w *world) held() (run process, release func()) {
	w.write(w.dir, map[string]string{"log/hold": ""})
	run = w.background("sluice", "run", "--fleet")
	w.until("a builder has begun", func() bool { return len(w.calls("begun builder")) > 0 })
	return run, func() { w.check(os.Remove(filepath.Join(w.dir, "log", "hold"))) }
}

func (w *world) assertNoFleetRefs() {
	w.t.Helper()
	if left := w.must("git", "ls-remote", "origin") + w.must("git", "for-each-ref", "refs/sluice-fleet"); left != "" {
		w.t.Errorf("refs are left:\n%s", left)
	}
}

func TestFleetEndsAsALocalRun(t *testing.T) {
	f := newFleet(t, false)
	local := newExample(t)
	local.must("sluice", "run")
	local.must("sluice", "land")
	for name, run := range map[string]func(*world){
		"with agents and gates apart": func(w *world) {
			agents, gates := w.worker(4, 0), w.worker(0, 2)
			w.must("sluice", "run", "--fleet")
			if strings.Contains(agents.said(), "machine") || strings.Contains(gates.said(), "builder") || !strings.Contains(gates.said(), "machine") {
				w.t.Error("a job went to the wrong worker")
			}
		},
		"when a worker is killed": func(w *world) {
			doomed := w.worker(4, 2)
			run, release := w.held()
			doomed.kill()
			w.until("its agents have ended", func() bool { return len(w.processesWith("SLUICE_ROLE=builder")) == 0 })
			release()
			w.worker(4, 2)
			w.check(run.Wait())
		},
		"when the run is killed, and attaches again": func(w *world) {
			w.worker(4, 2)
			run, release := w.held()
			run.kill()
			run = w.background("sluice", "run", "--fleet")
			w.until("it waits for a builder", func() bool { return strings.Contains(run.said(), "build") })
			release()
			w.check(run.Wait())
			if begun, finished := w.calls("begun"), w.calls("finished"); !maps.Equal(begun, finished) {
				w.t.Errorf("calls were cut off: %v begun, %v finished", begun, finished)
			}
		},
		"when calls end while no run is there": func(w *world) {
			w.worker(4, 2)
			run, release := w.held()
			run.kill()
			release()
			w.until("a reply has come", func() bool { return strings.Contains(w.must("git", "ls-remote", "origin", "*/agent-*"), "/reply") })
			w.must("sluice", "run", "--fleet")
		},
		"when the run is interrupted": func(w *world) {
			w.worker(4, 2)
			run, release := w.held()
			w.check(run.Process.Signal(os.Interrupt))
			if _ = run.Wait(); run.ProcessState.ExitCode() != 130 {
				w.t.Errorf("it ended with %v", run.ProcessState)
			}
			if len(w.processesWith("SLUICE_ROLE=builder")) > 0 {
				w.t.Error("a builder runs on")
			}
			release()
			w.must("sluice", "run", "--fleet")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newExample(t)
			f.join(w)
			run(w)
			w.must("sluice", "land")
			w.assertWhole(local.outcome())
			w.assertNoFleetRefs()
			if got, want := w.calls("finished"), local.calls("finished"); !maps.Equal(got, want) {
				t.Errorf("finished calls: %v, and in a local run %v", got, want)
			}
		})
	}
}

func TestFleetOutlastsARestartOfTheServer(t *testing.T) {
	f, w := newFleet(t, true), newExample(t)
	f.join(w)
	w.edit("sluice.toml", "fleet.heartbeat = 10\n", "")
	w.commit()
	w.worker(4, 2)
	run, release := w.held()
	f.server.kill()
	w.until("the run has noticed", func() bool { return strings.Contains(run.said(), "server does not answer") })
	f.serve()
	release()
	w.check(run.Wait())
	if begun, finished := w.calls("begun"), w.calls("finished"); !maps.Equal(begun, finished) {
		t.Errorf("calls were cut off: %v begun, %v finished", begun, finished)
	}
}

func TestFleetTellsTemporalOnlyNames(t *testing.T) {
	const secret, overTemporalsLimit = "hunter2-not-for-history", 3 << 20
	f, w := newFleet(t, true), newWorld(t, "instant.sh", 1)
	f.join(w)
	w.env = append(w.env, "SHELF_API_TOKEN="+secret)
	w.provide("cat")
	w.write(w.dir, map[string]string{
		"agent.sh": `echo "$SHELF_API_TOKEN"; cat "$SOAK_WORLD/chatter"` + "\n" + w.script("instant.sh"),
		"chatter":  strings.Repeat("The agent thinks aloud.\n", overTemporalsLimit/24),
	})
	w.worker(1, 1)
	w.must("sluice", "run", "--fleet", "--land")
	kept, err := os.Stat(filepath.Join(w.repo, ".git", "sluice", "changes", "REQ-001", "outputs", "builder-1.raw"))
	if w.check(err); kept.Size() < overTemporalsLimit {
		t.Errorf("the record has %d bytes of the builder's output", kept.Size())
	}
	database, err := os.ReadFile(f.database)
	w.check(err)
	for text, want := range map[string]bool{`"refs/sluice-fleet/`: true, secret: false, "shelf": false, "REQ-001": false, w.dir: false} {
		if strings.Contains(string(database), text) != want {
			t.Errorf("is %q in Temporal's database? want %v", text, want)
		}
	}
}

func TestFleetNamesWhatIsMissing(t *testing.T) {
	f, w := newFleet(t, false), newWorld(t, "instant.sh", 1)
	f.join(w)
	refused := func(want string, program string, args ...string) {
		t.Helper()
		cmd := w.command(program, args...)
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), want) {
			t.Errorf("want exit 2 and %q, got %v:\n%s", want, cmd.ProcessState, out)
		}
	}
	w.env = append(w.env, "TEMPORAL_ADDRESS=127.0.0.1:"+w.freePort())
	refused("no Temporal server answers", "sluice", "run", "--fleet")
	refused("no Temporal server answers", "sluice-fleet", "worker", "--remote", w.remote())
	w.env = w.env[:len(w.env)-1]
	refused("git remote cannot be used", "sluice-fleet", "worker", "--remote", w.remote()+".gone")
	w.must("git", "remote", "set-url", "origin", w.remote()+".gone")
	refused("git remote cannot be used", "sluice", "run", "--fleet")
	w.must("git", "remote", "set-url", "origin", w.remote())
	refused("no worker serves agent jobs", "sluice", "run", "--fleet")
	agents := w.worker(1, 0)
	refused("no worker serves gate jobs", "sluice", "run", "--fleet")
	other := t.TempDir()
	w.must("git", "init", "--quiet", "--bare", other)
	astray := w.worker(0, 1, "--remote", other)
	refused("its remote lacks what this run pushed", "sluice", "run", "--fleet")
	w.assertNoFleetRefs()

	astray.kill()
	refused("a repository that no worker made", "sluice-fleet", "worker", "--remote", w.remote(), "--dir", w.repo)
	agents.kill()
	dir := t.TempDir()
	w.worker(1, 1, "--dir", dir)
	w.edit("sluice.toml", "test = ", "workspace.copy = ['.env']\ntest = ")
	w.write(w.repo, map[string]string{".gitignore": ".env\n", ".env": "mine\n"})
	w.commit()
	if out, _ := w.command("sluice", "run", "--fleet").CombinedOutput(); !strings.Contains(string(out), "lacks .env") || strings.Contains(string(out), "ready") {
		t.Errorf("with no .env on the worker:\n%s", out)
	}
	w.write(dir, map[string]string{".env": "the worker's\n"})
	if out := w.must("sluice", "run", "--fleet", "--land"); !strings.Contains(out, "Landed (1)") {
		t.Errorf("with all in place:\n%s", out)
	}
}

// BenchmarkFleet times `run --fleet` for 48 independent requirements whose builder takes 5 s, on workers of 4 slots.
func BenchmarkFleet(b *testing.B) {
	const requirements, slots, builder = 48, 4, 5 * time.Second
	f := newFleet(b, false)
	for _, workers := range []int{1, 4} {
		b.Run(fmt.Sprint(workers, "-workers"), func(b *testing.B) {
			for range b.N {
				b.StopTimer()
				w := newWorld(b, "instant.sh", requirements)
				f.join(w)
				w.edit("features/part4.feature", "@after:REQ-001\n", "")
				w.must("git", "commit", "--quiet", "--all", "--amend", "--no-edit")
				w.write(w.dir, map[string]string{"agent.sh": fmt.Sprintf("[ \"$SLUICE_ROLE\" = builder ] && sleep %g\n%s", builder.Seconds(), w.script("instant.sh"))})
				for range workers {
					w.worker(slots, slots)
				}
				b.StartTimer()
				w.must("sluice", "run", "--fleet")
				b.StopTimer()
				killAll(w.processes)
			}
		})
	}
}
