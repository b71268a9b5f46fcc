package preflight

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"sluice/internal/base/finding"
	"sluice/internal/run/agentcall"
	"sluice/internal/run/job"
	"sluice/internal/run/prompt"
	"sluice/internal/state/project"
	"sluice/internal/state/source"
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
	c, err := source.Item{ID: "doctor"}.Draft()
	if err != nil {
		return answered, err
	}
	defer os.RemoveAll(p.Store.Folder(c.ID))
	s := prompt.Subject{View: view, Settings: settings, Change: c, Task: c.Closing()}
	agents := settings.AgentsInUse()
	for _, key := range slices.Sorted(maps.Keys(agents)) {
		if use := agents[key].Use; use == "" || slices.Contains(answered, use) {
			continue
		}
		call := agentcall.NewForDraft(p, s, target, prompt.Prompt{Text: prompt.Login})
		call.ID = fmt.Sprintf("%s/%d", c.ID, time.Now().UnixNano())
		call.Timeout = 2 * time.Minute
		call.Call.Agent = agents[key]
		result, err := runner.Submit(ctx, call, nil)
		if err != nil {
			return answered, fmt.Errorf("call %s: %w", agents[key].Use, err)
		}
		if result.Class != "" {
			message := fmt.Sprintf("%s did not answer: %s", result.Agent, finding.Line(result.Message, 300))
			silent := finding.New("agent_silent", message, "check that it works in a terminal")
			return answered, cmp.Or(agentcall.SharedFault(ctx, p, settings, result), error(silent))
		}
		answered = append(answered, result.Agent)
	}
	return answered, nil
}
