package land

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/proc"
	"sluice/internal/project"
	"sluice/internal/record"
)

// PullRequest is one that was opened or brought up to date.
type PullRequest struct {
	ID  string `json:"id"`
	URL string `json:"url"`
}

// OpenPullRequests pushes each ready change and opens a pull request for it through gh, with the
// evidence as its body. The change stays ready until its proof arrives on the target branch.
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
		remote := cmp.Or(p.Repo.Config("branch."+branch+".remote"), "origin")
		if proc.Find("gh") == "" || p.Repo.Config("remote."+remote+".url") == "" {
			return nil, nil, finding.Usage("no_pull_requests", "a pull request needs gh on PATH and the remote "+remote,
				"install the GitHub CLI, run `gh auth login`, and add the remote")
		}
		q, err := newQueue(ctx, p, nil, Request{Branch: branch, IgnoreClaims: request.IgnoreClaims}, nil)
		if err != nil {
			return nil, nil, err
		}
		q.checkout = git.LocalWork{} // the user's files are not touched
		for _, c := range groups[branch] {
			url, err := q.openPullRequest(ctx, remote, c)
			found = append(found, finding.From(err)...)
			if url != "" {
				opened = append(opened, PullRequest{c.ID, url})
			}
		}
	}
	return opened, found, nil
}

func (q *queue) openPullRequest(ctx context.Context, remote string, c *record.Change) (string, error) {
	verdict, err := q.screen(ctx, c)
	if err == nil && verdict == nil {
		verdict, err = q.blockedByParent(c, &chain{})
	}
	if err == nil && verdict == nil {
		verdict, err = q.uprooted(ctx, c, q.main)
	}
	switch {
	case err != nil, verdict != nil && verdict.landed:
		return "", err
	case verdict != nil && verdict.code == "parent_first":
		return "", finding.New(verdict.code, c.ID+" got no pull request: "+verdict.why, "merge that one's pull request, pull, and run this again")
	case verdict != nil && verdict.returned:
		q.fates[c.ID] = *verdict
		outcome, err := q.conclude(ctx, []*record.Change{c})
		return "", cmp.Or(err, outcome.Findings.Err())
	case verdict != nil:
		return "", finding.New(verdict.code, c.ID+" got no pull request: "+verdict.why, verdict.fix)
	}
	failed := func(err error) error {
		return finding.New("pull_request_failed", c.ID+" got no pull request: "+finding.Line(err.Error(), 400), "remove the cause, and run it again")
	}
	if pushed, _ := q.project.Repo.Resolve("refs/remotes/" + remote + "/" + q.branch); pushed != "" {
		if held, err := q.project.Repo.IsAncestor(ctx, c.Main, pushed); err != nil || !held {
			return "", finding.New("unpushed_commits", c.ID+" got no pull request: it builds on commits that you have not pushed, and would publish them", "push "+q.branch+" first")
		}
	}
	// Attempts replace each other, so the push must be forced; but not over what others pushed there.
	if err := q.project.Repo.PushBranch(ctx, remote, c.Branch()); err != nil {
		return "", failed(err)
	}
	title, body, _ := strings.Cut(mergeMessage(c), "\n\n")
	if c.Review != nil && c.Review.Text != "" {
		body = finding.Plain(c.Review.Text) + "\n\n" + body
	}
	title, body = q.project.Repo.Secrets.Redact(title), q.project.Repo.Secrets.Redact(body)
	gh := func(args ...string) (string, error) {
		// Indented, it is shown as text, and no word of an agent mentions anyone or closes an issue.
		text := "Proved by Sluice.\n\n    " + strings.ReplaceAll(strings.TrimSpace(body), "\n", "\n    ") + "\n"
		argv := slices.Concat([]string{"gh", "pr"}, args, []string{"--title", title, "--body-file", "-"})
		out, err := proc.Cmd{Argv: argv, Dir: q.project.Root, Stdin: strings.NewReader(text)}.Output(ctx)
		return finding.Line(string(out), 300), err
	}
	url, err := gh("create", "--base", q.branch, "--head", c.Branch())
	if err != nil {
		var editErr error
		if url, editErr = gh("edit", c.Branch()); editErr != nil {
			return "", failed(err)
		}
	}
	return cmp.Or(url, c.Branch()), nil
}
