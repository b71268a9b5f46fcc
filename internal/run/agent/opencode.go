package agent

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"sluice/internal/base/finding"
	"sluice/internal/base/sandbox"
	"sluice/internal/model/change"
)

// opencode drives `opencode run`, whose stream has no result and is silent about retries.
type opencode struct {
	progress
	usage change.Usage
	// troubleAt and progressAt put its log and its stream in order.
	troubleAt, progressAt time.Time
	// heardAt is when the latest failed request was seen.
	heardAt time.Time
	// ending is why the last step ended.
	ending string
}

var opencodeCLI = native{
	adapter: func(p progress) adapter { return &opencode{progress: p} },
	secrets: opencodeSecrets,
	folders: []folder{{
		variable: "XDG_DATA_HOME", usual: "~/.local/share", name: "opencode",
		logins:   []string{"auth.json", "mcp-auth.json"},
		sessions: []string{"{*.db*,storage,tool-output}"},
		scratch:  []string{"{log,snapshot,worktree,repos,plans}"},
	}, {
		variable: "XDG_STATE_HOME", usual: "~/.local/state", name: "opencode",
		scratch: []string{"*"},
	}},
	settings: []string{"$XDG_CONFIG_HOME/opencode"},
	adjust:   adjustForOpencode,

	pricesModel: func(model string) bool { return opencodeProviders[providerOf(model)] != nil },
}

// opencodeProviders are those whose prices it knows, with the variables that log it in.
var opencodeProviders = map[string][]string{
	"anthropic":      {"ANTHROPIC_API_KEY"},
	"openai":         {"OPENAI_API_KEY"},
	"google":         {"GOOGLE_GENERATIVE_AI_API_KEY", "GEMINI_API_KEY"},
	"google-vertex":  {"GOOGLE_APPLICATION_CREDENTIALS"},
	"amazon-bedrock": {"AWS_*"},
	"azure":          {"AZURE_API_KEY"},
	"openrouter":     {"OPENROUTER_API_KEY"},
	"opencode":       {"OPENCODE_API_KEY"},
}

func providerOf(model string) string {
	provider, _, _ := strings.Cut(model, "/")
	return provider
}

func opencodeSecrets(model string) []string {
	provider := providerOf(model)
	usual := strings.ToUpper(strings.ReplaceAll(provider, "-", "_")) + "_API_KEY"
	return append([]string{"OPENCODE_*", usual}, opencodeProviders[provider]...)
}

func adjustForOpencode(model string, access *Access) {
	// It cannot start if it cannot create the folder of its settings, which stays read-only.
	settings := sandbox.Real(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config"))
	if filepath.IsAbs(settings) {
		_ = os.MkdirAll(filepath.Join(settings, "opencode"), 0o700) // it will name the folder itself
	}
	access.Readable = append(access.Readable, sandbox.Locate("~/.claude/{CLAUDE.md,skills}")...)
	clouds := map[string][]string{
		"amazon-bedrock": sandbox.AWS, "google-vertex": sandbox.Google, "google-vertex-anthropic": sandbox.Google,
	}
	access.openLogins(clouds[providerOf(model)])
}

// opencodeMove ties a session to the working folder before the call. Otherwise its tools would run
// in the session's first folder, and no event would arrive.
const opencodeMove = `opencode export --pure "$1" >"$2" </dev/null && ` +
	`opencode import --pure "$2" >&2 </dev/null && shift 2 && exec "$@"`

func (o *opencode) invoke(request Request) (Invocation, error) {
	argv := slices.Concat([]string{
		"opencode", "run", "--format", "json", "--print-logs", "--log-level", "ERROR",
		"--agent", "sluice", "--model", request.Agent.Model,
		"--title", "Sluice", // or it asks a model for one
	}, option("--variant", request.Agent.Effort), option("--session", o.resumed.ID))
	var env []string
	// The last rule that matches wins. A subagent's tokens would go uncounted, so there is no task.
	rules := `"task":"deny"`
	switch {
	case request.ReadOnly:
		rules = `"*":"deny","read":"allow","grep":"allow","glob":"allow"`
		argv = append(argv, "--pure")
		env = []string{"OPENCODE_DISABLE_PROJECT_CONFIG=1", "OPENCODE_DISABLE_EXTERNAL_SKILLS=1"}
	case request.Confined:
		argv = append(argv, "--auto")
	default:
		rules += `,"edit":"allow","external_directory":"deny","webfetch":"deny","bash":{"*":"deny"`
		for _, program := range programsIn(request.Commands) {
			rules += "," + quote(program+" *") + `:"allow"`
		}
		rules += "}"
	}
	settings, err := opencodeSettings(request.Temp,
		`{"snapshot":false,"experimental":{"continue_loop_on_deny":true},`+
			`"agent":{"sluice":{"mode":"primary","permission":{`+rules+`}}}}`)
	if o.resumed.ID != "" {
		exported := filepath.Join(request.Temp, "session.json")
		argv = append([]string{"sh", "-c", opencodeMove, "sh", o.resumed.ID, exported}, argv...)
	}
	return Invocation{Argv: argv, Env: append(env, settings)}, err
}

// opencodeSettings returns a variable that adds settings, and that the user does not use already.
func opencodeSettings(temp, settings string) (string, error) {
	switch {
	case os.Getenv("OPENCODE_CONFIG_CONTENT") == "":
		return "OPENCODE_CONFIG_CONTENT=" + settings, nil
	case os.Getenv("OPENCODE_CONFIG") == "":
		file := filepath.Join(temp, "opencode.json")
		return "OPENCODE_CONFIG=" + file, os.WriteFile(file, []byte(settings), 0o600)
	}
	const message = "OPENCODE_CONFIG and OPENCODE_CONFIG_CONTENT are both set, " +
		"and opencode's permissions need one of them"
	return "", finding.Usage("agent_broken", message, "unset one")
}

type opencodeEvent struct {
	Type      string
	Timestamp int64
	SessionID string
	Part      struct {
		Text, Reason string
		Cost         float64
		Tokens       struct {
			Input, Output, Reasoning int64
			Cache                    struct{ Read, Write int64 }
		}
	}
	Error struct {
		Name string
		Data struct {
			Message         string
			StatusCode      int
			IsRetryable     bool
			ResponseHeaders map[string]string
		}
	}
}

func (o *opencode) read(line []byte) {
	event, ok := decode[opencodeEvent](line)
	if !ok {
		return
	}
	o.begin(event.SessionID)
	switch event.Type {
	case "step_start":
		o.text, o.ending = nil, ""
		if o.progressAt = time.UnixMilli(event.Timestamp); o.progressAt.After(o.troubleAt) {
			o.trouble = trouble{}
		}
	case "text":
		o.say(event.Part.Text + "\n")
	case "step_finish":
		tokens := event.Part.Tokens
		step := change.Usage{
			TokensIn: tokens.Input + tokens.Cache.Write, TokensCache: tokens.Cache.Read,
			TokensOut: tokens.Output + tokens.Reasoning, CostUSD: event.Part.Cost,
		}
		o.usage.Add(step)
		o.ending = event.Part.Reason
	case "error":
		o.readFailure(event)
	}
}

func (o *opencode) readFailure(event opencodeEvent) {
	failure, otherwise := event.Error.Data, Failed
	switch {
	case event.Error.Name == "UnknownError" && o.trouble.fault == Broken:
		return // the log has said more
	case event.Error.Name == "ProviderAuthError":
		otherwise = BadLogin
	case failure.IsRetryable:
		otherwise = Unavailable
	case event.Error.Name == "UnknownError" && o.progressAt.IsZero():
		otherwise = Broken
	}
	o.ending, o.troubleAt = "", time.UnixMilli(event.Timestamp)
	o.trouble = trouble{
		fault:   classify(failure.StatusCode, failure.Message, otherwise),
		message: cmp.Or(failure.Message, event.Error.Name),
	}
	if o.trouble.fault == UsageLimit {
		o.trouble.resetAt = after(failure.ResponseHeaders["retry-after"] + "s")
	}
}

// readError reads its log, which has a line for each failed request, without the status.
func (o *opencode) readError(line []byte) {
	if !bytes.HasPrefix(line, []byte("timestamp=")) {
		return
	}
	fields := logFields(string(line))
	at, err := time.Parse(time.RFC3339, fields["timestamp"])
	switch {
	case err != nil || at.Before(o.progressAt):
	case fields["message"] == "stream error" && fields["small"] != "true":
		o.begin(fields["session.id"])
		o.heardAt = time.Now()
		message := strings.TrimPrefix(fields["error.error"], "AI_APICallError: ")
		o.trouble = trouble{fault: classify(0, message, Unavailable), message: message, tries: o.trouble.tries + 1}
		o.troubleAt = at
	case fields["message"] == "failed" && strings.HasPrefix(fields["error"], "ProviderModelNotFoundError"):
		o.trouble = trouble{fault: Broken, message: fields["error"] + " (is its provider logged in?)"}
	}
}

// logFields reads a line of key=value pairs, in which a value may be quoted.
func logFields(line string) map[string]string {
	fields := map[string]string{}
	for {
		key, rest, found := strings.Cut(strings.TrimSpace(line), "=")
		if !found {
			return fields
		}
		if quoted, err := strconv.QuotedPrefix(rest); err == nil {
			fields[key], _ = strconv.Unquote(quoted)
			line = rest[len(quoted):]
		} else {
			fields[key], line, _ = strings.Cut(rest, " ")
		}
	}
}

func (o *opencode) hopeless() bool {
	// It sleeps for as long as a provider asks, be it hours.
	const longestSleep = 90 * time.Second
	return o.trouble.persists() || o.trouble.tries > 0 && time.Since(o.heardAt) > longestSleep
}

func (o *opencode) spent() change.Usage {
	usage := o.usage
	if usage.CostUSD == 0 { // what it says of a model without a price
		usage.Unpriced = 1
	}
	return usage
}

// It also exits 0 when a refused permission has ended the call.
func (o *opencode) reply(exit int) Reply {
	o.text = bytes.TrimSpace(o.text)
	return o.conclude(o.ending == "stop" && exit == 0)
}
