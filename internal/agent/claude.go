package agent

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"sluice/internal/proc"
	"sluice/internal/record"
)

// claude drives Claude Code through its stream of JSON events.
type claude struct {
	session, model string
	result         *claudeEvent
	refused        bool // the server turned the login down
}

type claudeEvent struct {
	Type        string   `json:"type"`
	Subtype     string   `json:"subtype"`
	Session     string   `json:"session_id"`
	Model       string   `json:"model"`
	RetryStatus int      `json:"error_status"`
	Attempt     int      `json:"attempt"`
	Result      string   `json:"result"`
	Errors      []string `json:"errors"`
	IsError     bool     `json:"is_error"`
	Ending      string   `json:"terminal_reason"`
	Status      int      `json:"api_error_status"`
	Cost        float64  `json:"total_cost_usd"`
	// Models also counts subagents and helper models, which "usage" leaves out.
	Models map[string]struct {
		In         int64 `json:"inputTokens"`
		Out        int64 `json:"outputTokens"`
		CacheRead  int64 `json:"cacheReadInputTokens"`
		CacheWrite int64 `json:"cacheCreationInputTokens"`
	} `json:"modelUsage"`
}

func (*claude) invoke(request Request) (Invocation, error) {
	argv := []string{"claude", "-p", "--output-format", "stream-json", "--verbose", "--model", cmp.Or(request.Agent.Model, "sonnet")}
	if request.ReadOnly {
		// The project's settings stay unread, since the builder may have written hooks into them.
		argv = append(argv, "--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob", "--strict-mcp-config", "--setting-sources", "user")
	} else {
		argv = append(argv, "--permission-mode", "acceptEdits", "--permission-prompts", "none", "--allowedTools")
		for _, program := range programsIn(request.Commands) {
			argv = append(argv, "Bash("+program+" *)")
		}
	}
	// Its memory is keyed by folder, and a pooled folder would carry it from task to task.
	return Invocation{Argv: argv, Env: []string{"CLAUDE_CODE_DISABLE_AUTO_MEMORY=1", "CLAUDECODE="}}, nil
}

// programsIn returns the programs that a builder needs to run the project's commands.
func programsIn(commands []string) []string {
	programs := []string{"sluice check"}
	for _, command := range commands {
		calls, _ := proc.Calls(command) // the settings were checked when they were read
		for _, words := range calls {
			if words[0] != "" && !slices.Contains(programs, words[0]) {
				programs = append(programs, words[0])
			}
		}
	}
	return programs
}

func (c *claude) read(line []byte) bool {
	var event claudeEvent
	if json.Unmarshal(line, &event) != nil {
		return false
	}
	switch {
	case event.Type == "result":
		c.result = &event
	case event.Type == "system" && event.Subtype == "init":
		c.session, c.model = event.Session, event.Model
	case event.Type == "system" && event.Subtype == "api_retry":
		// It would go on retrying for three minutes. One retry may be a token's refresh.
		c.refused = event.RetryStatus == http.StatusUnauthorized && event.Attempt > 1
	}
	return c.refused
}

func (c *claude) reply(exit int) Reply {
	reply := Reply{Session: c.session, Model: c.model}
	result := c.result
	if result == nil {
		reply.Usage, reply.Fault = record.Usage{Unpriced: 1}, Failed
		if c.refused {
			reply.Fault, reply.Message = BadLogin, "the server answered 401"
		} else if c.session == "" {
			reply.Fault = Broken // it ended before it had begun: a bad flag or a broken install
		}
		return reply
	}
	reply.Usage.CostUSD = result.Cost
	for _, model := range result.Models {
		reply.Usage.Add(record.Usage{TokensIn: model.In + model.CacheWrite, TokensCache: model.CacheRead, TokensOut: model.Out})
	}
	// An API failure has the subtype "success", and an interruption exits 0: only is_error tells.
	if !result.IsError && exit == 0 {
		reply.Text = result.Result
		return reply
	}
	reply.Fault, reply.Message = Failed, cmp.Or(result.Result, strings.Join(result.Errors, "; "), result.Subtype)
	switch {
	case c.refused, result.Status == http.StatusUnauthorized, result.Status == http.StatusForbidden,
		result.Ending == "api_error" && strings.Contains(result.Result, "/login"):
		reply.Fault = BadLogin
	case result.Status == http.StatusTooManyRequests:
		reply.Fault = UsageLimit
	case result.Ending == "api_error" && result.Status != http.StatusBadRequest:
		reply.Fault = Broken
	}
	return reply
}
