package soaktest

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

const temporalVariable = "SLUICE_TEST_TEMPORAL"

// fleet is a real Temporal server on loopback, and a sluice-fleet built from this checkout.
type fleet struct {
	temporal, program, address, database string
	server                               process
	// serve starts the server again.
	serve func() process
}

func newFleet(t testing.TB, onDisk bool) fleet {
	t.Helper()
	f := fleet{temporal: os.Getenv(temporalVariable), program: filepath.Join(t.TempDir(), "sluice-fleet")}
	if f.temporal == "" {
		t.Skipf("needs Temporal's CLI: set %s to that program, as .ci/run does", temporalVariable)
	}
	if out, err := exec.Command("go", "build", "-o", f.program, "sluice/cmd/sluice-fleet").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	host := newWorld(t, "instant.sh", 0)
	port := host.freePort()
	f.address, f.database = "127.0.0.1:"+port, filepath.Join(host.dir, "temporal.db")
	f.join(host)
	args := []string{"server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port}
	if onDisk {
		args = append(args, "--db-filename", f.database)
	}
	f.serve = func() process {
		server := host.background("temporal", args...)
		host.until("the server is up", func() bool { return host.command("temporal", "activity", "list").Run() == nil })
		return server
	}
	f.server = f.serve()
	return f
}

// freePort returns a port on which nothing listens.
func (w *world) freePort() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	w.check(err)
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	w.check(err)
	return port
}

// join gives a world the programs, a remote and a queue of its own.
func (f fleet) join(w *world) {
	w.check(os.Symlink(f.temporal, filepath.Join(w.dir, "bin", "temporal")))
	w.check(os.Symlink(f.program, filepath.Join(w.dir, "bin", "sluice-fleet")))
	w.env = append(w.env, "TEMPORAL_ADDRESS="+f.address)
	w.must("git", "init", "--quiet", "--bare", w.remote())
	w.must("git", "remote", "add", "origin", w.remote())
}

func (w *world) remote() string { return filepath.Join(w.dir, "remote.git") }

// process runs in the background.
type process struct {
	*exec.Cmd
	log string
}

func (p process) said() string {
	out, _ := os.ReadFile(p.log) // it may have said nothing yet
	return string(out)
}

func (w *world) background(program string, args ...string) process {
	log, err := os.CreateTemp(w.dir, program)
	w.check(err)
	defer log.Close()
	p := process{w.command(program, args...), log.Name()}
	p.Stdout, p.Stderr = log, log
	w.check(p.Start())
	w.t.Cleanup(func() {
		p.kill()
		if w.t.Failed() {
			w.t.Logf("%s said:\n%s", p.Cmd, p.said())
		}
	})
	return p
}

// kill and its wait fail if the process has ended.
func (p process) kill() {
	_ = p.Process.Kill()
	_ = p.Wait()
}

// worker starts one, as if on a machine of its own.
func (w *world) worker(agents, gates int, more ...string) process {
	own := *w
	own.workspaces = w.t.TempDir()
	p := own.background("sluice-fleet", append([]string{"worker", "--remote", w.remote(), "--agents", strconv.Itoa(agents), "--gates", strconv.Itoa(gates)}, more...)...)
	w.until("the worker serves", func() bool { return strings.Contains(p.said(), "Serving") })
	w.t.Cleanup(func() { killAll(func() []int { return w.processesWith("SLUICE_WORKSPACES=" + own.workspaces) }) })
	return p
}

func (w *world) until(what string, holds func() bool) {
	w.t.Helper()
	for giveUp := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(giveUp) {
			w.t.Fatalf("gave up waiting until %s", what)
		}
	}
}
