package deliver

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"sluice/internal/finding"
	"sluice/internal/job"
	"sluice/internal/project"
	"sluice/internal/prompt"
	"sluice/internal/record"
)

// TryLogins makes one tiny call of each native agent, inside the sandbox, and returns those that answered.
func TryLogins(ctx context.Context, p *project.Project) ([]string, error) {
	answered := []string{}
	target, err := p.Target(ctx, "")
	if err != nil {
		return answered, err
	}
	view := p.OnDisk()
	settings, err := view.Settings()
	if err != nil {
		return answered, err
	}
	runner := job.NewLocal(p, 1)
	defer runner.Close()
	change := &record.Change{ID: "doctor"}
	change.Begin(record.FromAsk, record.Order{})
	change.Target, change.Base = target.Branch, target.Commit
	s, agents := prompt.Subject{View: view, Settings: settings, Change: change, Task: change.Closing()}, settings.AgentsInUse()
	defer os.RemoveAll(p.Store.Folder(change.ID))
	for _, key := range slices.Sorted(maps.Keys(agents)) {
		if use := agents[key].Use; use == "" || slices.Contains(answered, use) {
			continue
		}
		call := newCall(p, s, caller{role: job.Reviewer}, target.Commit, prompt.Login)
		call.ID, call.Timeout = fmt.Sprintf("%s/%d", change.ID, time.Now().UnixNano()), 2*time.Minute
		call.Call.Agent, call.Call.Allowance = agents[key], settings.TaskAllowance()
		result, err := runner.Submit(ctx, call, nil)
		if err == nil && result.Class != "" {
			err = cmp.Or(haltFor(ctx, p, s, result), error(finding.New("agent_silent", fmt.Sprintf("%s did not answer: %s", result.Agent, finding.Line(result.Message, 300)), "check that it works in a terminal")))
		}
		if err != nil {
			return answered, err
		}
		answered = append(answered, result.Agent)
	}
	return answered, nil
}
