package deliver

import (
	"context"
	"fmt"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/judge/gate"
	"sluice/internal/model/change"
	"sluice/internal/model/commitmsg"
)

// needsConventional asks the repository's commit-msg hook which style of message it takes, before an agent is paid
// for commits that it would refuse.
func (s *scheduler) needsConventional(ctx context.Context, c *change.Change, main git.ID) (bool, error) {
	settings, err := s.project.SettingsAt(main)
	if err != nil {
		return false, err
	}
	var objection string
	for _, conventional := range []bool{c.Conventional, !c.Conventional} {
		objection, err = s.judge.JudgeMessages(ctx, gate.Messages{
			Settings: settings, Commit: main, Branch: c.Branch(),
			Texts: func() ([]string, error) { return commitmsg.InStyle(c, conventional).Planned(), nil },
		})
		if err != nil || objection == "" {
			return conventional, err
		}
	}
	message := fmt.Sprintf("the commit-msg hook takes neither plain nor conventional messages for %s: %s",
		c.ID, objection)
	const fix = `have it accept one of them, or add skip = ["commit-msg"] under [hooks]`
	return false, finding.New("commit_msg_refuses", message, fix)
}
