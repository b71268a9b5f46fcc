// Package unwanted finds what a commit must not add, secrets and stray files, and takes it out.
package unwanted

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/git"
	"sluice/internal/base/secret"
	"sluice/internal/model/proof"
)

// Scan compares trees with one base. What the base holds already is no news, and is not refused.
type Scan struct {
	Repo *git.Repo
	Base git.ID
	// Admitted is what a person has let through.
	Admitted proof.Refusals
}

// Clean returns a tree without what it must not add to the base, and says what that was. A stray file is left out
// whole; a text loses only its secrets, so that the work around them is kept.
func (s Scan) Clean(ctx context.Context, tree git.ID) (git.ID, proof.Refusals, error) {
	before, err := s.Repo.TreeOf(s.Base)
	if err != nil {
		return "", nil, err
	}
	deltas, err := s.Repo.Diff(before, tree)
	if err != nil {
		return "", nil, err
	}
	var refused proof.Refusals
	edits, environments := map[string]git.Entry{}, virtualEnvironments(deltas)
	for _, delta := range added(deltas) {
		entry, found, err := s.cleanFile(ctx, delta, environments)
		if err != nil {
			return "", nil, fmt.Errorf("look for secrets in %s: %w", delta.Path, err)
		}
		if len(found) > 0 {
			edits[delta.Path], refused = entry, append(refused, found...)
		}
	}
	tree, err = s.Repo.Edit(tree, edits)
	return tree, slices.Compact(refused), err
}

// added returns the files with content that is new, and not merely moved.
func added(deltas []git.Delta) []git.Delta {
	old := map[git.ID]bool{}
	for _, delta := range deltas {
		old[delta.Old.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(deltas), func(delta git.Delta) bool {
		return !delta.New.Exists() || delta.New.Mode == git.ModeSubmodule || old[delta.New.ID]
	})
}

// cleanFile returns what must not be in one file, and the entry to commit in its place.
func (s Scan) cleanFile(
	ctx context.Context, delta git.Delta, environments []string,
) (git.Entry, proof.Refusals, error) {
	content, err := s.Repo.Blob(delta.New.ID)
	if err != nil && !errors.Is(err, git.ErrTooLarge) {
		return git.Entry{}, nil, err
	}
	stray, isStray := s.stray(delta, content, errors.Is(err, git.ErrTooLarge), environments)
	isStray = isStray && !s.Admitted.Cover(stray)
	if isStray && stray.Path != delta.Path {
		return delta.Old, proof.Refusals{stray}, nil // one refusal stands for a whole folder
	}
	text, found, err := s.withoutSecrets(ctx, delta.Path, string(content))
	if isStray {
		found = append(found, stray)
	}
	if isStray || err != nil || len(found) == 0 || strings.ContainsRune(text, 0) {
		return delta.Old, found, err
	}
	blob, err := s.Repo.WriteBlob([]byte(text))
	return git.Entry{Mode: delta.New.Mode, ID: blob}, found, err
}

func (s Scan) withoutSecrets(ctx context.Context, file, text string) (string, proof.Refusals, error) {
	var found proof.Refusals
	cleaned := text
	for _, match := range s.Repo.Secrets.Find(text) {
		before, _, _ := strings.Cut(text, match.Text)
		line := strings.Count(before, "\n") + 1
		refusal := proof.Refusal{Path: file, Line: line, What: match.What, Real: match.Real}
		if !match.Real {
			refusal.Digest = digest(match.Text)
		}
		if s.Admitted.Cover(refusal) {
			continue
		}
		committed, err := s.Repo.Holds(ctx, s.Base, longestLine(match.Text))
		if err != nil {
			return "", nil, err
		}
		if !committed {
			found, cleaned = append(found, refusal), strings.ReplaceAll(cleaned, match.Text, secret.Mark)
		}
	}
	return cleaned, found, nil
}

// longestLine returns the line of a secret that tells it best from others. Every key has the same first line.
func longestLine(text string) string {
	lines := strings.Split(text, "\n")
	if len(lines) > 2 {
		lines = lines[1 : len(lines)-1]
	}
	return strings.TrimSpace(slices.MaxFunc(lines, func(a, b string) int { return len(a) - len(b) }))
}

func digest(content string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(content))) }

// Find returns what a commit must not add to the base.
func (s Scan) Find(ctx context.Context, head git.ID) (proof.Refusals, error) {
	tree, err := s.Repo.TreeOf(head)
	if err != nil {
		return nil, err
	}
	_, refused, err := s.Clean(ctx, tree)
	return refused, err
}

// FindInHistory is Find for every commit since the base too, as a merge or a push publishes them all.
func (s Scan) FindInHistory(ctx context.Context, head git.ID) (proof.Refusals, error) {
	refused, err := s.Find(ctx, head)
	if err != nil || len(refused) > 0 {
		return refused, err
	}
	commits, err := s.Repo.OnlyIn(ctx, head, s.Base)
	if err != nil {
		return nil, err
	}
	for _, link := range commits {
		// A merge brings what its parents have, and they are looked at themselves.
		if len(link.Parents) != 1 {
			continue
		}
		found, err := Scan{s.Repo, link.Parents[0], s.Admitted}.Find(ctx, link.Commit)
		if err != nil {
			return nil, err
		}
		for _, refusal := range found {
			refusal.In = link.Commit
			refused = append(refused, refusal)
		}
	}
	return refused, nil
}
