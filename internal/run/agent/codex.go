package agent

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"sluice/internal/model/change"

	"github.com/pelletier/go-toml/v2"
)

// codex drives Codex through `codex exec --json`.
type codex struct {
	progress
	// total is the whole session's. The stream tells it only after a success, the rollout all along.
	total    codexUsage
	rollout  cursor
	finished bool
}

var codexCLI = native{
	adapter: func(p progress) adapter { return &codex{progress: p} },
	secrets: codexSecrets,
	folders: []folder{codexFolder},

	skills:         ".agents/skills",
	confinesItself: true,
}

var codexFolder = folder{
	variable: "CODEX_HOME", usual: "~/.codex",
	logins:   []string{"auth.json", ".credentials.json"},
	sessions: []string{"{sessions,session_index.jsonl,sqlite,*.sqlite*}"},
	scratch: []string{
		"{archived_sessions,history.jsonl,log,tmp,.tmp,cache,shell_snapshots,memories,worktrees}", "*lock*",
	},
}

func codexSecrets(string) []string {
	return []string{"CODEX_*", "OPENAI_API_KEY", "OPENAI_BASE_URL", "AZURE_OPENAI_API_KEY"}
}

func (c *codex) invoke(request Request) (Invocation, error) {
	// Without -C a resumed session goes on in its old folder.
	argv := []string{"codex", "exec", "--json", "-m", request.Agent.Model, "-C", "."}
	settings := []string{
		"approval_policy=never",
		"allow_login_shell=false",                     // a profile may replace PATH
		"features.unbounded_connection_retries=false", // it would wait for the network for good
		"agents.enabled=false",                        // their tokens would go uncounted
	}
	if effort := request.Agent.Effort; effort != "" {
		settings = append(settings, "model_reasoning_effort="+quote(effort))
	}
	switch {
	case request.Confined: // its own sandbox cannot start inside Sluice's
		argv = append(argv, "-s", "danger-full-access")
	case request.ReadOnly:
		argv = append(argv, "-s", "read-only")
	default:
		// Without the network, tests cannot even listen on loopback.
		argv = append(argv, "-s", "workspace-write")
		settings = append(settings, "sandbox_workspace_write.network_access=true")
		for _, dir := range request.Stores {
			argv = append(argv, "--add-dir", dir)
		}
	}
	if request.ReadOnly {
		argv, settings = append(argv, "--ignore-rules"), append(settings, codexReviewer(request.Dir)...)
	}
	for _, setting := range settings {
		argv = append(argv, "-c", setting)
	}
	return Invocation{Argv: slices.Concat(argv, option("resume", c.resumed.ID), []string{"-"})}, nil
}

// codexReviewer returns the settings that switch off whatever would run, be it from the
// project or from the user's config.toml. That file is still read, as it names the provider.
func codexReviewer(dir string) []string {
	var projects, servers []string
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		projects = append(projects, quote(dir)+`={trust_level="untrusted"}`)
	}
	var user struct {
		Servers map[string]struct{} `toml:"mcp_servers"`
	}
	if content, err := os.ReadFile(filepath.Join(codexFolder.users(), "config.toml")); err == nil {
		_ = toml.Unmarshal(content, &user) // Codex refuses a broken file itself
	}
	for _, name := range slices.Sorted(maps.Keys(user.Servers)) {
		servers = append(servers, quote(name)+"={enabled=false}")
	}
	return []string{
		"projects={" + strings.Join(projects, ",") + "}", "mcp_servers={" + strings.Join(servers, ",") + "}",
		"features.hooks=false", "features.plugins=false", "features.apps=false", "notify=[]", "project_doc_max_bytes=0",
	}
}

// codexUsage counts cached tokens among the input, and reasoning among the output.
type codexUsage struct {
	In     int64 `json:"input_tokens"`
	Cached int64 `json:"cached_input_tokens"`
	Out    int64 `json:"output_tokens"`
}

func (c *codex) count(total codexUsage) {
	if total.In > c.total.In {
		c.total = total
	}
}

type codexEvent struct {
	Type    string
	Thread  string `json:"thread_id"`
	Message string
	Error   struct{ Message string }
	Item    struct{ Type, Text string }
	Usage   codexUsage
}

func (c *codex) read(line []byte) {
	event, ok := decode[codexEvent](line)
	if !ok {
		return
	}
	switch event.Type {
	case "thread.started":
		c.begin(event.Thread)
	case "item.started", "item.completed":
		if event.Item.Type != "error" { // that is a warning
			c.trouble = trouble{}
		}
		if event.Item.Type == "agent_message" {
			c.text = []byte(event.Item.Text)
		}
	case "error":
		c.trouble = codexTrouble(event.Message)
	case "turn.failed":
		c.trouble = codexTrouble(event.Error.Message)
	case "turn.completed":
		c.trouble, c.finished = trouble{}, true
		c.count(event.Usage)
	}
}

// codexTrouble reads an error, which is all prose.
func codexTrouble(message string) trouble {
	var status int
	if match := capture(`status"?:? ?([45]\d\d)\b`, message); match != nil {
		status, _ = strconv.Atoi(match[0])
	}
	t := trouble{fault: classify(status, message, Failed), message: message}
	if t.fault == UsageLimit {
		t.resetAt = codexReset(message)
	}
	return t
}

// codexReset reads a local time, which has a date unless it is today's and is cut to the minute.
func codexReset(message string) time.Time {
	match := capture(`(?i)try again at (?:(\w+ \d+)\w*, (\d{4}) )?(\d+:\d\d [AP]M)`, message)
	if match == nil {
		return time.Time{}
	}
	day := match[0] + " " + match[1]
	if match[0] == "" {
		day = time.Now().Format("Jan 2 2006")
	}
	at, err := time.ParseInLocation("Jan 2 2006 3:04 PM", day+" "+match[2], time.Local)
	if err != nil {
		return time.Time{}
	}
	return at.Add(time.Minute)
}

// It gives up by itself within half a minute, and on a bad login within seconds.
func (*codex) hopeless() bool { return false }

func (c *codex) spent() change.Usage {
	if c.rollout.path == "" && c.session != "" {
		c.rollout.path = findFile(codexFolder.in(c.home), "sessions/*/*/*/rollout-*-"+c.session+".jsonl")
	}
	c.rollout.advance(false, func(line []byte) {
		var entry struct {
			Type    string
			Payload struct {
				Total codexUsage `json:"thread_token_usage"`
			}
		}
		if json.Unmarshal(line, &entry) == nil && entry.Type == "token_usage_record" {
			c.count(entry.Payload.Total)
		}
	})
	return c.sinceResume(change.Usage{
		TokensIn: c.total.In - c.total.Cached, TokensCache: c.total.Cached, TokensOut: c.total.Out, Unpriced: 1,
	})
}

func (c *codex) reply(exit int) Reply { return c.conclude(c.finished && exit == 0) }
