// Package mockmodel is a scripted model server, for testing real agents' programs without a model.
//
// A script is a list of Steps, which know no protocol. Each protocol has a file that reads its
// requests and words the steps as its own tool calls and errors.
package mockmodel

import (
	"io"
	"net/http"
	"slices"
	"sync"
)

// protocol is one provider's wire format.
type protocol interface {
	serves(r *http.Request) bool
	decode(body []byte) (Request, error)
	// answer writes a step. The serial number is unique, for the ids of messages and calls.
	answer(w http.ResponseWriter, request Request, step Step, serial int)
}

var protocols = []protocol{anthropic{}}

// Model is an http.Handler that plays a script. Each request that offers tools takes the next step,
// and one beyond the script is refused. Side requests, as for a title, take none.
type Model struct {
	mu       sync.Mutex
	script   []Step
	requests []Request
	serial   int
}

// Play starts a new script, and forgets the requests so far.
func (m *Model) Play(script ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.requests = script, nil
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
		request, err = protocols[i].decode(body)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	step, serial := m.next(request)
	protocols[i].answer(w, request, step, serial)
}

func (m *Model) next(request Request) (step Step, serial int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.serial++
	if len(request.Tools) == 0 {
		return Say("Scripted"), m.serial
	}
	m.requests = append(m.requests, request)
	if len(m.script) == 0 {
		return BadRequest, m.serial
	}
	step = m.script[0]
	if _, lasting := step.(Refusal); !lasting {
		m.script = m.script[1:]
	}
	return step, m.serial
}
