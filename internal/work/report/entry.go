package report

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"time"

	"sluice/internal/state/record"
)

// Limits beyond which a line is not valid. mostOfAnything keeps the sums from overflowing.
const (
	longestEntry   = 1 << 20
	mostOfAnything = 1e12
)

// How imported usage stands in the log. An answer that grew after its import gets a second line.
const (
	roleInteractive = "interactive"
	resultGrown     = "grown"
)

var (
	errNoTime = errors.New("its ts is not a time such as 2026-10-30T13:11:46Z")
	errNewer  = errors.New("a newer Sluice wrote it")
)

// entry is a line of the log, as Sluice or gdd wrote it.
type entry struct {
	Version     float64  `json:"v"`
	Time        string   `json:"ts"`
	Change      string   `json:"change"`
	Phase       string   `json:"phase"`
	Gate        string   `json:"gate"`
	Role        string   `json:"role"`
	Agent       string   `json:"agent"`
	Model       string   `json:"model"`
	Result      string   `json:"result"`
	Note        string   `json:"note"`
	Session     string   `json:"session"`
	Request     string   `json:"request"`
	Message     string   `json:"message"`
	Retry       float64  `json:"retry"`
	Seconds     float64  `json:"duration_s"`
	TokensIn    float64  `json:"tokens_in"`
	TokensCache float64  `json:"tokens_cache"`
	TokensOut   float64  `json:"tokens_out"`
	CostUSD     *float64 `json:"cost_usd"`
	Findings    []string `json:"findings"`
	Refusals    []string `json:"refusals"`
	Flaky       []string `json:"flaky"`

	at float64 // Time, in Unix seconds
}

// readLog visits the valid lines of a log.
func readLog(ctx context.Context, name string, visit func(*entry)) (leftOut, error) {
	return eachLine(ctx, name, longestEntry, func(line []byte) error {
		e, err := readEntry(line)
		if err == nil {
			visit(e)
		}
		return err
	})
}

// readEntry reads a line of the log. Its error tells a person why the line is not valid.
func readEntry(line []byte) (*entry, error) {
	var e entry
	err := json.Unmarshal(line, &e)
	mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !bytes.HasPrefix(line, []byte("{")), err != nil && !isMistyped:
		return nil, errNotJSON
	case e.Version > record.Version:
		return nil, errNewer
	case isMistyped:
		return nil, wrongType(mistyped)
	}
	if err := e.checkAmounts(); err != nil {
		return nil, err
	}
	at, err := time.Parse(time.RFC3339, e.Time)
	e.at = float64(at.Unix())
	switch {
	case err != nil || e.at <= 0 || e.at > math.MaxUint32:
		return nil, errNoTime
	case e.Seconds > e.at:
		return nil, errors.New("its duration_s reaches back before 1970")
	}
	return &e, nil
}

func wrongType(err *json.UnmarshalTypeError) error {
	switch {
	case err.Field == "ts":
		return errNoTime
	case err.Field == "findings", err.Field == "refusals", err.Field == "flaky":
		return fmt.Errorf("its %s is not a list of strings", err.Field)
	case err.Type.Kind() == reflect.String:
		return fmt.Errorf("its %s is not a string", err.Field)
	}
	return wrongAmount(err.Field)
}

func wrongAmount(key string) error { return fmt.Errorf("its %s is not a number from 0 to 10^12", key) }

func (e *entry) checkAmounts() error {
	amounts := []struct {
		key   string
		value float64
	}{
		{"v", e.Version},
		{"retry", e.Retry},
		{"duration_s", e.Seconds},
		{"tokens_in", e.TokensIn},
		{"tokens_cache", e.TokensCache},
		{"tokens_out", e.TokensOut},
		{"cost_usd", e.cost()},
	}
	for _, amount := range amounts {
		if amount.value < 0 || amount.value > mostOfAnything {
			return wrongAmount(amount.key)
		}
	}
	return nil
}

func (e *entry) tokens() float64 { return e.TokensIn + e.TokensCache + e.TokensOut }

// cost returns 0 for a line that names none.
func (e *entry) cost() float64 {
	if e.CostUSD == nil {
		return 0
	}
	return *e.CostUSD
}

// priced reports whether the line's cost is known. gdd writes 0 for an agent that names no cost.
func (e *entry) priced() bool {
	if e.fromGDD() && e.cost() == 0 && e.tokens() > 0 {
		return false
	}
	return e.CostUSD != nil
}

func (e *entry) fromGDD() bool   { return e.Version == 0 }
func (e *entry) byMachine() bool { return e.Role == "machine" }
func (e *entry) byPerson() bool  { return e.Role == "human" }
func (e *entry) imported() bool  { return e.Role == roleInteractive }
func (e *entry) refused() bool   { return e.Result == "ko" }
func (e *entry) inRelease() bool { return e.Phase == record.PhaseRelease }

// isCall reports whether the line stands for a call of an agent.
func (e *entry) isCall() bool {
	switch e.Role {
	case "machine", "human":
		return false
	case "builder", "reviewer", "tester", "planner":
		return true
	}
	namesModel := e.Model != "" && e.Model != None
	return e.Result != resultGrown && (e.tokens()+e.cost() > 0 || namesModel)
}
