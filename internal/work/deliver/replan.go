package deliver

import (
	"sluice/internal/base/finding"
	"sluice/internal/model/change"
	"sluice/internal/run/agent"
	"sluice/internal/run/job"
)

// readReplan returns what a planner's reply comes to, and the word for it in the log.
func readReplan(result job.Result) (change.Replanned, string) {
	said := agent.ReadHandoff(result.Text)
	switch {
	case result.Class != "" || said.Message == "":
		return change.Replanned{}, "ko"
	case said.Status == "" || said.Status == agent.Done || said.Status == agent.DoneWithConcerns:
		return change.Replanned{Guidance: finding.Head(said.Message, 6000)}, "ok"
	}
	return change.Replanned{Doubts: finding.Head(said.Message, 2000)}, "ko"
}
