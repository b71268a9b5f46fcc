package release

import (
	"context"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/judge/gate"
	"sluice/internal/model/commitmsg"
	"sluice/internal/run/job"
	"sluice/internal/state/project"
)

// commit commits a tree with a subject that the repository's commit-msg hook takes: as it is, or as a chore.
func commit(ctx context.Context, p *project.Project, tree git.ID, subject string, parents ...git.ID) (git.ID, error) {
	settings, err := p.SettingsAt(parents[0])
	if err != nil {
		return "", err
	}
	runner := job.NewLocal(p, 1)
	defer runner.Close()
	var objection string
	for _, message := range []string{subject, commitmsg.AsChore(subject)} {
		objection, err = gate.NewJudge(p, runner).JudgeMessages(ctx, gate.Messages{
			Settings: settings, Commit: parents[0], Branch: "release",
			Texts: func() ([]string, error) { return []string{message}, nil },
		})
		if err != nil {
			return "", err
		}
		if objection == "" {
			return p.Repo.Commit(ctx, tree, message, parents...)
		}
	}
	message := "the commit-msg hook refuses the release: " + objection
	return "", finding.New("commit_msg_refuses", message, gate.SkipHookFix(git.CommitMsg))
}
