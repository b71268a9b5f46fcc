package land

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/proc"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
)

// PullRequest is one that was opened or brought up to date.
type PullRequest struct {
	ID  string `json:"id"`
	URL string `json:"url"`
}

// publisher is the one way in which a proved branch leaves the machine.
type publisher struct {
	*queue
	remote string
	// open makes sure that a pushed change has a pull request, and returns what the forge said of a new one. It is
	// nil where branches are only pushed.
	open func(ctx context.Context, c *change.Change) (string, error)
}

// published is what was done for one change.
type published struct {
	pushed bool
	// pullRequest is "" if none was opened or brought up to date.
	pullRequest string
}

// newPublisher reads the settings of a branch, with the flags of a run.
func newPublisher(
	ctx context.Context, p *project.Project, request Request, flags config.Overrides,
) (*publisher, config.Publish, error) {
	q, err := newQueue(ctx, p, nil, request, nil)
	if err != nil {
		return nil, config.Publish{}, err
	}
	q.checkout = git.LocalWork{} // the user's files are not touched
	how := q.settings.With(flags).Publish
	upstream := p.Repo.Config("branch." + request.Branch + ".remote")
	if upstream == "." { // it follows a local branch
		upstream = ""
	}
	return &publisher{queue: q, remote: cmp.Or(how.Remote, upstream, "origin")}, how, nil
}

// OpenPullRequests pushes each ready change and opens a pull request for it through gh, with the evidence as its
// body. The change stays ready until its proof arrives on the target branch.
func OpenPullRequests(ctx context.Context, p *project.Project, request Request) ([]PullRequest, finding.List, error) {
	if err := p.NeedPerson("open a pull request"); err != nil {
		return nil, nil, err
	}
	groups, found, err := groupByTarget(ctx, p, request)
	if err != nil {
		return nil, nil, err
	}
	opened := []PullRequest{}
	for _, branch := range slices.Sorted(maps.Keys(groups)) {
		request.Branch = branch
		pub, _, err := newPublisher(ctx, p, request, config.Overrides{})
		if err != nil {
			return nil, nil, err
		}
		if proc.Find("gh") == "" || p.Repo.Config("remote."+pub.remote+".url") == "" {
			message := "a pull request needs gh on PATH and the remote " + pub.remote
			return nil, nil, finding.Usage("no_pull_requests", message,
				"install the GitHub CLI, run `gh auth login`, and add the remote")
		}
		pub.open = pub.openWithGH
		for _, c := range groups[branch] {
			done, refusal := pub.publish(ctx, c)
			if refusal != nil {
				found = append(found, finding.New(refusal.code, c.ID+" got no pull request: "+refusal.why, refusal.fix))
			} else if done.pullRequest != "" {
				opened = append(opened, PullRequest{c.ID, done.pullRequest})
			}
		}
	}
	return opened, found, nil
}

// PublishAfterRun pushes the ready ones among changes and runs the pull-request command for each, if the settings or
// the flags ask for that. A failure is a warning, and the next run tries again.
func PublishAfterRun(
	ctx context.Context, p *project.Project, changes []*change.Change, flags config.Overrides,
) finding.List {
	var found finding.List
	for _, c := range changes {
		if c.State != change.Ready || !asksToPush(p, c.Target, flags) {
			continue
		}
		pub, how, err := newPublisher(ctx, p, Request{Branch: c.Target}, flags)
		if err != nil {
			found = append(found, notPublished(c, publishFailed(err)))
			continue
		}
		if how.PRCommand != "" {
			pub.open = pub.openWithCommand(how.PRCommand)
		}
		done, refusal := pub.publish(ctx, c)
		if done.pushed {
			found = append(found, finding.Note("pushed", "pushed "+c.Branch()+" to "+pub.remote, ""))
		}
		if done.pullRequest != "" {
			found = append(found, finding.Note("pull_request", c.ID+" has a pull request "+done.pullRequest, ""))
		}
		if refusal != nil {
			found = append(found, notPublished(c, refusal))
		}
	}
	return found
}

// asksToPush spares a run that pushes nothing all further work. Settings that cannot be read have failed the run.
func asksToPush(p *project.Project, branch string, flags config.Overrides) bool {
	tip, err := p.Repo.Tip(branch)
	if err != nil {
		return flags.Publish.Push
	}
	settings, err := p.SettingsAt(tip)
	if err != nil {
		return flags.Publish.Push
	}
	return settings.With(flags).Publish.Push
}

func notPublished(c *change.Change, refusal *fate) finding.Finding {
	return finding.Warn("publish_failed", c.ID+" is ready, but publishing it failed: "+refusal.why, refusal.fix)
}

func publishFailed(err error) *fate {
	return new(refused("pull_request_failed", finding.Line(err.Error(), 400), "remove the cause, and run again"))
}

func (p *publisher) pushFailed(c *change.Change, err error) *fate {
	if !errors.Is(err, git.ErrOthersPushed) {
		return publishFailed(err)
	}
	why := fmt.Sprintf("somebody else has pushed to %s on %s", c.Branch(), p.remote)
	fix := fmt.Sprintf("to build on their commits: git switch %s && git pull --no-rebase %s %[1]s; "+
		"then switch back, and run again", c.Branch(), p.remote)
	return new(refused("pull_request_failed", why, fix))
}

// publish pushes a change that could land as it is, and opens its pull request. It returns why it stopped, or nil.
func (p *publisher) publish(ctx context.Context, c *change.Change) (published, *fate) {
	var done published
	refusal, err := p.screenForRemote(ctx, c)
	if err == nil && refusal != nil && refusal.returned {
		_, err = p.recordFate(c, *refusal)
	}
	switch {
	case err != nil:
		return done, publishFailed(err)
	case refusal != nil && refusal.landed:
		return done, nil
	case refusal != nil:
		return done, refusal
	}
	if p.remoteTip(c.Branch()) != c.Tip {
		// Attempts replace each other, so the push must be forced; but not over what others pushed there.
		if err := p.project.Repo.PushBranch(ctx, p.remote, c.Branch()); err != nil {
			return done, p.pushFailed(c, err)
		}
		done.pushed = true
	}
	if p.open != nil {
		if done.pullRequest, err = p.open(ctx, c); err != nil {
			return done, publishFailed(err)
		}
	}
	return done, nil
}

// screenForRemote refuses a branch that could not land, or that would publish work that is not proved.
func (p *publisher) screenForRemote(ctx context.Context, c *change.Change) (*fate, error) {
	p.ignoreClaims = p.ignoreClaims || p.open == nil // a mere push is in nobody's way
	if refusal, err := p.screen(ctx, c); refusal != nil || err != nil {
		return refusal, err
	}
	if p.open == nil {
		return p.screenForPush(ctx, c)
	}
	return p.screenForPullRequest(ctx, c)
}

// screenForPush lets a branch go out with its parents' work, once those are ready too.
func (p *publisher) screenForPush(ctx context.Context, c *change.Change) (*fate, error) {
	for _, id := range slices.Sorted(maps.Keys(c.Parents)) {
		parent, err := p.project.Store.Get(id)
		if err != nil {
			return nil, err
		}
		if parent == nil || parent.State != change.Ready && parent.State != change.Landed {
			return new(refused("parent_first", "it builds on "+id+", which is not ready", "sluice inbox "+id)), nil
		}
	}
	stands, err := p.project.StandsOnTarget(ctx, c, p.main)
	if stands || err != nil {
		return nil, err
	}
	return new(returned("main_rewritten", p.branch+" does not hold the commits that it was built on")), nil
}

// screenForPullRequest refuses one that would show other commits as the change's own.
func (p *publisher) screenForPullRequest(ctx context.Context, c *change.Change) (*fate, error) {
	refusal, err := p.blockedByParent(c, &chain{})
	if refusal != nil && refusal.code == "parent_first" {
		refusal.fix = "merge that one's pull request, pull, and run this again"
	}
	if refusal != nil || err != nil {
		return refusal, err
	}
	if refusal, err := p.uprooted(ctx, c, p.main); refusal != nil || err != nil {
		return refusal, err
	}
	pushed := p.remoteTip(p.branch)
	if pushed == "" {
		return nil, nil
	}
	held, err := p.project.Repo.IsAncestor(ctx, c.Main, pushed)
	if held || err != nil {
		return nil, err
	}
	const why = "it builds on commits that you have not pushed, and would publish them"
	return new(refused("unpushed_commits", why, "push "+p.branch+" first")), nil
}

// remoteTip returns what the remote was last seen to have on a branch, or "".
func (p *publisher) remoteTip(branch string) git.ID {
	tip, _ := p.project.Repo.Resolve("refs/remotes/" + p.remote + "/" + branch) // the push reports a broken repository
	return tip
}
