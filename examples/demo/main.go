// Demo takes the example project from pending requirements to a landed main, in a temporary folder
// and with a scripted agent.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec" //nolint:depguard // The demo stands outside Sluice, and hands it the terminal as a shell would.
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	dir, err := os.MkdirTemp("", "sluice-demo-")
	if err == nil {
		err = demo(context.Background(), dir, os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

const opening = `The agent in this demo is scripted: no model runs. The tests, the proof and the merge are real.
Its first attempt at REQ-003 skips a test that is in its way, and reports success.

Building Sluice, and copying examples/tab to %s
`

const closing = `
All four requirements have landed on main. Look in %s:

  docs/specs/traceability.md     the rows are Implemented, and their TBD cells are filled
  .sluice/proofs/                what was proved for each requirement
  .git/sluice/changes/REQ-003/   every prompt and reply, with the attempt that was sent back
  .git/sluice/log.jsonl          every call and gate
`

func demo(ctx context.Context, dir string, out io.Writer) error {
	project, bin := filepath.Join(dir, "tab"), filepath.Join(dir, "bin")
	fmt.Fprintf(out, opening, project)
	if err := install(ctx, dir, out); err != nil {
		return err
	}
	// The person's own git settings stay out, since they may sign commits or run hooks.
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	env = append(env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GOWORK=off")
	env = append(env, "SLUICE_WORKSPACES="+filepath.Join(dir, "workspaces"))
	sh := shell{project, env, out}

	for _, args := range [][]string{
		{"init", "-q", "-b", "main"},
		{"config", "user.name", "Sluice demo"},
		{"config", "user.email", "demo@example.com"},
		{"add", "."},
		{"commit", "-q", "-m", "Total a bill"},
	} {
		if err := sh.run(ctx, "git", args...); err != nil {
			return err
		}
	}

	sluice := filepath.Join(bin, "sluice")
	agent := quote(filepath.ToSlash(filepath.Join(dir, "scripted-agent", "agent.sh")))
	for _, argv := range [][]string{
		{sluice, "init", "--agent", "sh " + agent + " {prompt_file}"},
		{sluice, "run"},
		{sluice, "land"},
		{"git", "--no-pager", "log", "--oneline", "--first-parent"},
	} {
		if err := sh.show(ctx, argv[0], argv[1:]...); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, closing, project)
	return nil
}

// install puts Sluice, the project and the agent into dir, so that nothing runs in the checkout.
func install(ctx context.Context, dir string, out io.Writer) error {
	module, err := exec.CommandContext(ctx, "go", "list", "-f", "{{.Module.Dir}}", "sluice/cmd/sluice").Output()
	if err != nil {
		return fmt.Errorf("find the Sluice checkout, which the demo must be run from: %w", err)
	}
	checkout := strings.TrimSpace(string(module))
	bin := filepath.Join(dir, "bin") + string(filepath.Separator)
	return errors.Join(
		shell{dir: checkout, out: out}.run(ctx, "go", "build", "-o", bin, "./cmd/sluice"),
		os.CopyFS(filepath.Join(dir, "tab"), os.DirFS(filepath.Join(checkout, "examples", "tab"))),
		os.CopyFS(filepath.Join(dir, "scripted-agent"), os.DirFS(filepath.Join(checkout, "examples", "agent"))),
	)
}

// shell runs programs in one folder.
type shell struct {
	dir string
	env []string
	out io.Writer
}

func (s shell) run(ctx context.Context, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.dir, s.env, s.out, s.out
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s %s: %w", filepath.Base(program), args[0], err)
	}
	return nil
}

// show prints a command as a person would type it, and runs it.
func (s shell) show(ctx context.Context, program string, args ...string) error {
	words := []string{filepath.Base(program)}
	for _, arg := range args {
		words = append(words, quote(arg))
	}
	fmt.Fprintf(s.out, "\n$ %s\n", strings.Join(words, " "))
	return s.run(ctx, program, args...)
}

func quote(word string) string {
	if !strings.ContainsAny(word, " \t\n'\"\\$`&|;<>()*?[]{}#~!") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
