package mockmodel

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// anthropic speaks the streaming Messages API, with the tools of Claude Code.
type anthropic struct{}

func (anthropic) serves(r *http.Request) bool {
	return r.Method == http.MethodPost && r.URL.Path == "/v1/messages"
}

type anthropicBlock struct {
	Type    string           `json:"type"`
	Text    string           `json:"text"`
	Content anthropicContent `json:"content"`
	IsError bool             `json:"is_error"`
}

// anthropicContent is a list of blocks, which a plain string may stand for.
type anthropicContent []anthropicBlock

func (c *anthropicContent) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = anthropicContent{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]anthropicBlock)(c))
}

func (c anthropicContent) text() string {
	var text strings.Builder
	for _, block := range c {
		text.WriteString(block.Text)
	}
	return text.String()
}

func (anthropic) decode(body []byte) (Request, error) {
	var sent struct {
		Model    string
		Tools    []struct{ Name string }
		Messages []struct {
			Role    string
			Content anthropicContent
		}
	}
	if err := json.Unmarshal(body, &sent); err != nil {
		return Request{}, err
	}
	request := Request{Model: sent.Model}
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
				request.Results = append(request.Results, Result{block.Content.text(), block.IsError})
			}
		}
	}
	return request, nil
}

func (a anthropic) answer(w http.ResponseWriter, request Request, step Step, serial int) {
	var block, delta string
	stop := "tool_use"
	call := func(tool, input string) {
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%s,"input":{}}`, serial, quote(tool))
		delta = `{"type":"input_json_delta","partial_json":` + quote(input) + `}`
	}
	switch step := step.(type) {
	case Refusal:
		a.refuse(w, step)
		return
	case Say:
		block, delta, stop = `{"type":"text","text":""}`, `{"type":"text_delta","text":`+quote(step)+`}`, "end_turn"
	case Write:
		call("Write", `{"file_path":`+quote(step.Path)+`,"content":`+quote(step.Content)+`}`)
	case Read:
		call("Read", `{"file_path":`+quote(step)+`}`)
	case Shell:
		call("Bash", `{"command":`+quote(step)+`}`)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	event := func(kind, fields string) {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%s%s}\n\n", kind, quote(kind), fields)
	}
	// As with the real server, the count of output tokens is final only at the end.
	usage := fmt.Sprintf(`{"input_tokens":%d,"cache_read_input_tokens":%d,"cache_creation_input_tokens":0,"output_tokens":1}`, TokensIn, TokensCache)
	event("message_start", fmt.Sprintf(`,"message":{"id":"msg_%d","type":"message","role":"assistant","model":%s,"content":[],"usage":%s}`, serial, quote(request.Model), usage))
	event("content_block_start", `,"index":0,"content_block":`+block)
	event("content_block_delta", `,"index":0,"delta":`+delta)
	event("content_block_stop", `,"index":0`)
	event("message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%s},"usage":{"output_tokens":%d}`, quote(stop), TokensOut))
	event("message_stop", "")
}

func (anthropic) refuse(w http.ResponseWriter, refusal Refusal) {
	status, kind := http.StatusBadRequest, "invalid_request_error"
	switch refusal {
	case BadKey:
		status, kind = http.StatusUnauthorized, "authentication_error"
	case Outage:
		status, kind = http.StatusInternalServerError, "api_error"
	case UsageLimit:
		// The headers tell a used-up plan from a passing rate limit, which is retried.
		status, kind = http.StatusTooManyRequests, "rate_limit_error"
		w.Header().Set("Retry-After", "3600")
		w.Header().Set("Anthropic-Ratelimit-Unified-Status", "rejected")
		w.Header().Set("Anthropic-Ratelimit-Unified-Reset", strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10))
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"type":"error","error":{"type":%s,"message":%s}}`, quote(kind), quote(refusal))
}

// quote returns text as a JSON string.
func quote[T ~string](text T) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
