package record

import "fmt"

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
