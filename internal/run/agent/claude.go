package agent

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"sluice/internal/base/sandbox"
	"sluice/internal/model/change"
)

// claude drives Claude Code through its stream of JSON events.
type claude struct {
	progress
	// answers stands in until a result tells the cost and the true count of output tokens.
	answers tally
	settled change.Usage
	// errorKind and resetAt come in events of their own, ahead of the result that they explain.
	errorKind string
	resetAt   time.Time
	finished  bool
	results   int
}

var claudeCode = native{
	adapter: func(p progress) adapter { return &claude{progress: p, answers: tally{}} },
	secrets: claudeSecrets,
	folders: []folder{claudeFolder},
	adjust:  adjustForClaude,

	skills:       ".claude/skills",
	instructions: map[string]string{"CLAUDE.md": "@AGENTS.md\n"},
	pricesModel:  func(string) bool { return true },
}

var claudeFolder = folder{
	variable: "CLAUDE_CONFIG_DIR", usual: "~/.claude",
	logins:   []string{".credentials.json"},
	sessions: []string{"{projects,file-history,tasks,todos,plans}"},
	scratch: []string{
		"{sessions,session-env,shell-snapshots,rm-guard,debug,history.jsonl,backups,ide,statsig,telemetry}",
		"{cache,paste-cache,image-cache,*.lock}",
	},
	beside: []string{".claude.json"},
}

// claudeClouds are those that its models may run in, by the variable that says so.
var claudeClouds = map[string]struct {
	secrets string
	logins  []string
}{
	"CLAUDE_CODE_USE_BEDROCK": {"AWS_*", sandbox.AWS},
	"CLAUDE_CODE_USE_VERTEX":  {"GOOGLE_APPLICATION_CREDENTIALS", sandbox.Google},
	"CLAUDE_CODE_USE_FOUNDRY": {"AZURE_*", sandbox.Azure},
}

func claudeSecrets(string) []string {
	secrets := []string{
		"ANTHROPIC_*API_KEY", "ANTHROPIC_*AUTH_TOKEN", "ANTHROPIC_*BASE_URL", "ANTHROPIC_CUSTOM_HEADERS",
		"CLAUDE_CODE_*", "MAX_*_TOKENS",
	}
	for variable, cloud := range claudeClouds {
		if os.Getenv(variable) != "" {
			secrets = append(secrets, cloud.secrets)
		}
	}
	return secrets
}

func adjustForClaude(_ string, access *Access) {
	for variable, cloud := range claudeClouds {
		if os.Getenv(variable) != "" {
			access.openLogins(cloud.logins)
		}
	}
	if runtime.GOOS != "darwin" {
		return
	}
	// Its login lies in the keychain, under a name made from its folder's, and is refreshed under a lock there.
	const loginVariable = "CLAUDE_SECURESTORAGE_CONFIG_DIR"
	users := claudeFolder.users()
	named := cmp.Or(os.Getenv(loginVariable), os.Getenv(claudeFolder.variable))
	access.Env = append(access.Env, loginVariable+"="+named)
	access.Writable = append(access.Writable, sandbox.Real("~/Library/Keychains"), users+".lock")
	for _, lock := range []string{".oauth_refresh.lock", ".oauth_refresh.lock.owner", ".storage-write.lock"} {
		access.Writable = append(access.Writable, filepath.Join(users, lock))
	}
}

func (c *claude) invoke(request Request) (Invocation, error) {
	argv := slices.Concat(
		[]string{"claude", "-p", "--output-format", "stream-json", "--verbose", "--model", request.Agent.Model},
		option("--effort", request.Agent.Effort),
		option("--resume", c.resumed.ID),
	)
	if request.BudgetUSD > 0 {
		argv = append(argv, "--max-budget-usd", fmt.Sprintf("%.4f", max(request.BudgetUSD, 0.0001)))
	}
	builder := []string{"--permission-mode", "acceptEdits", "--permission-prompts", "none", "--allowedTools"}
	switch {
	case request.ReadOnly:
		// The user's settings may hold the login. Safe mode takes no hooks or plugins from them.
		argv = append(argv, "--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob")
		argv = append(argv, "--strict-mcp-config", "--setting-sources", "user", "--safe-mode")
	case request.Confined:
		// A list, since it refuses to bypass permissions for root.
		tools := []string{"Bash", "Read", "Edit", "Write", "WebFetch", "WebSearch"}
		argv = slices.Concat(argv, builder, tools, []string{"--settings", `{"sandbox":{"enabled":false}}`})
	default:
		argv = append(argv, builder...)
		for _, program := range programsIn(request.Commands) {
			argv = append(argv, "Bash("+program+" *)")
		}
	}
	return Invocation{Argv: argv, Env: []string{
		// Its memory is keyed by folder, and a pooled folder would carry it from task to task.
		"CLAUDE_CODE_DISABLE_AUTO_MEMORY=1", "CLAUDECODE=",
		// It tells the cost only if it ends by itself, so it is to give up after seconds and not minutes.
		"CLAUDE_CODE_MAX_RETRIES=" + cmp.Or(os.Getenv("CLAUDE_CODE_MAX_RETRIES"), "5"),
	}}, nil
}

// ClaudeUsage is what one answer used, in Claude Code's stream and in its transcripts.
type ClaudeUsage struct {
	In         int64 `json:"input_tokens"`
	Out        int64 `json:"output_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
}

// Tokens counts what was written to the cache as input.
func (u ClaudeUsage) Tokens() change.Usage {
	return change.Usage{TokensIn: u.In + u.CacheWrite, TokensCache: u.CacheRead, TokensOut: u.Out}
}

type claudeEvent struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype"`
	Session string `json:"session_id"`
	Model   string `json:"model"`
	Error   string `json:"error"`
	Message struct {
		ID    string      `json:"id"`
		Usage ClaudeUsage `json:"usage"`
	} `json:"message"`
	Limit struct {
		Status   string `json:"status"`
		ResetsAt int64  `json:"resetsAt"`
	} `json:"rate_limit_info"`
	RetryStatus int `json:"error_status"`
	Attempt     int `json:"attempt"`

	Result  string   `json:"result"`
	Errors  []string `json:"errors"`
	IsError bool     `json:"is_error"`
	Ending  string   `json:"terminal_reason"`
	Status  int      `json:"api_error_status"`
	// These also count subagents and helper models, which "usage" leaves out.
	OfSession claudeModels `json:"modelUsage"`
	OfResult  claudeModels `json:"model_usage_since_last_result"`
}

type claudeModels map[string]struct {
	In         int64   `json:"inputTokens"`
	Out        int64   `json:"outputTokens"`
	CacheRead  int64   `json:"cacheReadInputTokens"`
	CacheWrite int64   `json:"cacheCreationInputTokens"`
	Cost       float64 `json:"costUSD"`
}

func (models claudeModels) sum() (total change.Usage) {
	for _, model := range models {
		total.Add(change.Usage{
			TokensIn: model.In + model.CacheWrite, TokensCache: model.CacheRead, TokensOut: model.Out,
			CostUSD: model.Cost,
		})
	}
	return total
}

func (c *claude) read(line []byte) {
	event, ok := decode[claudeEvent](line)
	if !ok {
		return
	}
	switch event.Type + "/" + event.Subtype {
	case "system/init":
		c.begin(event.Session)
		c.model = event.Model
	case "system/api_retry":
		message := strings.TrimSuffix(fmt.Sprintf("%s, status %d", event.Error, event.RetryStatus), ", status 0")
		c.trouble = trouble{fault: classify(event.RetryStatus, "", Unavailable), message: message, tries: event.Attempt}
	case "rate_limit_event/":
		if c.resetAt = (time.Time{}); event.Limit.Status == "rejected" && event.Limit.ResetsAt > 0 {
			c.resetAt = time.Unix(event.Limit.ResetsAt, 0)
		}
	case "assistant/":
		c.trouble, c.errorKind, c.finished = trouble{}, event.Error, false
		if event.Error == "" {
			c.answers[event.Message.ID] = event.Message.Usage.Tokens()
		}
	default:
		if event.Type == "result" {
			c.readResult(event)
		}
	}
}

func (c *claude) readResult(result claudeEvent) {
	c.results++
	clear(c.answers)
	if result.OfResult != nil {
		c.settled.Add(result.OfResult.sum())
	} else {
		c.settled = c.sinceResume(result.OfSession.sum())
	}
	// An API failure has the subtype "success", and an interruption exits 0: only is_error tells.
	if c.finished, c.trouble = !result.IsError, (trouble{}); c.finished {
		c.text = []byte(result.Result)
		return
	}
	message := cmp.Or(result.Result, strings.Join(result.Errors, "; "), result.Subtype)
	c.trouble = trouble{fault: Failed, message: message}
	switch {
	case c.session == "" && c.resumed.ID != "":
		c.trouble.fault = SessionGone
	case c.session == "":
		c.trouble.fault = Broken
	case result.Subtype == "error_max_budget_usd":
		c.trouble.fault = OverBudget
	case result.Ending == "api_error":
		ofKind := map[string]Fault{
			"authentication_failed": BadLogin,
			"billing_error":         UsageLimit,
			"rate_limit":            UsageLimit,
			"server_error":          Unavailable,
		}
		c.trouble.fault = cmp.Or(ofKind[c.errorKind], classify(result.Status, result.Result, Failed))
	}
	if c.trouble.fault == UsageLimit {
		c.trouble.resetAt = c.resetAt
	}
}

func (c *claude) hopeless() bool { return c.trouble.fault == BadLogin && c.trouble.persists() }

func (c *claude) spent() change.Usage {
	usage := c.settled
	if c.results == 0 || len(c.answers) > 0 {
		usage.Add(c.answers.sum())
	} else if usage.CostUSD == 0 && usage.Tokens() > 0 {
		usage.Unpriced = 1
	}
	return usage
}

func (c *claude) reply(exit int) Reply { return c.conclude(c.finished && exit == 0) }
