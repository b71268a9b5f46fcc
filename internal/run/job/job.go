// Package job is the boundary between the pipeline and the machines that do its work. Every agent
// call and every command is a Job: commits and text in, a commit and text out, with no local
// paths and no secrets, so that a Runner may live anywhere.
package job

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"sluice/internal/base/config"
	"sluice/internal/base/git"
	"sluice/internal/base/shell"
	"sluice/internal/base/testreport"
	"sluice/internal/model/change"
	"sluice/internal/model/proof"
	"sluice/internal/run/agent"
)

// Runner owns workspaces and concurrency. It is safe for concurrent use.
type Runner interface {
	// Submit runs a job, attaches to it if it is running, or returns its stored result. An error
	// means that there is no result. started, if not nil, is called when the work itself begins.
	Submit(ctx context.Context, job Job, started func()) (Result, error)
	// Stored returns the result of an agent call that has ended, without starting anything.
	Stored(id string) (Result, bool)
	// Close lets go of what it holds. No job may be running.
	Close()
}

// Role is who does a job.
type Role string

// Roles.
const (
	Builder  Role = "builder"
	Reviewer Role = "reviewer"
	Tester   Role = "tester"
	Planner  Role = "planner"
	Machine  Role = "machine"
)

// Job is one agent call or one command, on one commit.
type Job struct {
	// ID is deterministic: "<change>/<call>" for an agent, and for a command what NewCommand gives.
	ID     string `json:"id"`
	Role   Role   `json:"role"`
	Commit git.ID `json:"commit"`
	Site
	// One of Call and Command is set.
	Call    *Call    `json:"call,omitempty"`
	Command *Command `json:"command,omitempty"`
}

// Call is what an agent is asked.
type Call struct {
	Agent  config.Agent      `json:"agent"`
	Task   string            `json:"task"`
	Prompt string            `json:"-"`
	Files  map[string]string `json:"-"` // by their path in the project
	// Session, if not nil, is taken up in place of a new one.
	Session *change.Session `json:"session,omitempty"`
	// Allowance is what the call may consume, and Price its model's, for an agent that names no cost.
	Allowance config.Allowance `json:"allowance"`
	Price     *config.Price    `json:"price,omitempty"`
	// Commands are the project's own, which a builder must be able to run.
	Commands []string `json:"commands,omitempty"`
	// Branch, Target and Base shape the repository that the agent sees.
	Branch string `json:"branch"`
	Target string `json:"target"`
	Base   git.ID `json:"base"`
	// Hidden holds patterns of files that the agent must find neither in its folder nor in its git objects.
	Hidden []string `json:"hidden,omitempty"`
	// Parent and Message make the commit of the agent's work. A call without them only reads.
	Parent  git.ID `json:"parent,omitempty"`
	Message string `json:"message,omitempty"`
	// Admitted is what a person has allowed that commit to hold, although it looks like a secret or a stray file.
	Admitted proof.Refusals `json:"admitted,omitempty"`
}

// Command is a test or check command.
type Command struct {
	Line        string            `json:"line"`
	Values      shell.Values      `json:"values,omitempty"`
	Report      testreport.Format `json:"report,omitempty"`
	ReportFiles []string          `json:"reportFiles,omitempty"`
	Alone       bool              `json:"alone,omitempty"`
	// Hook, if not nil, sets the room up for a git hook.
	Hook *Hook `json:"hook,omitempty"`
	// OnBase says that the commit holds none of the work under judgement, so that what the command downloads
	// may serve later jobs.
	OnBase bool `json:"onBase,omitempty"`
	// Findings asks for the output of a failure to be read as a check's findings.
	Findings bool `json:"findings,omitempty"`
	// Rerun tells a further run of the same files from those before it, so that no stored result stands in for it.
	Rerun string `json:"rerun,omitempty"`
	// RedSince is the age beyond which a stored failure is not reused. A failure may be the
	// machine's, and machines get fixed.
	RedSince time.Time `json:"redSince,omitzero"`
	// Limit, if not zero, cuts the command off sooner than the site would. Such a timeout is expected, and is stored.
	Limit time.Duration `json:"limit,omitempty"`
}

// NewCommand returns a command's job. Its id follows from the tree and not the commit, so that
// equal files are never tested twice.
func NewCommand(site Site, commit, tree git.ID, command Command) Job {
	keyed := command
	keyed.RedSince, keyed.OnBase, keyed.Limit = time.Time{}, false, 0
	keyedSite := Site{Dir: site.Dir, Workspace: site.Workspace, Services: site.Services}
	key, _ := json.Marshal(Job{Commit: tree, Site: keyedSite, Command: &keyed}) //nolint:errchkjson // plain data
	id := fmt.Sprintf("%x", sha256.Sum256(key))[:32]
	return Job{ID: id, Role: Machine, Commit: commit, Site: site, Command: &command}
}

// Class is what went wrong with a job. A command's non-zero exit is a result and has none.
type Class string

// Classes.
const (
	TimedOut    Class = "timeout"
	Interrupted Class = "interrupted" // cut off by Sluice's own end
	SetupFailed Class = "setup"
	Broken            = Class(agent.Broken) // the environment is at fault
	Failed            = Class(agent.Failed)
	BadLogin          = Class(agent.BadLogin)
	UsageLimit        = Class(agent.UsageLimit)
	Unavailable       = Class(agent.Unavailable)
	SessionGone       = Class(agent.SessionGone)
	OverBudget        = Class(agent.OverBudget)
)

// Result is what a job came to.
type Result struct {
	Version int       `json:"version"`
	Class   Class     `json:"class,omitempty"`
	Message string    `json:"message,omitempty"` // explains the Class
	Exit    int       `json:"exit"`
	Ended   time.Time `json:"ended"`
	// Took is how long a command ran, and Prepared how long its room took to fill and set up.
	Took     time.Duration `json:"took,omitempty"`
	Prepared time.Duration `json:"prepared,omitempty"`
	// Text is an agent's last message, or the end of a command's output.
	Text string `json:"text"`
	Restrictions

	// From is the job's commit, and Commit a builder's work: From again if it changed nothing.
	From    git.ID       `json:"from,omitempty"`
	Commit  git.ID       `json:"commit,omitempty"`
	Agent   string       `json:"agent,omitempty"`
	Model   string       `json:"model,omitempty"`
	Session string       `json:"session,omitempty"`
	Usage   change.Usage `json:"usage,omitzero"`
	// ResetAt is when a usage limit ends, if that is known.
	ResetAt time.Time `json:"resetAt,omitzero"`
	// LeftOut says what of a builder's work could not be committed.
	LeftOut string `json:"leftOut,omitempty"`
	// Refused is what was taken out of the commit. Uncut is a commit that still has it, for a person to look at; no
	// ref leads to that one, so it is never pushed.
	Refused        proof.Refusals        `json:"refused,omitempty"`
	Uncut          git.ID                `json:"uncut,omitempty"`
	IgnoredSources change.IgnoredSources `json:"ignoredSources,omitempty"`
	// Ignored names what it left that git ignores, and WithWorkspacePath the committed files that name its workspace.
	Ignored           []string `json:"ignored,omitempty"`
	WithWorkspacePath []string `json:"tied,omitempty"`

	// Tests is a command's report. Message says so if the report could not be read.
	Tests []testreport.Case `json:"tests,omitempty"`
	Found proof.Debt        `json:"found,omitzero"`
}

// Green reports whether a command ran to its end, exited 0 and reported no failed test.
func (r Result) Green() bool {
	hasFailed := func(c testreport.Case) bool { return c.Outcome == testreport.Failed }
	return r.Class == "" && r.Exit == 0 && !slices.ContainsFunc(r.Tests, hasFailed)
}
