package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"sluice/internal/model/change"
	"sluice/internal/run/agent"
	"sluice/internal/state/record"
)

// longestTurn is generous, since transcripts hold whole files and pictures.
const longestTurn = 32 << 20

// turn is a line of a Claude Code transcript. An answer takes a line for each of its blocks, and
// each repeats the usage so far.
type turn struct {
	Type    string    `json:"type"`
	At      time.Time `json:"timestamp"`
	UUID    string    `json:"uuid"`
	Session string    `json:"sessionId"`
	Request string    `json:"requestId"`
	Folder  string    `json:"cwd"`
	Branch  string    `json:"gitBranch"`
	Cost    float64   `json:"costUSD"` // only in old versions
	Message struct {
		ID    string            `json:"id"`
		Model string            `json:"model"`
		Usage agent.ClaudeUsage `json:"usage"`
	} `json:"message"`
}

// readTurn returns the line if it is an answer that used tokens, and otherwise nil.
func readTurn(line []byte) (*turn, error) {
	var t turn
	err := json.Unmarshal(line, &t)
	if _, broken := errors.AsType[*json.SyntaxError](err); broken {
		return nil, errNotJSON
	}
	u := t.Message.Usage
	amounts := []float64{float64(u.In), float64(u.Out), float64(u.CacheRead), float64(u.CacheWrite), t.Cost}
	switch {
	case t.Type != "assistant":
		return nil, nil
	case err != nil || slices.Min(amounts) < 0 || slices.Max(amounts) > mostOfAnything/2:
		return nil, errors.New("its usage or its time cannot be read")
	case slices.Max(amounts) == 0:
		return nil, nil // an error that Claude Code worded itself
	case t.At.Unix() <= 0 || cmp.Or(t.Request, t.Message.ID, t.UUID) == "":
		return nil, errors.New("it has no time or no id")
	}
	return &t, nil
}

func (t *turn) event() record.LogLine {
	id, onBranch := strings.CutPrefix(t.Branch, change.BranchPrefix)
	if !onBranch {
		id = None
	}
	usage := t.Message.Usage.Tokens()
	usage.CostUSD = t.Cost
	e := record.LogLine{
		At: t.At.UTC().Truncate(time.Second), Change: id, Role: roleInteractive, Agent: "claude",
		Model: t.Message.Model, Result: "ok",
		Session: t.Session, Request: t.Request, Message: t.Message.ID,
		Usage: usage,
	}
	if e.Request == "" && e.Message == "" {
		e.Message = t.UUID
	}
	return e
}
