package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/format/board"
)

// BoardFolder returns the checkout's root, where the board is.
func (p *Project) BoardFolder() document.Folder {
	if p.Repo == nil {
		return document.Folder(p.Root)
	}
	return document.Folder(p.Repo.Top)
}

// survey is one look at the repository's other checkouts and branches.
type survey struct {
	repo  *git.Repo
	head  git.ID
	own   *board.Board
	notes func() board.Notes
	// had holds every version of the board's files in this checkout's history. Those are no divergence.
	had     func() (map[git.ID]bool, error)
	matters func(board.Claim) bool

	mu     sync.Mutex
	boards map[git.ID]*board.Board
	forks  map[[2]git.ID]git.ID
}

// Places returns what the other checkouts and the local branches hold that this board does not: the
// claims that matter, and the uncommitted files in a scope.
func (p *Project) Places(
	ctx context.Context, own *board.Board, scope []string, matters func(board.Claim) bool,
) ([]board.Place, error) {
	if p.Repo == nil {
		return nil, nil
	}
	head, err := p.Repo.Resolve("HEAD")
	if err != nil {
		return nil, err
	}
	s := &survey{
		repo: p.Repo, head: head, own: own, matters: matters,
		boards: map[git.ID]*board.Board{}, forks: map[[2]git.ID]git.ID{},
	}
	s.notes = sync.OnceValue(func() board.Notes {
		notes, _ := board.ReadNotes(p.BoardFolder()) // lint reports what is unreadable
		return notes
	})
	s.had = sync.OnceValues(func() (map[git.ID]bool, error) {
		if head == "" {
			return nil, nil
		}
		return p.Repo.Versions(ctx, head, board.Dir)
	})
	checkouts, err := p.Repo.Checkouts(ctx)
	if err != nil {
		return nil, fmt.Errorf("look for claims in other worktrees: %w", err)
	}
	// The walks through the branches take longest, so they start first and side by side.
	touching := sync.OnceValues(func() (map[git.ID]bool, error) { return p.Repo.Touching(ctx, head, board.Dir) })
	var looks errgroup.Group
	looks.SetLimit(runtime.GOMAXPROCS(0) + 1)
	looks.Go(func() error { _, err := touching(); return err })
	var onBranches []board.Place
	var branches []git.Branch
	looks.Go(func() (err error) {
		branches, err = p.Repo.BranchesAhead(ctx, head)
		if err == nil {
			changed, _ := touching() // its own look fails
			onBranches, err = s.branches(ctx, branches, changed, checkouts)
		}
		return err
	})
	others := slices.DeleteFunc(slices.Clone(checkouts), func(c git.Checkout) bool { return c.Dir == p.Repo.Top })
	places := make([]board.Place, len(others))
	for i, checkout := range others {
		looks.Go(func() (err error) {
			places[i], err = s.checkout(ctx, checkout, scope)
			return err
		})
	}
	err = looks.Wait()
	for i, checkout := range others {
		places[i].Live = slices.ContainsFunc(branches, func(b git.Branch) bool {
			return b.Name == checkout.Branch && recent(b)
		})
	}
	return append(places, onBranches...), err
}

// recent only decides how a conflict is named.
func recent(b git.Branch) bool { return time.Since(b.Committed) < 14*24*time.Hour }

// branches looks at those that have changed the board themselves, and are checked out nowhere.
func (s *survey) branches(
	ctx context.Context, branches []git.Branch, touching map[git.ID]bool, checkouts []git.Checkout,
) (places []board.Place, err error) {
	for _, branch := range branches {
		onBranch := func(c git.Checkout) bool { return c.Branch == branch.Name }
		if err != nil || !touching[branch.Tip] || slices.ContainsFunc(checkouts, onBranch) {
			continue
		}
		place := board.Place{
			Name: "on the branch " + branch.Name, Live: recent(branch),
			Ending: "if that work is dead, take its task over with `sluice board claim --reclaim`, " +
				"or delete the branch",
		}
		var files git.Files
		files, err = s.repo.Files(branch.Tip, "")
		if err == nil {
			err = s.compare(ctx, &place, files, branch.Tip, nil)
		}
		places = append(places, place)
	}
	return places, err
}

func (s *survey) checkout(ctx context.Context, checkout git.Checkout, scope []string) (board.Place, error) {
	place := board.Place{Name: "in the worktree " + checkout.Dir}
	dirty, err := s.repo.Uncommitted(ctx, checkout.Dir, foldersOf(append([]string{board.Dir + "/"}, scope...))...)
	if err != nil {
		return place, fmt.Errorf("look for uncommitted work in %s: %w", checkout.Dir, err)
	}
	onBoard := func(file string) bool { return strings.HasPrefix(file, board.Dir+"/") }
	place.Dirty = slices.DeleteFunc(slices.Clone(dirty), onBoard)
	return place, s.compare(ctx, &place, document.Folder(checkout.Dir), checkout.Head, dirty)
}

// foldersOf returns the top folders that globs lie in, or none if they may lie anywhere.
func foldersOf(globs []string) []string {
	var folders []string
	for _, glob := range globs {
		top, _, _ := strings.Cut(glob, "/")
		if strings.ContainsAny(top, "*?[{") {
			return nil
		}
		folders = append(folders, top)
	}
	return folders
}

// compare notes what is new in a place's files, which are those of its commit but for the dirty ones.
func (s *survey) compare(
	ctx context.Context, place *board.Place, files document.Source, commit git.ID, dirty []string,
) error {
	var failure error
	isNew := func(name string) bool {
		theirs, err := s.entry(commit, name)
		ours, oursErr := s.entry(s.head, name)
		// A board that git does not track may hold anything.
		failure = cmp.Or(failure, err, oursErr)
		if slices.Contains(dirty, name) || theirs == "" {
			return files.Exists(name)
		}
		if theirs == ours {
			return false
		}
		had, err := s.had()
		failure = cmp.Or(failure, err)
		return !had[theirs]
	}
	if isNew(board.SpecsFile) || isNew(board.DecisionsFile) {
		notes, _ := board.ReadNotes(files) // what cannot be read says nothing
		place.Durable = s.notes().Unknown(notes)
	}
	theirs, err := board.Read(files)
	place.BoardDiffers = !theirs.Equal(s.own) && isNew(board.TodoFile)
	for _, claim := range theirs.Claims() {
		claim.Where = place.Name
		if !s.matters(claim) || slices.ContainsFunc(s.own.Claims(), claim.Same) {
			continue
		}
		lapsed, err := s.hasLapsed(ctx, claim, commit)
		failure = cmp.Or(failure, err)
		if !lapsed {
			place.Claims = append(place.Claims, claim)
		}
	}
	if fault, unreadable := errors.AsType[finding.Finding](err); unreadable {
		return finding.New(fault.Code, board.TodoFile+" "+place.Name+" may hold claims: "+fault.Message, fault.Fix)
	}
	return failure
}

// hasLapsed reports whether this checkout or the main branch has ended a committed claim since it parted
// from the claim's commit.
func (s *survey) hasLapsed(ctx context.Context, claim board.Claim, commit git.ID) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	committed := s.boardAt(commit)
	t := committed.Task(claim.Task)
	if t == nil || !slices.ContainsFunc(committed.Claims(), claim.Same) {
		return false, nil
	}
	for _, ref := range []string{"HEAD", git.Heads + cmp.Or(t.TargetRef(), "main"), git.Heads + "master"} {
		later, _ := s.repo.Resolve(ref) // a target may be any text
		if later == "" {
			continue
		}
		fork, known := s.forks[[2]git.ID{commit, later}]
		if !known {
			var err error
			fork, err = s.repo.MergeBase(ctx, commit, later)
			if err != nil {
				return false, err
			}
			s.forks[[2]git.ID{commit, later}] = fork
		}
		now := s.own
		if ref != "HEAD" {
			now = s.boardAt(later)
		}
		if fork != "" && t.EndedBy(s.boardAt(fork), now) {
			return true, nil
		}
	}
	return false, nil
}

func (s *survey) boardAt(commit git.ID) *board.Board {
	if s.boards[commit] == nil {
		s.boards[commit] = &board.Board{}
		if files, err := s.repo.Files(commit, ""); err == nil {
			s.boards[commit], _ = board.Read(files) // one that cannot be read holds no claim
		}
	}
	return s.boards[commit]
}

// entry returns the id of what a commit has at a path, or "". A branch that is not born has nothing.
func (s *survey) entry(commit git.ID, name string) (git.ID, error) {
	if strings.Trim(string(commit), "0") == "" {
		return "", nil
	}
	files, err := s.repo.Files(commit, "")
	if err != nil {
		return "", err
	}
	entry, err := files.Entry(path.Clean(name))
	return entry.ID, err
}
