package job

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// madeUp reports whether a refusal is the project's own text, as in a test of how it handles one. The system's
// refusals stand in no source file, so one that holds both the words and the name is taken for their author.
func (j *placedJob) madeUp(refusal, path string) bool {
	files, err := j.repo.Run(context.Background(), "grep", "-I", "--files-with-matches", "--fixed-strings",
		"--all-match", "-e", refusal, "-e", filepath.Base(path), string(j.job.Commit))
	if err != nil {
		return false // it also fails if nothing matches
	}
	for file := range strings.Lines(files) {
		// Documents quote the errors that people meet.
		if !slices.Contains([]string{".md", ".rst", ".txt", ".adoc"}, filepath.Ext(strings.TrimSpace(file))) {
			return true
		}
	}
	return false
}
