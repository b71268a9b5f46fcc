package coordinate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/format/board"
	"sluice/internal/state/project"
)

// driver falls back on git's own merge, since git takes a missing driver's silence for a conflict with no markers.
const driver = "if command -v sluice >/dev/null; then sluice board merge %O %A %B; " +
	"else git merge-file -L ours -L base -L theirs %A %O %B; fi"

// installDriver has this clone merge todo.md task by task. No tracked file changes.
func installDriver(ctx context.Context, p *project.Project) finding.List {
	if p.Repo == nil {
		return nil
	}
	const attribute = "/" + board.TodoFile + " merge=sluice-board\n"
	gitDir := document.Folder(p.Repo.CommonDir)
	_, err := p.Repo.Run(ctx, "config", "merge.sluice-board.driver", driver)
	have, readErr := gitDir.ReadFile("info/attributes")
	if !errors.Is(readErr, fs.ErrNotExist) {
		err = cmp.Or(err, readErr) // what cannot be read must not be written anew
	}
	if err == nil && !strings.Contains(string(have), attribute) {
		err = gitDir.Replace("info/attributes",
			[]byte(strings.TrimLeft(strings.TrimRight(string(have), "\n")+"\n", "\n")+attribute))
	}
	if err != nil {
		return finding.List{finding.Warn("no_merge_driver",
			"git could not be told to merge the board task by task: "+err.Error(), "run `sluice board init` again")}
	}
	return nil
}

// Merge is the merge driver. It writes the result over ours, and fails if that has conflicts.
func Merge(ctx context.Context, baseFile, oursFile, theirsFile string) finding.List {
	var docs [3]*document.Document
	for i, file := range []string{baseFile, oursFile, theirsFile} {
		raw, err := os.ReadFile(file)
		if err == nil {
			docs[i], err = document.Decode(board.TodoFile, raw)
		}
		if err != nil {
			return finding.From(err)
		}
	}
	content, found, err := merge(ctx, docs[0], docs[1], docs[2])
	if err == nil {
		err = document.Folder(filepath.Dir(oursFile)).Replace(filepath.Base(oursFile), content)
	}
	return append(found, finding.From(err)...)
}

func merge(ctx context.Context, base, ours, theirs *document.Document) (content []byte, found finding.List, err error) {
	merged, conflicts, evicted := board.Merge(board.Parse(base), board.Parse(ours), board.Parse(theirs))
	if merged != nil {
		content, err = merged.Bytes()
	} else {
		texts := git.TextMerge{
			Base: base.Plain(), Ours: ours.Plain(), Theirs: theirs.Plain(), OursLabel: "ours", TheirsLabel: "theirs",
		}
		text, conflict, mergeErr := git.MergeText(ctx, texts)
		if mergeErr != nil {
			return nil, nil, fmt.Errorf("merge the board line by line: %w", mergeErr)
		}
		content, err = ours.Rewrite(text)
		if conflict {
			conflicts = []string{"the same lines"}
		}
	}
	if len(evicted) > 0 {
		found = append(found, finding.Note("board_retention", "retention removed "+strings.Join(evicted, ", "),
			"").At(board.TodoFile, 0))
	}
	if len(conflicts) > 0 {
		found = append(found, finding.New("board_conflict", "both sides changed "+finding.Some(conflicts, 5),
			"resolve the markers; where two tasks took one id, the one that was integrated first keeps it").
			At(board.TodoFile, 0))
	}
	return content, found, err
}
