package agent

import (
	"strings"

	"sluice/internal/model/change"
)

// maxText is how much of the end of an agent's message is kept.
const maxText = 256 << 10

// progress is what an adapter has learnt of its call.
type progress struct {
	home Home
	// resumed is the session to take up, if it has an ID.
	resumed        change.Session
	session, model string
	text           []byte
	// trouble is the latest error, until the call gets further.
	trouble trouble
}

func (*progress) readError([]byte) {}

// say adds to the agent's message.
func (p *progress) say(text string) {
	if p.text = append(p.text, text...); len(p.text) > 2*maxText {
		p.text = append(p.text[:0], p.text[len(p.text)-maxText:]...)
	}
}

// begin notes the session, whose id will go into arguments and file patterns.
func (p *progress) begin(session string) {
	if isSessionID(session) {
		p.session = session
	}
}

func isSessionID(id string) bool {
	const shortest = 8
	return len(id) >= shortest && id[0] != '-' && !strings.ContainsFunc(id, func(r rune) bool {
		return r != '-' && r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}

// conclude returns the reply of a call that did or did not get to its end.
func (p *progress) conclude(finished bool) Reply {
	reply := Reply{Session: p.session, Model: p.model}
	switch {
	case finished:
		reply.Text = string(p.text)
	case p.trouble.fault != "":
		reply.Fault, reply.Message, reply.ResetAt = p.trouble.fault, p.trouble.message, p.trouble.resetAt
	case p.session == "" && p.resumed.ID != "":
		reply.Fault = SessionGone // if the cause is another, a fresh call will show it
	case p.session == "":
		reply.Fault = Broken // it ended before it had begun: a bad flag or a broken install
	default:
		reply.Fault = Failed
	}
	return reply
}

// sinceResume takes off what earlier calls consumed from a whole session's usage.
func (p *progress) sinceResume(total change.Usage) change.Usage {
	earlier := p.resumed.Totals
	total.TokensIn = max(total.TokensIn-earlier.TokensIn, 0)
	total.TokensCache = max(total.TokensCache-earlier.TokensCache, 0)
	total.TokensOut = max(total.TokensOut-earlier.TokensOut, 0)
	total.CostUSD = max(total.CostUSD-earlier.CostUSD, 0)
	return total
}

// tally sums the tokens of a model's answers, each of which an agent may report many times.
type tally map[string]change.Usage

func (t tally) sum() change.Usage {
	total := change.Usage{Unpriced: 1}
	for _, usage := range t {
		total.Add(usage)
	}
	return total
}
