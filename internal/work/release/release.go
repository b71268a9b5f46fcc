// Package release writes the changelog, and takes the next version through the project's own steps to
// its tag. Until a version is promoted, nothing of it shows on a branch.
package release

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/format/changelog"
	"sluice/internal/model/change"
	"sluice/internal/state/project"
)

// Request is what a person asks of a release. With nothing set, it is a preview.
type Request struct {
	// Version takes the place of the one that follows from the changelog.
	Version string
	Branch  string
	// Go releases, and stops after a demo; Promote goes on from there.
	Go, Promote bool
	// Promotion says what to make of one that was cut off or failed: PromotionDone or PromotionRepeat.
	Promotion string
	Rollback  bool
	Abandon   bool
}

// What a person may say of a promotion whose outcome is in doubt.
const (
	PromotionDone   = "done"
	PromotionRepeat = "repeat"
)

// Outcome is where a release stands.
type Outcome struct {
	// State is nothing, preview, unfinished, released, rolled-back or abandoned.
	State    string `json:"state"`
	Tag      string `json:"tag"`
	Previous string `json:"previous"`
	Notes    string `json:"notes"`
	Steps    []Step `json:"steps,omitempty"`
	// Hotfix is the change that a failed observation opened.
	Hotfix      string       `json:"hotfix,omitempty"`
	NextCommand string       `json:"nextCommand"`
	Findings    finding.List `json:"-"`
}

// Step is a release step, with a result of "" if it has not run.
type Step struct {
	Name   string `json:"name"`
	Result string `json:"result"`
}

// Release previews, starts or resumes a release. tell gets a line for each step as it starts, and a demo's output.
func Release(ctx context.Context, p *project.Project, request Request, tell func(string)) (Outcome, error) {
	acts := request.Go || request.Promote || request.Promotion != "" || request.Rollback || request.Abandon
	if err := p.NeedPerson("release"); err != nil {
		return Outcome{}, err
	}
	if acts {
		lock, err := p.Store.Lock("release")
		if err != nil {
			return Outcome{}, err
		}
		defer lock.Close()
		held, err := lock.TryLock()
		if !held {
			running := finding.New("release_running", "another release is under way", "wait for it to end")
			return Outcome{}, cmp.Or(err, error(running))
		}
	}
	target, err := p.Target(ctx, request.Branch)
	if err != nil {
		return Outcome{}, err
	}
	last, err := load(p)
	if err != nil {
		return Outcome{}, err
	}
	s := &shipment{project: p, tell: tell, Request: request, state: last}
	defer s.close()
	var warnings finding.List
	switch {
	case request.Rollback || request.Abandon || request.Promotion != "":
		if last == nil {
			return Outcome{}, finding.New("no_release", "no release with steps was started here", "sluice release")
		}
	case last == nil || last.Closed || last.outdatedBy(target.Commit):
		d, err := draftRelease(ctx, p, target, request.Version)
		if err != nil || !acts || d.State == "nothing" {
			return d.Outcome, err
		}
		if err := s.begin(ctx, d); err != nil {
			return d.Outcome, err
		}
		warnings = d.Findings
	case request.Version != "" && strings.TrimPrefix(request.Version, "v") != last.Number:
		const fix = "`sluice release --yes` goes on with it, and `--abandon` drops it"
		return Outcome{}, finding.New("release_unfinished", last.Tag+" is not finished", fix)
	}
	s.settings, err = p.SettingsAt(s.state.Base)
	if err != nil {
		return Outcome{}, err
	}
	if request.Rollback {
		h, err := readHistory(ctx, p, target.Commit)
		if err != nil {
			return Outcome{}, err
		}
		number, _ := changelog.ParseVersion(last.Number)
		if h.last().version.Compare(number) > 0 {
			message := "the last release made here is " + last.Tag + ", and " + h.last().Name + " is newer"
			return Outcome{}, finding.New("cannot_roll_back", message, "take that one back yourself")
		}
	}
	// A rollback that failed is tried as the branch has it now, where it may have been mended.
	s.commit = s.state.Commit
	if acts && s.state.Steps[config.Rollback] == ko {
		s.commit = target.Commit
		s.settings, err = p.SettingsAt(s.commit)
		err = cmp.Or(err, s.removeCheckout(ctx))
		if err != nil {
			return Outcome{}, err
		}
	}
	if acts {
		err = s.advance(ctx)
	}
	outcome := s.outcome()
	outcome.Findings = warnings
	return outcome, err
}

// begin commits the changelog beside the branch, and notes the release.
func (s *shipment) begin(ctx context.Context, d draft) error {
	p := s.project
	if err := needMovable(ctx, p, d.target.Branch, d.target.Commit); err != nil {
		return err
	}
	next := &state{
		Tag: d.Tag, Number: d.number.String(), Notes: d.Notes, Previous: d.history.running(d.page, s.state),
		Branch: d.target.Branch, Base: d.target.Commit, Steps: map[string]string{},
	}
	changes, err := p.Changes()
	view, viewErr := p.At(d.target.Commit)
	err = cmp.Or(err, viewErr)
	if err != nil {
		return err
	}
	for _, c := range changes {
		if c.Hotfix != "" && c.Open() {
			message := fmt.Sprintf("%s failed in production, and this release would hold the same code", c.Hotfix)
			return finding.New("hotfix_open", message, "land the hotfix, or drop it: sluice reject "+c.ID)
		}
		version, held := d.history.holder[c.Tip]
		inNewest := held && version == len(d.history.versions)-1
		if (c.State == change.Landed || view.Merged(c)) && (inNewest || c.RolledBack) {
			next.Changes = append(next.Changes, c.ID)
		}
	}
	next.Commit, err = commitPage(ctx, p, d.target.Commit, d.page, "Release "+d.Tag)
	if err != nil {
		return err
	}
	s.state = next
	return cmp.Or(s.removeCheckout(ctx), p.Repo.SetRef(heldRef(p), next.Commit), s.save())
}

// needMovable refuses if the branch could not take the changelog that a commit has. Moving the branch would refuse
// too, but only after the promotion and the tag.
func needMovable(ctx context.Context, p *project.Project, branch string, commit git.ID) error {
	if err := p.Repo.NeedIdleBranch(branch); err != nil {
		return err
	}
	dir, err := p.Repo.CheckoutOf(ctx, branch)
	if dir == "" || err != nil {
		return err
	}
	route, err := changelogRoute(p, commit)
	if err != nil {
		return err
	}
	unsaved, err := p.Repo.Unsaved(ctx, dir, route.Paths()...)
	if len(unsaved) > 0 {
		return finding.New("uncommitted_work", "the changelog has edits that this release would not hold",
			"commit it, then release").At(p.FromRepo(unsaved[0]), 0)
	}
	return err
}

// changelogRoute returns where a commit keeps its changelog, or why none can be written there.
func changelogRoute(p *project.Project, commit git.ID) (document.Route, error) {
	files, err := p.Repo.Files(commit, p.Dir)
	if err != nil {
		return document.Route{}, err
	}
	return files.Route(changelog.FileIn(files))
}

func commitPage(
	ctx context.Context, p *project.Project, parent git.ID, page *changelog.Page, subject string,
) (git.ID, error) {
	content, err := page.Bytes()
	tree, treeErr := p.Repo.TreeOf(parent)
	_, userErr := p.Repo.User(ctx)
	err = cmp.Or(err, treeErr, userErr)
	if err == nil {
		tree, err = p.Repo.Put(tree, p.InRepo(page.Name()), content)
	}
	if err != nil {
		return "", err
	}
	return commit(ctx, p, tree, subject, parent)
}

// yank marks the version in the branch's changelog, so that no clone takes it for the one in production.
func (s *shipment) yank(ctx context.Context) error {
	p := s.project
	tip, err := p.Repo.Tip(s.state.Branch)
	view, viewErr := p.At(tip)
	if err = cmp.Or(err, viewErr); err != nil {
		return err
	}
	page, err := changelog.Open(view.Files)
	if err != nil {
		return err
	}
	number, _ := changelog.ParseVersion(s.state.Number)
	if page.Yank(number); !page.Edited() {
		return nil
	}
	if err := needMovable(ctx, p, s.state.Branch, tip); err != nil {
		return err
	}
	next, err := commitPage(ctx, p, tip, page, "Yank "+s.state.Tag)
	if err != nil {
		return err
	}
	return p.Repo.MoveBranch(ctx, s.state.Branch, tip, next)
}

// publish tags the release and brings its changelog to the branch.
func (s *shipment) publish(ctx context.Context) error {
	repo := s.project.Repo
	state := s.state
	tagged, _ := repo.Resolve(git.TagRefs + state.Tag)
	if tagged != "" && tagged != state.Commit {
		message := "the tag " + state.Tag + " was made meanwhile, on another commit than the one released"
		fix := "git tag -d " + state.Tag + ", then: sluice release --yes"
		return finding.New("tag_exists", message, fix)
	} else if tagged == "" {
		if err := repo.Tag(ctx, state.Tag, state.Commit, state.Tag+"\n\n"+state.Notes); err != nil {
			return err
		}
	}
	tip, err := repo.Tip(state.Branch)
	if err != nil {
		return err
	}
	held, err := repo.IsAncestor(ctx, state.Commit, tip)
	if held || err != nil {
		return err
	}
	if err := repo.NeedIdleBranch(state.Branch); err != nil {
		return err
	}
	next := state.Commit
	if tip != state.Base {
		merged, err := repo.Merge(ctx, tip, state.Commit)
		if err == nil && len(merged.Conflicts) > 0 {
			message := "the changelog was edited on " + state.Branch + " meanwhile"
			fix := "git merge " + state.Tag + ", then: sluice release --yes"
			err = finding.New("changelog_conflict", message, fix)
		}
		if err != nil {
			return err
		}
		next, err = commit(ctx, s.project, merged.Tree, "Merge "+state.Tag, tip, state.Commit)
		if err != nil {
			return err
		}
	}
	return repo.MoveBranch(ctx, state.Branch, tip, next)
}
