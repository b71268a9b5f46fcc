package agent

import (
	"sluice/internal/finding"
	"sluice/internal/proc"
	"sluice/internal/record"
)

// maxText is how much of the end of a command's output is taken as its message.
const maxText = 256 << 10

// command drives any program: its standard output is its message.
type command struct{ text []byte }

func (*command) invoke(request Request) (Invocation, error) {
	argv, env, err := proc.Shell(request.Agent.Command, proc.Values{"prompt_file": {request.PromptFile}})
	return Invocation{Argv: argv, Env: env}, err
}

func (c *command) read(line []byte) bool {
	if c.text = append(c.text, line...); len(c.text) > 2*maxText {
		c.text = append(c.text[:0], c.text[len(c.text)-maxText:]...)
	}
	return false
}

func (c *command) reply(exit int) Reply {
	reply := Reply{Text: finding.Plain(finding.Tail(string(c.text), maxText)), Usage: record.Usage{Unpriced: 1}}
	if exit != 0 {
		reply.Fault = Failed
	}
	return reply
}
