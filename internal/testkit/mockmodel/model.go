// Package mockmodel is a scripted model server, for testing real agents' programs without a model.
//
// A script is a list of Steps, which know no protocol. Each protocol has a file that reads its
// requests and words the steps as its own tool calls and errors.
package mockmodel

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"
)

// protocol is one provider's wire format.
type protocol interface {
	serves(r *http.Request) bool
	decode(r *http.Request, body []byte) (Request, error)
	// tool words a Write, Read or Shell as a call, with its arguments in JSON.
	tool(step Step) (name, arguments string)
	answer(w http.ResponseWriter, turn turn)
	// refusal returns an error's body, and may add headers. A usage limit ends at reset.
	refusal(header http.Header, refusal Refusal, reset time.Time) string
}

// turn is an answer: a call of a tool if it names one, or else text.
type turn struct {
	// serial is unique, for the ids of messages and calls.
	serial                       int
	model, text, tool, arguments string
}

var protocols = []protocol{anthropic{}, responses{}, chat{}, gemini{}}

// Model is an http.Handler that plays a script. Each request that offers tools takes the next step,
// and one beyond the script is refused. Side requests, as for a title, take none.
type Model struct {
	mu       sync.Mutex
	script   []Step
	requests []Request
	serial   int
	// reset is when the LimitFor at the head of the script ends.
	reset time.Time
}

// Play starts a new script, and forgets the requests so far.
func (m *Model) Play(script ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.requests, m.reset = script, nil, time.Time{}
}

// Requests returns the requests that offered tools, in order.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(protocols, func(p protocol) bool { return p.serves(r) })
	if i < 0 {
		http.NotFound(w, r)
		return
	}
	var request Request
	body, err := io.ReadAll(r.Body)
	if err == nil {
		request, err = protocols[i].decode(r, body)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	step, serial, reset := m.next(request)
	answer := turn{serial: serial, model: request.Model}
	switch step := step.(type) {
	case Refusal:
		body := protocols[i].refusal(w.Header(), step, reset)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(step.status())
		fmt.Fprint(w, body)
		return
	case Say:
		answer.text = string(step)
	default:
		answer.tool, answer.arguments = protocols[i].tool(step)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	protocols[i].answer(w, answer)
}

func (m *Model) next(request Request) (step Step, serial int, reset time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.serial++
	if len(request.Tools) == 0 {
		return Say("Scripted"), m.serial, reset
	}
	m.requests = append(m.requests, request)
	now := time.Now()
	if !m.reset.IsZero() && !now.Before(m.reset) {
		m.script, m.reset = m.script[1:], time.Time{}
	}
	if len(m.script) == 0 {
		return BadRequest, m.serial, reset
	}
	switch step := m.script[0].(type) {
	case Refusal:
		return step, m.serial, now.Add(time.Hour)
	case LimitFor:
		m.reset = cmp.Or(m.reset, now.Add(time.Duration(step)).Truncate(time.Second))
		return UsageLimit, m.serial, m.reset
	default:
		m.script = m.script[1:]
		return step, m.serial, reset
	}
}
