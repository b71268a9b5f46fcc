// Package agent knows how to call each coding agent and how to read what it says.
package agent

import (
	"bufio"
	"errors"
	"io"
	"os"
	"time"

	"sluice/internal/config"
	"sluice/internal/finding"
	"sluice/internal/record"
)

// Request is one call of an agent.
type Request struct {
	Agent config.Agent
	// PromptFile holds the prompt, which the agent also gets on standard input.
	PromptFile string
	// Dir is the absolute path of the folder that the agent starts in.
	Dir string
	// Stderr is the file that gets standard error, where alone some agents tell of their retries.
	Stderr string
	// Temp is a folder of the call's own.
	Temp     string
	ReadOnly bool
	// Confined says that Sluice's sandbox is around the call, so that a builder may run any command.
	Confined bool
	// BudgetUSD is what the call may cost.
	BudgetUSD float64
	// Commands are the project's own, which a builder must be able to run.
	Commands []string
}

// Invocation is the program to run for a Request.
type Invocation struct {
	Argv []string
	Env  []string
	// State names the existing files and folders in which the agent keeps its sessions.
	State []string
}

// Fault is why a call gave no answer.
type Fault string

// Faults. Only Failed is the agent's own doing.
const (
	Failed      Fault = "failed"
	BadLogin    Fault = "login"
	UsageLimit  Fault = "limit"
	Unavailable Fault = "unavailable" // the provider failed, and may not later
	SessionGone Fault = "session"
	OverBudget  Fault = "budget"
	Broken      Fault = "broken"
)

// Reply is what a call came to.
type Reply struct {
	Text    string
	Session string
	Model   string
	Usage   record.Usage
	Fault   Fault
	Message string // explains the Fault
	// ResetAt is when a usage limit ends, if the agent says.
	ResetAt time.Time
}

// adapter is one way of driving an agent, for the length of one call.
type adapter interface {
	invoke(Request) (Invocation, error)
	// read takes the next line of standard output, and reports whether the call is past saving.
	read(line []byte) (hopeless bool)
	// reply sums up the lines read.
	reply(exit int) Reply
}

// Call follows one call of an agent.
type Call struct {
	adapter adapter
	// consumed is how much of the output has been read.
	consumed int64
}

// NewCall prepares a call of the agent, in a session of an earlier call or, with nil, in a new one.
func NewCall(agent config.Agent, _ *record.Session) *Call {
	if agent.Use == "claude" {
		return &Call{adapter: &claude{}}
	}
	return &Call{adapter: &command{}}
}

// Name returns what the log calls an agent.
func Name(agent config.Agent) string {
	if agent.Use == "" {
		return "command"
	}
	return agent.Use
}

// Invoke returns the program to run.
func (c *Call) Invoke(request Request) (Invocation, error) { return c.adapter.invoke(request) }

// maxLine bounds the memory for one line of output. The rest of a longer one is passed over.
const maxLine = 4 << 20

// Follow reads what the agent has written to its output file since the last time, and reports
// whether waiting longer is pointless. With ended, a last line without a newline counts too.
func (c *Call) Follow(stdout string, ended bool) (hopeless bool) {
	file, err := os.Open(stdout)
	if err != nil {
		return false
	}
	defer file.Close()
	lines := bufio.NewReader(io.NewSectionReader(file, c.consumed, 1<<62))
	var line []byte
	var length int64
	for {
		piece, err := lines.ReadSlice('\n')
		length += int64(len(piece))
		if len(line) < maxLine {
			line = append(line, piece...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err == nil || ended && length > 0 {
			hopeless = c.adapter.read(line) || hopeless
			c.consumed += length
		}
		if err != nil {
			return hopeless
		}
		line, length = line[:0], 0
	}
}

// Reply reads the rest of the output and sums up the call.
func (c *Call) Reply(stdout, stderrTail string, exit int, took time.Duration) Reply {
	c.Follow(stdout, true)
	reply := c.adapter.reply(exit)
	reply.Usage.Calls, reply.Usage.Seconds = 1, took.Seconds()
	if reply.Fault != "" && reply.Message == "" {
		reply.Message = finding.Tail(stderrTail, 2000)
	}
	return reply
}

// Spent returns what the call has consumed so far, as far as Follow has seen.
func (*Call) Spent() record.Usage { return record.Usage{} }

// NeedsSecret reports whether an agent must be given a variable that looks secret.
func NeedsSecret(config.Agent, string) bool { return true }

// ReportsCost reports whether an agent says what its calls cost.
func ReportsCost(agent config.Agent) bool { return agent.Use == "claude" }
