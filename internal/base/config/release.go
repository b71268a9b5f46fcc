package config

import (
	"slices"
	"strings"
)

// Release holds the commands that take a version to production. All are optional.
type Release struct {
	Build     string `toml:"build"`
	DeployPre string `toml:"deploy_pre"`
	TestPre   string `toml:"test_pre"`
	Demo      string `toml:"demo"`
	Promote   string `toml:"promote"`
	Observe   string `toml:"observe"`
	Rollback  string `toml:"rollback"`
	// RollbackPre takes the pre environment back, which doctor tries.
	RollbackPre string `toml:"rollback_pre"`
}

// The names of the steps that Sluice treats specially.
const (
	Build    = "build"
	Demo     = "demo"
	Promote  = "promote"
	Observe  = "observe"
	Rollback = "rollback"
)

// Forward returns the steps that are set and lead to production, in their order.
func (r Release) Forward() []Check {
	return slices.DeleteFunc(r.All(), func(step Check) bool { return strings.HasPrefix(step.Name, Rollback) })
}

// All returns every step that is set.
func (r Release) All() []Check {
	var steps []Check
	for _, step := range [][2]string{
		{Build, r.Build},
		{"deploy_pre", r.DeployPre},
		{"test_pre", r.TestPre},
		{Demo, r.Demo},
		{Promote, r.Promote},
		{Observe, r.Observe},
		{Rollback, r.Rollback},
		{"rollback_pre", r.RollbackPre},
	} {
		if step[1] != "" {
			steps = append(steps, Check{"release." + step[0], step[0], step[1]})
		}
	}
	return steps
}
