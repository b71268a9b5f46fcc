package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"sluice/internal/base/sandbox"
	"sluice/internal/model/change"
)

const geminiExitLogin = 41

// gemini drives Gemini CLI through its stream of JSON events, which is silent about retries.
type gemini struct {
	progress
	began time.Time
	// answers holds the tokens that its chat file shows, until a result tells them.
	answers tally
	chat    cursor
	result  *geminiEvent
}

var geminiCLI = native{
	adapter: func(p progress) adapter { return &gemini{progress: p, answers: tally{}} },
	secrets: geminiSecrets,
	folders: []folder{geminiFolder},
	adjust:  adjustForGemini,
}

var geminiFolder = folder{
	variable: "GEMINI_CLI_HOME", usual: "~", name: ".gemini",
	logins:   []string{"oauth_creds.json", "gemini-credentials.json", "mcp-oauth-tokens.json"},
	sessions: []string{"{tmp,history,projects.json}"},
	scratch:  []string{"antigravity*", "*.lock"},
}

func adjustForGemini(_ string, access *Access) {
	ofVertex := []string{"GOOGLE_GENAI_USE_VERTEXAI", "GOOGLE_CLOUD_LOCATION", "GOOGLE_APPLICATION_CREDENTIALS"}
	for _, variable := range ofVertex {
		if os.Getenv(variable) != "" {
			access.openLogins(sandbox.Google)
		}
	}
}

func geminiSecrets(string) []string {
	return []string{
		"GEMINI_*", "GOOGLE_API_KEY", "GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_CLOUD_ACCESS_TOKEN",
		"GOOGLE_*_BASE_URL",
	}
}

func (g *gemini) findChat(session string) string {
	return findFile(geminiFolder.in(g.home), "tmp/*/chats/session-*-"+session[:8]+".jsonl")
}

// Its plan mode is not read-only: a model may leave it.
const geminiReviewerPolicy = `[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = ["read_file", "grep_search", "glob", "list_directory"]
decision = "allow"
priority = 999
`

// geminiReviewerSettings overrule what the user's settings would run.
const geminiReviewerSettings = `{"hooksConfig":{"enabled":false},` +
	`"tools":{"discoveryCommand":"","callCommand":""},"mcp":{"serverCommand":""}}`

func (g *gemini) invoke(request Request) (Invocation, error) {
	argv := []string{"gemini", "--output-format", "stream-json", "--model", request.Agent.Model}
	if id := g.resumed.ID; id != "" {
		// --resume looks only among the sessions of this folder, and so serves to say that it is gone.
		chat := g.findChat(id)
		if chat != "" {
			argv = append(argv, "--session-file", chat)
		} else {
			argv = append(argv, "--resume", id)
		}
	}
	env, policy := []string{"GEMINI_CLI_TRUST_WORKSPACE=true"}, filepath.Join(request.Temp, "policy.toml")
	if request.Confined {
		env = append(env, "GEMINI_SANDBOX=false")
	}
	var err error
	switch {
	case request.ReadOnly:
		// It runs only in a folder whose settings it trusts, so it gets one of its own.
		own := filepath.Join(request.Temp, "review")
		err = errors.Join(os.MkdirAll(filepath.Join(own, ".gemini"), 0o700),
			os.WriteFile(filepath.Join(own, ".gemini", "settings.json"), []byte(geminiReviewerSettings), 0o600),
			os.WriteFile(policy, []byte(geminiReviewerPolicy), 0o600))
		argv = slices.Concat([]string{"sh", "-c", `cd "$0" && exec "$@"`, own}, argv, []string{
			"--approval-mode", "default", "--policy", policy,
			"--extensions", "none", "--allowed-mcp-server-names", "no server",
			"--include-directories", request.Dir,
			"--prompt", "The project is in " + request.Dir + ". Give your tools absolute paths.",
		})
	case request.Confined:
		argv = append(argv, "--approval-mode", "yolo")
	default:
		var rules strings.Builder
		for _, program := range programsIn(request.Commands) {
			rules.WriteString("[[rule]]\ntoolName = \"run_shell_command\"\n")
			rules.WriteString("commandPrefix = " + quote(program) + "\ndecision = \"allow\"\npriority = 100\n")
		}
		argv = append(argv, "--approval-mode", "auto_edit", "--policy", policy)
		err = os.WriteFile(policy, []byte(rules.String()), 0o600)
	}
	return Invocation{Argv: argv, Env: env}, err
}

type geminiEvent struct {
	Type, Role, Content, Status, Model string
	Timestamp                          time.Time
	Session                            string `json:"session_id"`
	Error                              struct{ Type, Message string }
	Stats                              struct {
		geminiStats
		Models map[string]geminiStats
	}
}

type geminiStats struct {
	Total  int64 `json:"total_tokens"`
	In     int64 `json:"input_tokens"`
	Cached int64 `json:"cached"`
}

// usage takes the output from the total, since its own count leaves out the model's thoughts.
func (s geminiStats) usage() change.Usage {
	return change.Usage{TokensIn: max(s.In-s.Cached, 0), TokensCache: s.Cached, TokensOut: max(s.Total-s.In, 0)}
}

func (g *gemini) read(line []byte) {
	event, ok := decode[geminiEvent](line)
	if !ok {
		return
	}
	switch event.Type {
	case "init":
		g.begin(event.Session)
		g.model, g.began = event.Model, event.Timestamp
	case "message":
		if event.Role == "assistant" {
			g.trouble = trouble{}
			g.say(event.Content)
		}
	case "tool_use", "tool_result":
		g.trouble, g.text = trouble{}, nil
	case "result":
		g.result = &event
		var most int64
		for model, stats := range event.Stats.Models {
			if stats.Total > most {
				g.model, most = model, stats.Total
			}
		}
	}
}

func (g *gemini) readError(line []byte) {
	if !bytes.HasPrefix(line, []byte("Attempt ")) {
		return
	}
	match := capture(`^Attempt (\d+) failed(?: with (?:status )?(\d{3}))?(:)?`, string(line))
	if match == nil {
		return
	}
	tries, _ := strconv.Atoi(match[0])
	status, _ := strconv.Atoi(match[1])
	message := string(bytes.TrimSpace(line))
	if match[2] != "" && !strings.HasSuffix(message, "Max attempts reached") {
		status = http.StatusTooManyRequests // its wording for a quota that names a delay
	}
	// Its number starts anew with each request. No single line is believed, as tools' errors come here too.
	tries = min(tries, g.trouble.tries+1)
	g.trouble = trouble{fault: classify(status, message, Unavailable), message: message, tries: tries}
}

func (g *gemini) hopeless() bool { return g.result == nil && g.trouble.persists() }

func (g *gemini) spent() change.Usage {
	if g.result != nil && g.result.Stats.Total > 0 {
		return tally{"": g.result.Stats.usage()}.sum()
	}
	if g.chat.path == "" && g.session != "" {
		g.chat.path = g.findChat(g.session)
	}
	g.chat.advance(false, func(line []byte) {
		var message struct {
			ID        string
			Timestamp time.Time
			Tokens    struct{ Total, Input, Cached int64 }
		}
		if json.Unmarshal(line, &message) == nil && message.Tokens.Total > 0 && !message.Timestamp.Before(g.began) {
			tokens := message.Tokens
			g.answers[message.ID] = geminiStats{tokens.Total, tokens.Input, tokens.Cached}.usage()
		}
	})
	return g.answers.sum()
}

func (g *gemini) reply(exit int) Reply {
	switch {
	case exit == geminiExitLogin:
		g.trouble = trouble{fault: BadLogin}
	case g.result != nil && g.result.Status != "success" && g.result.Error.Type != "FatalCancellationError":
		g.trouble = geminiFailure(g.result.Error.Message, exit)
	}
	reply := g.conclude(g.result != nil && g.result.Status == "success" && exit == 0)
	// A resumed session is a copy, and one that got nowhere is no better than its original.
	if reply.Fault != "" && g.spent().Tokens() == 0 {
		reply.Session = cmp.Or(g.resumed.ID, reply.Session)
	}
	return reply
}

// geminiFailure reads a result's error. After one of the API, the exit code is its status modulo 256.
func geminiFailure(message string, exit int) trouble {
	t := trouble{fault: Failed, message: message}
	if !strings.HasPrefix(message, "[API Error:") {
		return t
	}
	status := exit + 256
	if status < http.StatusBadRequest {
		status = 0
	}
	if t.fault = classify(status, message, Failed); t.fault == UsageLimit {
		if match := capture(`(?:reset after|retry in|retry after) ((?:[\d.]+[hms]+)+)`, message); match != nil {
			t.resetAt = after(match[0])
		}
	}
	return t
}
