package stack

import (
	"io/fs"
	"path"
	"slices"

	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

// Unexecuted returns those of files that hold tests, by their name and content, of which none
// appears in cases. A skipped test appears, and so do the tests of a file that did not build.
// In doubt it leaves a file out.
//
// files are the tracked files, as for [Detect]. cases must come from the reports of every suite.
func Unexecuted(project fs.FS, files []string, cases []testreport.Case) []string {
	return unexecuted(kit.NewProject(project, files), cases)
}

func unexecuted(p *kit.Project, cases []testreport.Case) []string {
	ran := kit.NewExecuted(p, cases)
	var missed []string
	for _, file := range p.Own {
		misses := func(s *kit.Stack) bool {
			return s.Missed != nil && slices.Contains(s.Sources, path.Ext(file)) && s.Missed(p, file, ran)
		}
		if slices.ContainsFunc(all, misses) {
			missed = append(missed, file)
		}
	}
	return missed
}
