package specops

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
	"sluice/internal/state/project"
)

// Report is what a command did, or would do.
type Report struct {
	DryRun  bool         `json:"dryRun"`
	Written bool         `json:"written"`
	Packs   []PackReport `json:"packs"`
	// Stale has the requirements that were done and now ask for something else.
	Stale    []string     `json:"stale"`
	Findings finding.List `json:"-"`
}

// PackReport is the step from one version of a pack to another. A version is "" where there is none.
type PackReport struct {
	Name         string       `json:"name"`
	From         string       `json:"from"`
	To           string       `json:"to"`
	Commit       string       `json:"commit"`
	Requirements Requirements `json:"requirements"`
	Files        []File       `json:"files"`
}

// Requirements is what the pack's authors changed.
type Requirements struct {
	Added   []Requirement `json:"added"`
	Changed []Requirement `json:"changed"`
	Removed []Requirement `json:"removed"`
}

// Requirement names one.
type Requirement struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

// File is one of a pack's files.
type File struct {
	Path string `json:"path"`
	// Upstream is what the pack's authors did to it: Added, Updated, Removed or Unchanged.
	Upstream Outcome `json:"upstream"`
	Outcome  Outcome `json:"outcome"`
	// Patch shows the authors' change. Only Diff fills it in.
	Patch string `json:"patch,omitempty"`
}

// Outcome is what becomes of a file.
type Outcome string

// Outcomes.
const (
	Added       Outcome = "added"
	Unchanged   Outcome = "unchanged"
	Updated     Outcome = "updated"
	Removed     Outcome = "removed"
	Kept        Outcome = "kept" // it differs from the pack's, and stays as it is
	Merged      Outcome = "merged"
	Overwritten Outcome = "overwritten"
	Conflict    Outcome = "conflict"
)

func compare(old, next *spec.Spec) Requirements {
	changes := Requirements{[]Requirement{}, []Requirement{}, []Requirement{}}
	for _, r := range next.Requirements {
		if before := old.Get(r.ID); before == nil {
			changes.Added = append(changes.Added, Requirement{r.ID, r.Title})
		} else if before.Hash() != r.Hash() {
			changes.Changed = append(changes.Changed, Requirement{r.ID, r.Title})
		}
	}
	for _, r := range old.Requirements {
		if next.Get(r.ID) == nil {
			changes.Removed = append(changes.Removed, Requirement{r.ID, r.Title})
		}
	}
	return changes
}

func (r Report) filesThatAre(outcome Outcome) []string {
	var names []string
	for _, p := range r.Packs {
		for _, file := range p.Files {
			if file.Outcome == outcome && !slices.Contains(names, file.Path) {
				names = append(names, file.Path)
			}
		}
	}
	return names
}

// noteStale finds what was done and changes its meaning. Where only a row says that it was done,
// a note of the old wording is all that lets it show as stale.
func (s *session) noteStale() error {
	before := s.project.OnDisk()
	after := project.NewView(s.files).Spec()
	standings, _ := before.Standings() // a broken proof is for validate to report
	for _, old := range standings {
		next := after.Get(old.ID)
		if old.Category != spec.Done || next == nil || next.Deprecated() || next.Hash() == old.Hash() {
			continue
		}
		s.report.Stale = append(s.report.Stale, old.ID)
		if old.ByHand && !s.files.Exists(proof.ByHandPath(old.ID)) {
			name, content, err := proof.ByHand{Requirement: old.ID, Hash: old.Hash()}.File()
			if err != nil {
				return err
			}
			s.files.Files[name] = content
		}
	}
	return nil
}

func (s *session) noteConflicts() bool {
	names := s.report.filesThatAre(Conflict)
	for _, name := range names {
		message := "you and the pack changed the same lines"
		fix := "keep what you want between the markers, remove them, and commit"
		if s.AbortOnConflict || s.DryRun {
			message += "; nothing is written"
			fix = "run `sluice specops sync` without --abort-on-conflict or --dry-run to get conflict markers"
		}
		doc, _ := s.read(name) // it was just merged
		s.tell(finding.New("sync_conflict", message, fix).At(name, conflictLine(doc)))
	}
	return len(names) > 0
}

// protectUncommitted refuses to overwrite what git could not bring back.
func (s *session) protectUncommitted(ctx context.Context) error {
	var found finding.List
	for _, name := range s.report.filesThatAre(Overwritten) {
		name := cmp.Or(s.movedFrom[name], name)
		committed := false
		if repo, file := s.project.Repo, s.project.InRepo(name); repo != nil {
			unsaved, err := repo.Unsaved(ctx, repo.Top, file)
			if err != nil {
				return fmt.Errorf("look for uncommitted edits in %s: %w", name, err)
			}
			committed = len(unsaved) == 0
		}
		if !committed {
			found = append(found, finding.New("uncommitted_edit",
				"--force would overwrite an edit that is not committed",
				fmt.Sprintf("commit %s first, or leave out --force", name)).At(name, 0))
		}
	}
	return found.Err()
}
