package soaktest

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

var diskStep = flag.Int("disk-step", 128, "by how many KB TestFullDisk raises the free space from one try to the next")

// onSmallDisk gives each way of putting a world's folders on a disk that can be filled.
var onSmallDisk = map[string]func(w *world){
	"repository": func(w *world) { w.repo = filepath.Join(w.mountSmallDisk(), "repo") },
	"workspaces": func(w *world) { w.workspaces = filepath.Join(w.mountSmallDisk(), "workspaces") },
	"everything": func(w *world) {
		disk := w.mountSmallDisk()
		w.repo, w.workspaces, w.temp = filepath.Join(disk, "repo"), filepath.Join(disk, "workspaces"), filepath.Join(disk, "tmp")
	},
}

func TestFullDisk(t *testing.T) {
	if !inOwnMounts(t) {
		return
	}
	const requirements = 3
	calm := newWorld(t, "agent.sh", requirements)
	calm.must("sluice", "run", "--land")
	undisturbed := calm.outcome()
	for name, place := range onSmallDisk {
		// The disk runs out at one step after another.
		t.Run(name+"/more and more room", func(t *testing.T) {
			w := newWorld(t, "agent.sh", requirements, place)
			for _, command := range []string{"run", "land"} {
				for free := int64(0); w.meetsFullDisk(command, free<<10); free += int64(*diskStep) {
					t.Logf("%s stopped with %d KB free", command, free)
				}
			}
			w.assertRecovered(undisturbed)
		})
		for _, role := range []string{"builder", "reviewer", "machine"} {
			t.Run(name+"/filled during a job of the "+role, func(t *testing.T) {
				w := newWorld(t, "agent.sh", requirements, place)
				w.provide("cat")
				w.write(w.dir, map[string]string{"log/fill-as-" + role: ""})
				if !w.meetsFullDisk("run", 8<<20) {
					t.Fatal("the run went through")
				}
				w.check(os.Remove(filepath.Join(w.dir, "log", "fill-as-"+role)))
				w.assertRecovered(undisturbed)
			})
		}
	}
}

// meetsFullDisk runs a command with some bytes free. It must succeed, or say that the disk is full.
func (w *world) meetsFullDisk(command string, free int64) bool {
	w.t.Helper()
	ballast, err := os.Create(w.ballast())
	w.check(err)
	defer ballast.Close()
	var stat syscall.Statfs_t
	w.check(syscall.Statfs(w.ballast(), &stat))
	w.check(syscall.Fallocate(int(ballast.Fd()), 0, 0, int64(stat.Bavail)*stat.Bsize-free))
	out, err := w.command("sluice", command).CombinedOutput()
	if err != nil && !strings.Contains(string(out), "error: the disk is full") {
		w.t.Fatalf("%s with %d KB free: %v\n%s", command, free>>10, err, out)
	}
	return err != nil
}

func (w *world) assertRecovered(undisturbed string) {
	w.t.Helper()
	w.check(os.Remove(w.ballast()))
	w.must("sluice", "run")
	w.must("sluice", "land")
	w.assertNoSurvivor()
	w.assertWhole(undisturbed)
	w.assertNoCallRepeated(nil)
}

func (w *world) ballast() string { return filepath.Join(w.dir, "disk", "ballast", "file") }

func (w *world) mountSmallDisk() string {
	disk := filepath.Join(w.dir, "disk")
	w.check(os.Mkdir(disk, 0o755))
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=16m"); err != nil {
		w.t.Skipf("needs the right to mount a tmpfs: %v", err)
	}
	w.t.Cleanup(func() { w.check(syscall.Unmount(disk, syscall.MNT_DETACH)) })
	w.check(os.Mkdir(filepath.Dir(w.ballast()), 0o755))
	return disk
}

// inOwnMounts reports whether this process has a mount namespace of its own. If not, it runs the
// test in one that has.
func inOwnMounts(t *testing.T) bool {
	const variable = "SOAK_OWN_MOUNTS"
	if os.Getenv(variable) != "" {
		return true
	}
	var out strings.Builder
	cmd := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$", fmt.Sprint("-disk-step=", *diskStep))
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), variable+"=1"), &out, &out
	cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
	if err := cmd.Start(); err != nil {
		t.Skipf("needs the right to make a mount namespace: %v", err)
	}
	err := cmd.Wait()
	t.Log(out.String())
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(out.String(), "--- SKIP") {
		t.SkipNow()
	}
	return false
}
