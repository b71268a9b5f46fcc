package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"sluice/internal/model/change"
)

// Dimension is something to split the totals by.
type Dimension string

// Dimensions.
const (
	ByChange Dimension = "change"
	ByRole   Dimension = "role"
	ByModel  Dimension = "model"
	ByGate   Dimension = "gate"
	ByAgent  Dimension = "agent"
)

// ParseDimensions reads names such as "role" or "role,model", and drops repeats.
func ParseDimensions(names []string) (by []Dimension, err error) {
	for name := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(names, " "), ",", " ")) {
		d := Dimension(strings.ToLower(name))
		if !slices.Contains([]Dimension{ByChange, ByRole, ByModel, ByGate, ByAgent}, d) {
			return nil, fmt.Errorf("%q is not one of change, role, model, gate and agent", name)
		}
		if !slices.Contains(by, d) {
			by = append(by, d)
		}
	}
	return by, nil
}

// None is a row's name for lines that have no change, model or gate.
const None = "-"

// Row is the totals of one group of lines. Only the names that the report is split by are set.
type Row struct {
	Group
	Totals
}

// Group holds the names that the lines of a row share.
type Group struct {
	Change string `json:"change,omitempty"`
	Role   string `json:"role,omitempty"`
	Model  string `json:"model,omitempty"`
	Gate   string `json:"gate,omitempty"`
	Agent  string `json:"agent,omitempty"`
}

// Name returns the row's value in a dimension.
func (r *Row) Name(d Dimension) string {
	switch d {
	case ByChange:
		return r.Change
	case ByRole:
		return r.Role
	case ByModel:
		return r.Model
	case ByGate:
		return r.Gate
	}
	return r.Agent
}

// Totals is what some lines add up to.
type Totals struct {
	// Calls counts agent calls, and Unpriced those of them whose cost is missing from CostUSD.
	Calls    int `json:"calls"`
	Unpriced int `json:"unpriced"`
	// CostUSD is unknown if some cost is, and the rest is nothing.
	CostUSD     Figure `json:"costUsd"`
	TokensIn    int64  `json:"tokensIn"` // not read from a cache
	TokensCache int64  `json:"tokensCache"`
	TokensOut   int64  `json:"tokensOut"`
	// Seconds adds up calls and gates, whether or not they ran side by side.
	Seconds float64 `json:"seconds"`
}

// Cost words the cost as the other commands do.
func (t Totals) Cost() string {
	if !t.CostUSD.Known {
		return "unknown"
	}
	return change.Usage{Calls: t.Unpriced + 1, Unpriced: t.Unpriced, CostUSD: t.CostUSD.Value}.Cost()
}

func (t *Totals) add(e *entry) {
	if e.isCall() {
		t.Calls++
		if !e.priced() {
			t.Unpriced++
		}
	}
	t.CostUSD.Value += e.cost()
	t.TokensIn += int64(e.TokensIn)
	t.TokensCache += int64(e.TokensCache)
	t.TokensOut += int64(e.TokensOut)
	t.Seconds += e.Seconds
}

// finish rounds the sums, and says whether the cost is known.
func (t *Totals) finish() {
	t.CostUSD = Figure{math.Round(t.CostUSD.Value*1e9) / 1e9, t.Unpriced == 0 || t.CostUSD.Value > 0}
	t.Seconds = toMillis(t.Seconds)
}

func toMillis(seconds float64) float64 { return math.Round(seconds*1000) / 1000 }

// rows sums lines by group.
type rows struct {
	by      []Dimension
	all     []*Row // in the order of the log
	byGroup map[Group]*Row
}

func newRows(by []Dimension) *rows { return &rows{by: by, byGroup: map[Group]*Row{}} }

func (r *rows) add(e *entry) {
	if e.byMachine() && e.Agent == "state" {
		return
	}
	group := r.groupOf(e)
	row := r.byGroup[group]
	if row == nil {
		row = &Row{Group: group}
		r.byGroup[group] = row
		r.all = append(r.all, row)
	}
	row.add(e)
}

func (r *rows) groupOf(e *entry) Group {
	name := func(d Dimension, value string) string {
		if !slices.Contains(r.by, d) {
			return ""
		}
		return cmp.Or(value, None)
	}
	return Group{
		Change: name(ByChange, e.Change),
		Role:   name(ByRole, e.Role),
		Model:  name(ByModel, e.Model),
		Gate:   name(ByGate, e.Gate),
		Agent:  name(ByAgent, e.Agent),
	}
}

// sorted returns the rows by cost, then tokens, then time, and else as the log has them.
func (r *rows) sorted() []*Row {
	for _, row := range r.all {
		row.finish()
	}
	slices.SortStableFunc(r.all, func(a, b *Row) int {
		return cmp.Or(
			cmp.Compare(b.CostUSD.Value, a.CostUSD.Value),
			cmp.Compare(b.TokensIn+b.TokensOut, a.TokensIn+a.TokensOut),
			cmp.Compare(b.Seconds, a.Seconds),
		)
	})
	return r.all
}
