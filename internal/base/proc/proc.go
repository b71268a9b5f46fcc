// Package proc starts every process that Sluice runs.
//
// Trusted helpers such as git go through Cmd. Agents and the commands that run their code go
// through a Warden, which ends their whole process tree.
package proc

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os/exec"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Cmd is a trusted program to run.
type Cmd struct {
	Argv  []string
	Dir   string
	Env   []string // nil inherits this process's
	Stdin io.Reader
	// Finish lets the program run to its end when Sluice is interrupted or killed, so that it
	// leaves no lock file and no half-done update behind.
	Finish bool
	// Hold names a lock file that stays locked while the program runs, even if Sluice dies. See AwaitRelease.
	Hold string
}

// ExitError is a program's non-zero exit.
type ExitError struct {
	Code   int
	Stderr string
}

func (e *ExitError) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("exit status %d", e.Code)
	}
	return e.Stderr
}

// ExitCode returns the exit code that err carries, 0 for nil and -1 for any other error.
func ExitCode(err error) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[*ExitError](err); ok {
		return exit.Code
	}
	return -1
}

// Find returns the path of a program on PATH, or "".
func Find(program string) string {
	path, err := exec.LookPath(program)
	if err != nil {
		return ""
	}
	return path
}

func (c Cmd) command(ctx context.Context) *exec.Cmd {
	if c.Finish {
		ctx = context.WithoutCancel(ctx)
	}
	cmd := exec.CommandContext(ctx, c.Argv[0], c.Argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.SysProcAttr = c.Dir, c.Env, c.Stdin, tethered()
	if c.Finish {
		cmd.SysProcAttr = detached()
	}
	return cmd
}

// Output runs the program and returns what it printed, also when it fails.
func (c Cmd) Output(ctx context.Context) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := c.command(ctx)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if c.Hold != "" {
		release, err := holdFor(cmd, c.Hold)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	begun := time.Now()
	out, err := finish(&stdout, &stderr, cmd.Run())
	logRun(c.Argv, c.Dir, cmd.ProcessState.ExitCode(), time.Since(begun))
	return out, err
}

func logRun(argv []string, dir string, exit int, took time.Duration) {
	took = took.Round(time.Millisecond)
	slog.Debug("program", "argv", strings.Join(argv, " "), "dir", dir, "exit", exit, "took", took)
}

func finish(stdout, stderr *bytes.Buffer, err error) ([]byte, error) {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = &ExitError{Code: exit.ExitCode(), Stderr: strings.TrimSpace(stderr.String())}
	}
	return stdout.Bytes(), err
}

// Pipe is a long-lived program that answers requests on its standard input.
type Pipe struct {
	In  io.WriteCloser
	Out *bufio.Reader

	cmd    *exec.Cmd
	stderr bytes.Buffer
}

// Start starts the program. It ends when its input closes, which also happens when Sluice dies.
func (c Cmd) Start() (*Pipe, error) {
	c.Finish = true
	p := &Pipe{cmd: c.command(context.Background())}
	p.cmd.Stderr = &p.stderr
	in, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.In, p.Out = in, bufio.NewReader(out)
	slog.Debug("program started", "argv", strings.Join(c.Argv, " "), "dir", c.Dir)
	return p, p.cmd.Start()
}

// Close ends the program and waits for it. The error holds what it said on standard error.
func (p *Pipe) Close() error {
	_ = p.In.Close() // the program may be gone already, which Wait reports
	_, err := finish(&bytes.Buffer{}, &p.stderr, p.cmd.Wait())
	return err
}

// AwaitRelease waits until nothing holds a lock file.
func AwaitRelease(lockFile string) error {
	lock := flock.New(lockFile)
	return errors.Join(lock.Lock(), lock.Close())
}
