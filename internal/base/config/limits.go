package config

import (
	"cmp"
	"time"
)

// Limits bounds a run. Zero values stand for the defaults.
type Limits struct {
	Jobs     int `toml:"jobs"`
	Attempts int `toml:"attempts"`
	// Replan set to false takes away the one further attempt that follows a planner's advice.
	Replan     *bool    `toml:"replan"`
	Timeout    Duration `toml:"timeout"`
	TaskUSD    float64  `toml:"task_usd"`
	TaskTokens int64    `toml:"task_tokens"`
	// BudgetUSD is a run's ceiling. Without it, that is the sum of its tasks' limits.
	BudgetUSD float64  `toml:"budget_usd"`
	Wait      Duration `toml:"wait"`
	DiskGB    float64  `toml:"disk_gb"`
	Probe     Duration `toml:"probe"`
}

func (l Limits) negative() bool {
	return min(float64(l.Jobs), float64(l.Attempts), l.TaskUSD, float64(l.TaskTokens), l.BudgetUSD, l.DiskGB) < 0
}

// Jobs returns how many agents may work at once.
func (s *Settings) Jobs() int { return cmp.Or(s.Limits.Jobs, 6) }

// Attempts returns how many tries a task gets.
func (s *Settings) Attempts() int { return cmp.Or(s.Limits.Attempts, 3) }

// Replans reports whether a task that has used its attempts gets a planner's advice and one more.
func (s *Settings) Replans() bool { return s.Limits.Replan == nil || *s.Limits.Replan }

// Timeout returns the limit on one agent call or command.
func (s *Settings) Timeout() time.Duration {
	return cmp.Or(s.Limits.Timeout.length, 30*time.Minute)
}

// ProbeBudget returns for how long one gate runs tests on faults, once one has been caught.
func (s *Settings) ProbeBudget() time.Duration { return cmp.Or(s.Limits.Probe.length, time.Minute) }

// TaskAllowance returns what all the agent calls of one task may consume.
func (s *Settings) TaskAllowance() Allowance {
	return Allowance{cmp.Or(s.Limits.TaskUSD, 15), cmp.Or(s.Limits.TaskTokens, 5_000_000)}
}

// LongestWait returns how long a run waits for a usage limit to reset.
func (s *Settings) LongestWait() time.Duration {
	return cmp.Or(s.Limits.Wait.length, 24*time.Hour)
}

// DiskBytes returns how much room the workspaces and their caches may keep between runs.
func (s *Settings) DiskBytes() int64 { return int64(cmp.Or(s.Limits.DiskGB, 10) * (1 << 30)) }

// Allowance is an amount of money and of uncached tokens. It is used up when either is.
type Allowance struct {
	USD    float64 `json:"usd"`
	Tokens int64   `json:"tokens"`
}

// Price is what a model costs, in US dollars for a million tokens.
type Price struct {
	Input  float64 `toml:"input" json:"input"`
	Cache  float64 `toml:"cache" json:"cache"`
	Output float64 `toml:"output" json:"output"`
}
