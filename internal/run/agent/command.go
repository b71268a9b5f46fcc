package agent

import (
	"bytes"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/shell"
	"sluice/internal/model/change"
)

// exitUsageLimit is EX_TEMPFAIL of sysexits.h.
const exitUsageLimit = 75

// command drives any program: its standard output is its message.
type command struct {
	progress
	lastError string
}

func (*command) invoke(request Request) (Invocation, error) {
	agent := request.Agent
	argv, env, err := shell.Shell(agent.Command,
		shell.Values{"prompt_file": {request.PromptFile}, "model": {agent.Model}})
	env = append(env, "SLUICE_MODEL="+agent.Model, "SLUICE_EFFORT="+agent.Effort, "SLUICE_TIER="+string(agent.Tier))
	return Invocation{Argv: argv, Env: env}, err
}

func (c *command) read(line []byte) { c.say(string(line)) }

func (c *command) readError(line []byte) {
	if line = bytes.TrimSpace(line); len(line) > 0 {
		c.lastError = string(line)
	}
}

func (*command) hopeless() bool { return false }

func (*command) spent() change.Usage { return change.Usage{Unpriced: 1} }

func (c *command) reply(exit int) Reply {
	reply := Reply{Text: finding.Plain(finding.Tail(string(c.text), maxText))}
	switch exit {
	case 0:
	case exitUsageLimit:
		reply.Fault = UsageLimit
		if seconds, found := strings.CutPrefix(c.lastError, "RETRY_AFTER:"); found {
			reply.ResetAt = after(strings.TrimSpace(seconds) + "s")
		}
		if c.lastError == "" {
			reply.Message = "exit code 75"
		}
	default:
		reply.Fault = Failed
	}
	return reply
}
