package mockmodel

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

// chat speaks OpenAI's streaming chat completions, with the tools of opencode.
type chat struct{}

func (chat) serves(r *http.Request) bool {
	return r.Method == http.MethodPost && r.URL.Path == "/v1/chat/completions"
}

func (chat) decode(_ *http.Request, body []byte) (Request, error) {
	var sent struct {
		Model    string
		Effort   string `json:"reasoning_effort"`
		Tools    []struct{ Function struct{ Name string } }
		Messages []struct {
			Role    string
			Content content
		}
	}
	if err := json.Unmarshal(body, &sent); err != nil {
		return Request{}, err
	}
	request := Request{Model: sent.Model, Effort: sent.Effort}
	for _, tool := range sent.Tools {
		request.Tools = append(request.Tools, tool.Function.Name)
	}
	for _, message := range sent.Messages {
		switch message.Role {
		case "user":
			request.Prompt += message.Content.text()
		case "tool":
			request.Results = append(request.Results, message.Content.text())
		}
	}
	return request, nil
}

func (chat) tool(step Step) (name, arguments string) {
	return toolbox{write: "write", read: "read", shell: "bash", path: "filePath"}.call(step)
}

func (chat) answer(w http.ResponseWriter, turn turn) {
	delta := `"content":` + quote(turn.text)
	finish := "stop"
	if turn.tool != "" {
		delta = fmt.Sprintf(`"tool_calls":[{"index":0,"id":"call_%d","type":"function",`+
			`"function":{"name":%s,"arguments":%s}}]`, turn.serial, quote(turn.tool), quote(turn.arguments))
		finish = "tool_calls"
	}
	usage := fmt.Sprintf(`{"prompt_tokens":%d,"prompt_tokens_details":{"cached_tokens":%d},"completion_tokens":%d}`,
		TokensIn+TokensCache, TokensCache, TokensOut)
	fmt.Fprintf(w, `data: {"id":"chat_%d","model":%s,`+
		`"choices":[{"index":0,"delta":{"role":"assistant",%s},"finish_reason":%s}],"usage":%s}`,
		turn.serial, quote(turn.model), delta, quote(finish), usage)
	fmt.Fprint(w, "\n\ndata: [DONE]\n\n")
}

func (chat) refusal(_ http.Header, refusal Refusal, _ time.Time) string {
	kind := map[Refusal]string{
		BadKey: "invalid_api_key", RateLimit: "rate_limit_exceeded", UsageLimit: "insufficient_quota",
		Outage: "server_error", BadRequest: "invalid_request_error",
	}[refusal]
	return fmt.Sprintf(`{"error":{"type":%[1]s,"code":%[1]s,"message":%s}}`, quote(kind), quote(refusal))
}
