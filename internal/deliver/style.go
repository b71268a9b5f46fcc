package deliver

import (
	"context"
	"fmt"

	"sluice/internal/finding"
	"sluice/internal/gate"
	"sluice/internal/git"
	"sluice/internal/record"
)

// needsConventional asks the repository's commit-msg hook which style of message it takes, before an agent is paid
// for commits that it would refuse.
func (c *conductor) needsConventional(ctx context.Context, change *record.Change, main git.ID) (bool, error) {
	settings, err := c.project.SettingsAt(main)
	if err != nil {
		return false, err
	}
	var objection string
	for _, conventional := range []bool{change.Conventional, !change.Conventional} {
		styled := *change
		styled.Conventional = conventional
		objection, err = c.judge.JudgeMessages(ctx, gate.Messages{
			Settings: settings, Commit: main, Branch: change.Branch(),
			Texts: func() ([]string, error) { return styled.PlannedMessages(), nil },
		})
		if err != nil || objection == "" {
			return conventional, err
		}
	}
	message := fmt.Sprintf("the commit-msg hook takes neither plain nor conventional messages for %s: %s", change.ID, objection)
	return false, finding.New("commit_msg_refuses", message, `have it accept one of them, or add skip = ["commit-msg"] under [hooks]`)
}
