package proc

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// grace is how long a program has between being asked to end and being killed.
const grace = 2 * time.Second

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
		// Writes fail only when Sluice is gone, and then the closed input ends this loop.
		ending := oversee(*next.Order, requests, func(pid int) { _ = out.Encode(reply{PID: pid}) })
		if data, err := json.Marshal(ending); err == nil && next.Order.Receipt != "" {
			_ = os.WriteFile(next.Order.Receipt, data, 0o600)
		}
		_ = out.Encode(reply{Ending: &ending})
	}
	return nil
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
		ending.Stopped = true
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
	running.sweep()
	ending.Took = time.Since(begun)
	return ending
}

func launch(order Order) (*tree, error) {
	cmd := exec.Command(order.Argv[0], order.Argv[1:]...) //nolint:noctx // oversee ends it
	cmd.Dir, cmd.Env = order.Dir, order.Env
	if order.Stdin != "" {
		stdin, err := os.Open(order.Stdin)
		if err != nil {
			return nil, err
		}
		defer stdin.Close()
		cmd.Stdin = stdin
	}
	stdout, err := createLog(order.Stdout)
	if err != nil {
		return nil, err
	}
	defer stdout.Close()
	cmd.Stdout, cmd.Stderr = stdout, stdout
	if order.Stderr != "" {
		stderr, err := createLog(order.Stderr)
		if err != nil {
			return nil, err
		}
		defer stderr.Close()
		cmd.Stderr = stderr
	}
	return startTree(cmd)
}

// createLog appends, so that a child which reopens /dev/stdout does not write over its siblings.
func createLog(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
}
