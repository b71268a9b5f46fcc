package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"sluice/internal/base/proc"
)

// TextMerge is two edits of one text. Each text ends in a newline, or is empty.
type TextMerge struct {
	Base, Ours, Theirs string
	// OursLabel and TheirsLabel stand on the conflict markers.
	OursLabel, TheirsLabel string
}

// MergeText merges line by line, and marks where the edits conflict. It needs no repository.
func MergeText(ctx context.Context, m TextMerge) (merged string, conflict bool, err error) {
	dir, err := os.MkdirTemp("", "sluice-merge-")
	if err != nil {
		return "", false, fmt.Errorf("make a folder for a text merge: %w", err)
	}
	defer os.RemoveAll(dir)
	for name, text := range map[string]string{"base": m.Base, "ours": m.Ours, "theirs": m.Theirs} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return "", false, fmt.Errorf("write the versions to merge: %w", err)
		}
	}
	out, err := proc.Cmd{Dir: dir, Env: Environ(), Argv: []string{
		"git", "-c", "merge.conflictStyle=merge", "merge-file", "-p",
		"-L", m.OursLabel, "-L", "base", "-L", m.TheirsLabel, "ours", "base", "theirs",
	}}.Output(ctx)
	// The exit code counts the conflicts, up to 127.
	code := proc.ExitCode(err)
	if code < 0 || code > 127 {
		return "", false, fmt.Errorf("git merge-file: %w", err)
	}
	return string(out), err != nil, nil
}
