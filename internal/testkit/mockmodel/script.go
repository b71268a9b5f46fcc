package mockmodel

import (
	"net/http"
	"time"
)

// Step is one turn of the model, in no protocol's terms: a Say, Write, Read, Shell, Refusal or LimitFor.
type Step interface{ step() }

// Say ends the agent's call with a message.
type Say string

// Write has the agent create a file. A relative path starts at its working folder.
type Write struct{ Path, Content string }

// Read has the agent read the file with this path.
type Read string

// Shell has the agent run a command.
type Shell string

// Refusal answers with an error. Agents retry, so it also answers every later request, until Play.
type Refusal string

// Refusals.
const (
	BadKey     Refusal = "the key is not valid"
	RateLimit  Refusal = "the rate limit is exceeded"
	UsageLimit Refusal = "the usage limit is reached"
	Outage     Refusal = "the server has failed"
	BadRequest Refusal = "the request is not valid"
)

func (r Refusal) status() int {
	return map[Refusal]int{
		BadKey: http.StatusUnauthorized, RateLimit: http.StatusTooManyRequests, UsageLimit: http.StatusTooManyRequests,
		Outage: http.StatusInternalServerError, BadRequest: http.StatusBadRequest,
	}[r]
}

// LimitFor is a UsageLimit that ends this long after the first request that it refuses.
type LimitFor time.Duration

func (LimitFor) step() {}
func (Say) step()      {}
func (Write) step()    {}
func (Read) step()     {}
func (Shell) step()    {}
func (Refusal) step()  {}

// The tokens that every answer reports.
const (
	TokensIn    = 1200 // not read from a cache
	TokensCache = 500
	TokensOut   = 70
)

// Request is what an agent sent for one turn.
type Request struct {
	Model string
	// Tools names the tools on offer.
	Tools []string
	// Prompt joins the text of the user's messages.
	Prompt string
	// Results holds what each tool call of the conversation has returned.
	Results []string
	// Effort is how hard the model is asked to think, where the protocol has a word for it.
	Effort string
}
