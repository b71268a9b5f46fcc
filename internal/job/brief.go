package job

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"

	"sluice/internal/agent"
	"sluice/internal/proc"
	"sluice/internal/workspace"
)

// brief writes the prompt and the named files, and returns the program to run.
func (l *Local) brief(s *seat, call *agent.Call) (proc.Order, error) {
	job := s.job
	// The agent gets a copy, since the record is not for it to know or touch.
	promptFile, kept := filepath.Join(s.Temp, "prompt.md"), l.Output(job.ID, ".prompt.md")
	var files []workspace.File
	for name, content := range job.Call.Files {
		files = append(files, workspace.File{Path: path.Join(job.Dir, name), Content: []byte(content), Mode: 0o644})
		s.added = append(s.added, path.Join(job.Dir, name))
	}
	prompt := []byte(job.Call.Prompt)
	if err := errors.Join(os.MkdirAll(filepath.Dir(kept), 0o700), os.WriteFile(kept, prompt, 0o600), os.WriteFile(promptFile, prompt, 0o600), s.Put(files)); err != nil {
		return proc.Order{}, err
	}
	invocation, err := call.Invoke(agent.Request{
		Agent: job.Call.Agent, PromptFile: promptFile, Temp: s.Temp, ReadOnly: job.Call.Parent == "", Confined: s.confined(),
		Dir: s.dir, Stderr: l.Output(job.ID, ".err"), BudgetUSD: job.Call.Allowance.USD, Commands: job.Call.Commands,
	})
	env := append([]string{"SLUICE_TASK=" + job.Call.Task}, invocation.Env...)
	if self, err := os.Executable(); err == nil && proc.Find("sluice") == "" {
		env = append(env, "PATH="+os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(self)) // for `sluice check`
	}
	order, _ := s.order(invocation.Argv, env, func(name string) bool { return agent.NeedsSecret(job.Call.Agent, name) })
	if policy := order.Sandbox; policy != nil {
		policy.Writable = append(policy.Writable, s.permitted(invocation.State)...)
		// A command may need scratch files beside the code. They are thrown away.
		if job.Call.Parent == "" && job.Call.Agent.Use != "" {
			policy.Writable = slices.DeleteFunc(policy.Writable, func(dir string) bool { return dir == s.Root })
		}
	}
	order.Stdin, order.Stdout, order.Stderr = promptFile, l.Output(job.ID, ".raw"), l.Output(job.ID, ".err")
	return order, err
}
