package job

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/base/proc"
	"sluice/internal/base/sandbox"
	"sluice/internal/run/agent"
	"sluice/internal/run/workspace"
)

// roomForReply is set aside before a call, since one whose reply is lost must be paid for again.
const roomForReply = 256 << 10

// brief writes the prompt and the named files, and returns the program to run.
func (l *Local) brief(j *placedJob, call *agent.Call) (proc.Program, error) {
	job := j.job
	promptFile, err := l.writePrompt(j)
	if err != nil {
		return proc.Program{}, fmt.Errorf("write the prompt: %w", err)
	}
	program, _ := j.program(func(name string) bool { return agent.NeedsSecret(job.Call.Agent, name) })
	program.Stdin, program.Stdout, program.Stderr = promptFile, l.Output(job.ID, ".raw"), l.Output(job.ID, ".err")
	program.Reserve = roomForReply
	if err := j.relocate(&program); err != nil {
		return proc.Program{}, err
	}
	if err := j.confineAgent(&program); err != nil {
		return proc.Program{}, err
	}
	invocation, err := call.Invoke(agent.Request{
		Agent: job.Call.Agent, PromptFile: promptFile, Dir: j.dir, Temp: j.Temp, Stderr: program.Stderr,
		ReadOnly: job.Call.Parent == "", Confined: j.confined(), Stores: slices.Concat(j.stores.Writable, j.builds),
		BudgetUSD: job.Call.Allowance.USD, Commands: job.Call.Commands,
	})
	program.Argv = invocation.Argv
	program.Env = slices.Concat(program.Env, []string{"SLUICE_TASK=" + job.Call.Task}, invocation.Env)
	// This is for `sluice check`.
	if self, err := os.Executable(); err == nil && proc.Find("sluice") == "" {
		program.Env = append(program.Env, "PATH="+sandbox.Lookup(program.Env, "PATH")+listSeparator+filepath.Dir(self))
	}
	return program, err
}

// writePrompt returns the agent's copy of the prompt, since the record is not for it to know or touch.
func (l *Local) writePrompt(j *placedJob) (string, error) {
	job := j.job
	var files []workspace.File
	for name, content := range job.Call.Files {
		files = append(files, workspace.File{Path: path.Join(job.Dir, name), Content: []byte(content), Mode: 0o644})
		j.added = append(j.added, path.Join(job.Dir, name))
	}
	promptFile, kept := filepath.Join(j.Temp, "prompt.md"), l.Output(job.ID, ".prompt.md")
	return promptFile, errors.Join(
		os.MkdirAll(filepath.Dir(kept), 0o700),
		os.WriteFile(kept, []byte(job.Call.Prompt), 0o600),
		os.WriteFile(promptFile, []byte(job.Call.Prompt), 0o600),
		j.Put(files),
	)
}

// confineAgent is confine for an agent, which also gets views of its own folders.
func (j *placedJob) confineAgent(program *proc.Program) error {
	call := j.job.Call
	if !j.confined() {
		if agent.ConfinesItself(call.Agent) && call.Parent != "" {
			return j.redirectStores(program, &sandbox.Policy{}, call.Commands)
		}
		return nil
	}
	commands := append([]string{call.Agent.Command, call.Agent.Use}, call.Commands...)
	if err := j.confine(program, commands); err != nil {
		return err
	}
	access, err := j.agentHome().Prepare(call.Agent)
	if err != nil {
		return err
	}
	policy := program.Sandbox
	policy.Unreadable = append(policy.Unreadable, access.Unreadable...)
	policy.Open(access.Readable...)
	policy.Allow(access.Writable...)
	// A command may need scratch files beside the code. They are thrown away.
	if call.Parent == "" && call.Agent.Use != "" {
		policy.Writable = slices.DeleteFunc(policy.Writable, func(dir string) bool { return dir == j.Root })
	}
	program.Env, program.Logins = append(program.Env, access.Env...), access.Logins
	return nil
}

// agentHome returns where the call's agent keeps its sessions. Only the same role's calls for the same task
// find them again, so no builder's session reaches a reviewer.
func (j *placedJob) agentHome() agent.Home {
	if !j.confined() {
		return agent.Home{}
	}
	home := agent.Home{Dir: j.Private("agent"), Lock: workspace.LoginLock(), Shared: j.shared()}
	if j.job.Call.Parent != "" {
		change, _, _ := strings.Cut(j.job.ID, "/")
		home.Dir = workspace.SessionDir(j.repo, path.Join(change, j.job.Call.Task, string(j.job.Role)))
	}
	return home
}

// clearAgentHome leaves nothing of a call but a session that can be resumed.
func (j *placedJob) clearAgentHome() error {
	home := j.agentHome()
	if err := home.Clear(j.job.Call.Agent); err != nil {
		return err
	}
	if j.job.Call.Parent == "" && home.Dir != "" {
		_ = os.RemoveAll(home.Dir) // what is left holds no login, and goes with the workspace
	}
	return nil
}
