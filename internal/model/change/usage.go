package change

import (
	"fmt"

	"sluice/internal/base/config"
)

// Usage is what agent calls consumed.
type Usage struct {
	Calls       int     `json:"calls"`
	TokensIn    int64   `json:"tokensIn"` // not read from a cache
	TokensCache int64   `json:"tokensCache"`
	TokensOut   int64   `json:"tokensOut"`
	CostUSD     float64 `json:"costUsd"`
	// Unpriced counts the calls whose cost is unknown and so missing from CostUSD.
	Unpriced int     `json:"unpriced"`
	Seconds  float64 `json:"seconds"`
}

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	u.Calls += other.Calls
	u.TokensIn += other.TokensIn
	u.TokensCache += other.TokensCache
	u.TokensOut += other.TokensOut
	u.CostUSD += other.CostUSD
	u.Unpriced += other.Unpriced
	u.Seconds += other.Seconds
}

// Cost words the cost, and never passes an unknown one off as zero.
func (u Usage) Cost() string {
	amount := fmt.Sprintf("$%.2f", u.CostUSD)
	if u.CostUSD > 0 && u.CostUSD < 0.01 {
		amount = fmt.Sprintf("$%.4f", u.CostUSD)
	}
	switch u.Unpriced {
	case 0:
		return amount
	case u.Calls:
		return "unknown"
	}
	return amount + " + unknown"
}

// Tokens returns the tokens that were not read from a cache.
func (u Usage) Tokens() int64 { return u.TokensIn + u.TokensOut }

// Priced fills in the cost of one call that reported tokens and no cost, if there is a price.
func (u Usage) Priced(price *config.Price) Usage {
	if price != nil && u.Unpriced > 0 && u.Tokens() > 0 {
		perMillion := float64(u.TokensIn)*price.Input + float64(u.TokensCache)*price.Cache +
			float64(u.TokensOut)*price.Output
		u.CostUSD = perMillion / 1e6
		u.Unpriced = 0
	}
	return u
}

// Left returns what remains of an allowance after this usage.
func (u Usage) Left(of config.Allowance) config.Allowance {
	return config.Allowance{USD: of.USD - u.CostUSD, Tokens: of.Tokens - u.Tokens()}
}

// Exhausts reports whether this usage leaves nothing of an allowance.
func (u Usage) Exhausts(of config.Allowance) bool {
	left := u.Left(of)
	return left.USD <= 0 || left.Tokens <= 0
}

// Session is an agent's conversation, which a later call can take up.
type Session struct {
	Agent string `json:"agent"`
	ID    string `json:"id"`
	// Totals is what it has consumed so far. Some agents report these again after a resume.
	Totals Usage `json:"totals"`
}
