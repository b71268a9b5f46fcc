package proc

import (
	"context"
	"os"
)

// Launch starts a program that outlives this process, with its output in two new files. Running tells
// any process whether it has ended.
func (c Cmd) Launch(stdoutFile, stderrFile string) (pid int, err error) {
	stdout, err := os.Create(stdoutFile)
	if err != nil {
		return 0, err
	}
	defer stdout.Close()
	stderr, err := os.Create(stderrFile)
	if err != nil {
		return 0, err
	}
	defer stderr.Close()
	if err := markInUse(stdout); err != nil {
		return 0, err
	}
	c.Finish = true
	cmd := c.command(context.Background())
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	go func() { _ = cmd.Wait() }() // only so that it leaves no zombie
	return cmd.Process.Pid, nil
}
