package mockmodel

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// anthropic speaks the streaming Messages API, with the tools of Claude Code.
type anthropic struct{}

func (anthropic) serves(r *http.Request) bool {
	return r.Method == http.MethodPost && r.URL.Path == "/v1/messages"
}

func (anthropic) decode(_ *http.Request, body []byte) (Request, error) {
	var sent struct {
		Model    string
		Tools    []struct{ Name string }
		Messages []struct {
			Role    string
			Content content
		}
		Output struct{ Effort string } `json:"output_config"`
	}
	if err := json.Unmarshal(body, &sent); err != nil {
		return Request{}, err
	}
	request := Request{Model: sent.Model, Effort: sent.Output.Effort}
	for _, tool := range sent.Tools {
		request.Tools = append(request.Tools, tool.Name)
	}
	for _, message := range sent.Messages {
		if message.Role != "user" {
			continue
		}
		request.Prompt += message.Content.text()
		for _, block := range message.Content {
			if block.Type == "tool_result" {
				request.Results = append(request.Results, block.Content.text())
			}
		}
	}
	return request, nil
}

func (anthropic) tool(step Step) (name, arguments string) {
	return toolbox{write: "Write", read: "Read", shell: "Bash", path: "file_path"}.call(step)
}

func (anthropic) answer(w http.ResponseWriter, turn turn) {
	block := `{"type":"text","text":""}`
	delta := `{"type":"text_delta","text":` + quote(turn.text) + `}`
	stop := "end_turn"
	if turn.tool != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%s,"input":{}}`, turn.serial, quote(turn.tool))
		delta = `{"type":"input_json_delta","partial_json":` + quote(turn.arguments) + `}`
		stop = "tool_use"
	}
	// As with the real server, the count of output tokens is final only at the end.
	usage := fmt.Sprintf(`{"input_tokens":%d,"cache_read_input_tokens":%d,`+
		`"cache_creation_input_tokens":0,"output_tokens":1}`, TokensIn, TokensCache)
	message := fmt.Sprintf(`,"message":{"id":"msg_%d","type":"message","role":"assistant",`+
		`"model":%s,"content":[],"usage":%s}`, turn.serial, quote(turn.model), usage)
	event(w, "message_start", message)
	event(w, "content_block_start", `,"index":0,"content_block":`+block)
	event(w, "content_block_delta", `,"index":0,"delta":`+delta)
	event(w, "content_block_stop", `,"index":0`)
	ending := fmt.Sprintf(`,"delta":{"stop_reason":%s},"usage":{"output_tokens":%d}`, quote(stop), TokensOut)
	event(w, "message_delta", ending)
	event(w, "message_stop", "")
}

func (anthropic) refusal(header http.Header, refusal Refusal, reset time.Time) string {
	// The headers tell a used-up plan from a passing rate limit, which is retried.
	if refusal == UsageLimit {
		header.Set("Retry-After", strconv.Itoa(int(time.Until(reset).Seconds())+1))
		header.Set("Anthropic-Ratelimit-Unified-Status", "rejected")
		header.Set("Anthropic-Ratelimit-Unified-Representative-Claim", "five_hour")
		header.Set("Anthropic-Ratelimit-Unified-Reset", strconv.FormatInt(reset.Unix(), 10))
	}
	kinds := map[Refusal]string{
		BadKey: "authentication_error", RateLimit: "rate_limit_error", UsageLimit: "rate_limit_error",
		Outage: "api_error", BadRequest: "invalid_request_error",
	}
	return fmt.Sprintf(`{"type":"error","error":{"type":%s,"message":%s}}`, quote(kinds[refusal]), quote(refusal))
}
