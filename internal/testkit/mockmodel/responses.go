package mockmodel

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// responses speaks OpenAI's streaming Responses API, with the tools of Codex.
type responses struct{}

func (responses) serves(r *http.Request) bool {
	return r.Method == http.MethodPost && r.URL.Path == "/v1/responses"
}

func (responses) decode(_ *http.Request, body []byte) (Request, error) {
	type tools []struct{ Name string }
	var sent struct {
		Model     string
		Reasoning struct{ Effort string }
		Tools     tools
		Input     []struct {
			Type, Role      string
			Content, Output content
			Tools           tools // newer models are offered theirs here
		}
	}
	if err := json.Unmarshal(body, &sent); err != nil {
		return Request{}, err
	}
	request := Request{Model: sent.Model, Effort: sent.Reasoning.Effort}
	for _, item := range sent.Input {
		sent.Tools = append(sent.Tools, item.Tools...)
		if item.Role == "user" {
			request.Prompt += item.Content.text()
		} else if item.Type == "function_call_output" {
			request.Results = append(request.Results, item.Output.text())
		}
	}
	for _, tool := range sent.Tools {
		request.Tools = append(request.Tools, tool.Name)
	}
	return request, nil
}

// Codex does all through its shell, where it carries out apply_patch itself.
func (responses) tool(step Step) (name, arguments string) {
	var command string
	switch step := step.(type) {
	case Write:
		lines := strings.ReplaceAll(strings.TrimSuffix(step.Content, "\n"), "\n", "\n+")
		command = "apply_patch <<'PATCH'\n*** Begin Patch\n*** Add File: " + step.Path + "\n+" + lines +
			"\n*** End Patch\nPATCH"
	case Read:
		command = `printf '%s\n' "$(<'` + string(step) + `')"`
	case Shell:
		command = string(step)
	}
	return "exec_command", `{"cmd":` + quote(command) + `,"yield_time_ms":30000}`
}

func (responses) answer(w http.ResponseWriter, turn turn) {
	item := fmt.Sprintf(`{"type":"message","id":"msg_%d","role":"assistant",`+
		`"content":[{"type":"output_text","text":%s}]}`, turn.serial, quote(turn.text))
	if turn.tool != "" {
		item = fmt.Sprintf(`{"type":"function_call","call_id":"call_%d","name":%s,"arguments":%s}`,
			turn.serial, quote(turn.tool), quote(turn.arguments))
	}
	usage := fmt.Sprintf(`{"input_tokens":%d,"input_tokens_details":{"cached_tokens":%d},`+
		`"output_tokens":%d,"total_tokens":%d}`,
		TokensIn+TokensCache, TokensCache, TokensOut, TokensIn+TokensCache+TokensOut)
	event(w, "response.created", fmt.Sprintf(`,"response":{"id":"resp_%d"}`, turn.serial))
	event(w, "response.output_item.done", `,"output_index":0,"item":`+item)
	event(w, "response.completed", fmt.Sprintf(`,"response":{"id":"resp_%d","usage":%s}`, turn.serial, usage))
}

func (responses) refusal(_ http.Header, refusal Refusal, reset time.Time) string {
	if refusal == UsageLimit {
		return fmt.Sprintf(`{"error":{"type":"usage_limit_reached","message":%s,"resets_at":%d}}`,
			quote(refusal), reset.Unix())
	}
	return chat{}.refusal(nil, refusal, reset)
}
