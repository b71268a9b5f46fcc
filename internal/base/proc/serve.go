package proc

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"sluice/internal/base/document"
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
	if err := errors.Join(adoptOrphans(), limitFiles(), hideMemory()); err != nil {
		return fmt.Errorf("prepare the warden: %w", err)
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
		if next.Program == nil {
			continue
		}
		program := *next.Program
		if program.Env == nil {
			program.Env = os.Environ()
		}
		program.Env = append(program.Env, markVariable+"="+lockFile)
		_ = os.WriteFile(busyFile(lockFile), nil, 0o600) // only a second line of defence depends on it
		// Writes fail only when Sluice is gone, and then the closed input ends this loop.
		ending := oversee(program, requests, func(pid int) { _ = out.Encode(reply{PID: pid}) })
		writeReceipt(program.Receipt, ending)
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

// oversee runs one program to the end of its last process.
func oversee(program Program, stop <-chan request, started func(pid int)) Ending {
	begun := time.Now()
	output, err := openLogs(program)
	if err != nil {
		return Ending{Exit: 127, Fault: err.Error(), NoRoom: document.NoRoom(err)}
	}
	running, err := launch(program, output)
	if err != nil {
		output.close()
		return Ending{Exit: 127, Fault: err.Error()}
	}
	started(running.pid)
	exited := make(chan int, 1)
	go func() { exited <- running.wait() }()
	ending := await(program, output, exited, stop)
	if ending.TimedOut || ending.Stopped || ending.Exceeded != "" {
		ending.Exit = end(running, program.Farewell, exited)
	}
	ending.NoRoom = DiskFull(program.Dir) || DiskFull(program.Stdout)
	running.sweep()
	output.close()
	syncLogins(program)
	if output.printed.Load() > MaxOutput { // it may have ended before it could be stopped
		ending.Exceeded = tooMuchOutput
	}
	if ending.Exceeded != "" {
		ending.Exit = cmp.Or(ending.Exit, 1)
	}
	ending.NoRoom = ending.NoRoom || output.noRoom.Load()
	ending.Took = time.Since(begun)
	return ending
}

// end stops a program, ever more firmly, and returns its exit code.
func end(running *tree, farewell time.Duration, exited <-chan int) int {
	if farewell > 0 {
		running.interruptRoot()
		select {
		case exit := <-exited:
			return exit
		case <-time.After(farewell):
		}
	}
	running.interrupt()
	select {
	case exit := <-exited:
		return exit
	case <-time.After(grace):
		running.kill()
		return <-exited
	}
}

// await returns when the program has exited, or with the reason why it must be stopped.
func await(program Program, output *logs, exited <-chan int, stop <-chan request) Ending {
	var deadline, loginsDue <-chan time.Time
	if program.Timeout > 0 {
		deadline = time.After(program.Timeout)
	}
	if len(program.Logins) > 0 {
		loginsDue = time.Tick(100 * time.Millisecond)
	}
	usageDue := time.Tick(time.Second)
	for {
		select {
		case exit := <-exited:
			return Ending{Exit: exit}
		case <-deadline:
			return Ending{TimedOut: true}
		case <-output.overflowed:
			return Ending{Exceeded: tooMuchOutput}
		case <-usageDue:
			what := overuse()
			if what != "" {
				return Ending{Exceeded: what}
			}
		case <-loginsDue:
			syncLogins(program)
		case <-stop:
			select {
			case exit := <-exited:
				return Ending{Exit: exit}
			case <-time.After(lastMoment):
				return Ending{Stopped: true}
			}
		}
	}
}

func syncLogins(program Program) {
	for _, login := range program.Logins {
		_ = login.Sync() // whoever asked for the program tries once more, and can report a failure
	}
}

func launch(program Program, output *logs) (running *tree, err error) {
	stdin, err := os.Open(cmp.Or(program.Stdin, os.DevNull))
	if err != nil {
		return nil, err
	}
	defer stdin.Close() // the child has its own
	start := func(argv []string) (err error) {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir, cmd.Env = program.Dir, program.Env
		cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, output.stdout, output.stderr
		running, err = startTree(cmd)
		return err
	}
	if program.Sandbox == nil {
		err = start(program.Argv)
	} else {
		err = program.Sandbox.Start(program.Argv, start)
	}
	return running, err
}
