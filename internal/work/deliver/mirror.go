package deliver

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"sluice/internal/base/finding"
	"sluice/internal/run/prompt"
)

const mirrorDir = ".specops/harness-prompts"

// mirror copies a builder's prompt into the user's checkout, if the settings ask for that.
func (s *scheduler) mirror(subject prompt.Subject, text string) {
	if !subject.Settings.MirrorPrompts {
		return
	}
	id := subject.Change.ID
	t := subject.Task
	if !subject.Change.IsClosing(t) {
		id += "." + t.ID
	}
	stamp := strings.ReplaceAll(time.Now().UTC().Format("2006-01-02T15-04-05.000Z"), ".", "-")
	name := fmt.Sprintf("%s-%s-attempt-%d.md", id, stamp, t.Attempts+1)
	if err := writeMirror(s.project.Root, name, text); err != nil {
		message := "the prompt of " + id + " was not mirrored: " + err.Error()
		warning := finding.Warn("mirror_failed", message, "make this a folder that you can write to")
		s.observer.Notice(warning.At(mirrorDir, 0))
	}
}

func writeMirror(project, name, text string) error {
	root, err := os.OpenRoot(project) // follows no link out of the project
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(mirrorDir, 0o755); err != nil {
		return err
	}
	// The folder hides itself from git, so that the checkout stays clean.
	ignore := path.Join(mirrorDir, ".gitignore")
	if _, err := root.Lstat(ignore); errors.Is(err, fs.ErrNotExist) {
		if err := root.WriteFile(ignore, []byte("# To commit the prompts, empty this file.\n*\n"), 0o644); err != nil {
			return err
		}
	}
	return root.WriteFile(path.Join(mirrorDir, name), []byte(text), 0o644)
}
