// Package agent knows how to call each coding agent and how to read what it says.
package agent

import (
	"strings"
	"time"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/model/change"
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
	// Stores are the folders that builds write to.
	Stores []string
	// BudgetUSD is what the call may cost.
	BudgetUSD float64
	// Commands are the project's own, which a builder must be able to run.
	Commands []string
}

// Invocation is the program to run for a Request.
type Invocation struct {
	Argv []string
	Env  []string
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
	Usage   change.Usage
	Fault   Fault
	Message string // explains the Fault
	// ResetAt is when a usage limit ends, if the agent says.
	ResetAt time.Time
}

// adapter is one way of driving an agent, for the length of one call.
type adapter interface {
	invoke(Request) (Invocation, error)
	// read takes the next line of standard output, and readError that of standard error.
	read(line []byte)
	readError(line []byte)
	// hopeless reports whether the agent would only go on retrying.
	hopeless() bool
	// spent returns what this call, and no earlier one of its session, has consumed.
	spent() change.Usage
	// reply sums up the lines read, but for the usage.
	reply(exit int) Reply
}

// Call follows one call of an agent.
type Call struct {
	adapter        adapter
	stdout, stderr cursor
}

// NewCall prepares a call of the agent, in a session of an earlier call or, with nil, in a new one.
func NewCall(agent config.Agent, session *change.Session, home Home) *Call {
	native, ok := natives[agent.Use]
	if !ok {
		return &Call{adapter: &command{}}
	}
	start := progress{home: home}
	if session != nil && isSessionID(session.ID) {
		start.resumed = *session
	}
	return &Call{adapter: native.adapter(start)}
}

// Name returns what the log calls an agent.
func Name(agent config.Agent) string {
	if agent.Use == "" {
		return "command"
	}
	return agent.Use
}

// Invoke returns the program to run.
func (c *Call) Invoke(request Request) (Invocation, error) {
	c.stderr.path = request.Stderr
	return c.adapter.invoke(request)
}

// Follow reads what the agent has written to its output files since the last time, and reports
// whether waiting longer is pointless. With ended, a last line without a newline counts too.
func (c *Call) Follow(stdout string, ended bool) (hopeless bool) {
	// Errors first: where the order of two lines is in doubt, the progress outdates the error.
	c.stderr.advance(ended, c.adapter.readError)
	c.stdout.path = stdout
	c.stdout.advance(ended, c.adapter.read)
	return c.adapter.hopeless()
}

// Reply reads the rest of the output and sums up the call.
func (c *Call) Reply(stdout, stderrTail string, exit int, took time.Duration) Reply {
	if c.stderr.path == "" { // another process started the call
		for line := range strings.Lines(stderrTail) {
			c.adapter.readError([]byte(line))
		}
	}
	c.Follow(stdout, true)
	reply := c.adapter.reply(exit)
	reply.Usage = c.Spent()
	reply.Usage.Calls, reply.Usage.Seconds = 1, took.Seconds()
	if reply.Fault != "" && reply.Message == "" {
		reply.Message = finding.Plain(finding.Tail(stderrTail, 2000))
	}
	return reply
}

// Spent returns what the call has consumed so far, as far as Follow has seen.
func (c *Call) Spent() change.Usage { return c.adapter.spent() }
