package mockmodel

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"
)

// gemini speaks Google's streaming generateContent, with the tools of Gemini CLI.
type gemini struct{}

const geminiMethod = ":streamGenerateContent"

func (gemini) serves(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, geminiMethod)
}

func (gemini) decode(r *http.Request, body []byte) (Request, error) {
	var sent struct {
		Tools    []struct{ FunctionDeclarations []struct{ Name string } }
		Contents []struct {
			Role  string
			Parts []struct {
				Text             string
				FunctionResponse *struct {
					Response struct{ Output, Error string }
				}
			}
		}
	}
	if err := json.Unmarshal(body, &sent); err != nil {
		return Request{}, err
	}
	request := Request{Model: strings.TrimSuffix(path.Base(r.URL.Path), geminiMethod)}
	for _, tools := range sent.Tools {
		for _, tool := range tools.FunctionDeclarations {
			request.Tools = append(request.Tools, tool.Name)
		}
	}
	for _, message := range sent.Contents {
		for _, part := range message.Parts {
			if result := part.FunctionResponse; result != nil {
				request.Results = append(request.Results, result.Response.Output+result.Response.Error)
			} else if message.Role == "user" {
				request.Prompt += part.Text
			}
		}
	}
	return request, nil
}

func (gemini) tool(step Step) (name, arguments string) {
	return toolbox{write: "write_file", read: "read_file", shell: "run_shell_command", path: "file_path"}.call(step)
}

func (gemini) answer(w http.ResponseWriter, turn turn) {
	part := `{"text":` + quote(turn.text) + `}`
	if turn.tool != "" {
		part = `{"functionCall":{"name":` + quote(turn.tool) + `,"args":` + turn.arguments + `}}`
	}
	// As with the real server, thoughts are output that is counted apart.
	const thoughts = 30
	usage := fmt.Sprintf(`{"promptTokenCount":%d,"cachedContentTokenCount":%d,`+
		`"candidatesTokenCount":%d,"thoughtsTokenCount":%d,"totalTokenCount":%d}`,
		TokensIn+TokensCache, TokensCache, TokensOut-thoughts, thoughts, TokensIn+TokensCache+TokensOut)
	fmt.Fprintf(w, `data: {"candidates":[{"index":0,"finishReason":"STOP","content":{"role":"model","parts":[%s]}}],`+
		`"usageMetadata":%s}`+"\n\n", part, usage)
}

func (gemini) refusal(_ http.Header, refusal Refusal, _ time.Time) string {
	kinds := map[Refusal]string{
		BadKey: "UNAUTHENTICATED", RateLimit: "RESOURCE_EXHAUSTED", UsageLimit: "RESOURCE_EXHAUSTED",
		Outage: "INTERNAL", BadRequest: "INVALID_ARGUMENT",
	}
	var details string
	if refusal == UsageLimit {
		details = `,"details":[{"@type":"type.googleapis.com/google.rpc.QuotaFailure",` +
			`"violations":[{"quotaId":"RequestsPerDay"}]}]`
	}
	return fmt.Sprintf(`{"error":{"code":%d,"status":%s,"message":%s%s}}`,
		refusal.status(), quote(kinds[refusal]), quote(refusal), details)
}
