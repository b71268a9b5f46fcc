package proc

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"sluice/internal/sandbox"

	"github.com/gofrs/flock"
)

// grace is how long a program has between being asked to end and being killed.
const grace = 2 * time.Second

// lastMoment lets a program that is just finishing do so, as its work would be paid for again.
const lastMoment = 100 * time.Millisecond

// ServeIfWarden turns this process into a warden, never to return, if StartWarden started it.
func ServeIfWarden() {
	if len(os.Args) != 3 || os.Args[1] != wardenArgument {
		return
	}
	if err := serve(os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func serve(lockFile string) error {
	runtime.LockOSThread() // a sandbox must never bind the main thread, which stands for the process
	lock := flock.New(lockFile)
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if err := adoptOrphans(); err != nil {
		return err
	}
	// Caught and not ignored, since children would inherit an ignored signal.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)

	requests := make(chan request)
	go func() {
		defer close(requests)
		for in := json.NewDecoder(os.Stdin); ; {
			var next request
			if in.Decode(&next) != nil {
				return
			}
			requests <- next
		}
	}()
	out := json.NewEncoder(os.Stdout)
	for next := range requests {
		if next.Order == nil {
			continue
		}
		order := *next.Order
		if order.Env == nil {
			order.Env = os.Environ()
		}
		order.Env = append(order.Env, markVariable+"="+lockFile)
		_ = os.WriteFile(busyFile(lockFile), nil, 0o600) // only a second line of defence depends on it
		// Writes fail only when Sluice is gone, and then the closed input ends this loop.
		ending := oversee(order, requests, func(pid int) { _ = out.Encode(reply{PID: pid}) })
		writeReceipt(order.Receipt, ending)
		_ = os.Remove(busyFile(lockFile))
		_ = out.Encode(reply{Ending: &ending})
	}
	return nil
}

func writeReceipt(path string, ending Ending) {
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		_ = json.NewEncoder(file).Encode(ending) // without it, the call counts as cut off
		_ = file.Close()
	}
}

// oversee runs one order to the end of its last process.
func oversee(order Order, stop <-chan request, started func(pid int)) Ending {
	begun := time.Now()
	running, err := launch(order)
	if err != nil {
		return Ending{Exit: 127, Fault: err.Error()}
	}
	started(running.pid)
	exited := make(chan int, 1)
	go func() { exited <- running.wait() }()
	var deadline <-chan time.Time
	if order.Timeout > 0 {
		deadline = time.After(order.Timeout)
	}

	var ending Ending
	select {
	case ending.Exit = <-exited:
	case <-deadline:
		ending.TimedOut = true
	case <-stop:
		select {
		case ending.Exit = <-exited:
		case <-time.After(lastMoment):
			ending.Stopped = true
		}
	}
	if ending.TimedOut || ending.Stopped {
		running.interrupt()
		select {
		case ending.Exit = <-exited:
		case <-time.After(grace):
			running.kill()
			ending.Exit = <-exited
		}
	}
	ending.NoRoom = DiskFull(order.Dir) || DiskFull(order.Stdout)
	running.sweep()
	ending.Took = time.Since(begun)
	return ending
}

func launch(order Order) (running *tree, err error) {
	var streams [3]*os.File
	defer func() {
		for _, stream := range streams {
			_ = stream.Close() // the child has its own
		}
	}()
	if streams[0], err = os.Open(cmp.Or(order.Stdin, os.DevNull)); err != nil {
		return nil, err
	}
	if streams[1], err = createLog(order.Stdout); err != nil {
		return nil, err
	}
	if streams[2], err = createLog(cmp.Or(order.Stderr, order.Stdout)); err != nil {
		return nil, err
	}
	start := func(argv []string) (err error) {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = order.Dir, order.Env, streams[0], streams[1], streams[2]
		running, err = startTree(cmd)
		return err
	}
	if order.Sandbox == nil {
		err = start(order.Argv)
		return running, err
	}
	// Writing to /dev/stdout opens the log anew.
	policy := sandbox.Policy{Writable: append([]string{streams[1].Name(), streams[2].Name()}, order.Sandbox.Writable...)}
	err = policy.Start(order.Argv, start)
	return running, err
}

// createLog appends, so that a child which reopens /dev/stdout does not write over its siblings.
func createLog(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
}
