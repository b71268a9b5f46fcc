package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/base/testreport"
	"sluice/internal/model/proof"
	"sluice/internal/run/job"
	"sluice/internal/state/record"
)

// environmentIsLikely is said of tests that pass no longer, although their files are the same.
const environmentIsLikely = "Nothing in the repository explains that. " +
	"Most likely a server is down, a variable is unset or a tool has changed."

// dropOuts are tests that were seen to pass, and that the base no longer passes.
type dropOuts struct {
	tests Tests
	// since is the commit on which they passed, and changed what differs between it and the base.
	since   git.ID
	changed []string
}

// remembers reports whether the suite's passing tests are kept. One exit code fails a gate in any case.
func (s *Suite) remembers() bool { return s.settings.Report != "" && !config.PerTask(s.settings.Run) }

// droppedOut compares a run of the base with the last one that was remembered. If nothing has dropped out, the base
// is remembered in its turn.
func (s *Suite) droppedOut(ctx context.Context, base Run) (dropOuts, error) {
	if !s.remembers() || base.Result.Class != "" {
		return dropOuts{}, nil
	}
	e := s.evidence
	earlier, known := s.lastPassed(ctx)
	if !known {
		return dropOuts{}, s.remember(e.realBase, base)
	}
	before := newRun(job.Result{}, s.reported(job.Result{Tests: earlier.Tests}))
	dropped := dropOuts{since: earlier.Commit, tests: before.Tests.Where(func(test Test) bool {
		renamed := base.Lacks(test) && base.underOtherName(test).Outcome == testreport.Passed
		leftOutByCommand := base.Lacks(test) && earlier.Command != s.settings.Run
		return base.PassesFewerThan(before, test) && !renamed && !leftOutByCommand
	})}
	if len(dropped.tests) > 0 {
		if err := s.allowForCommits(&dropped, base); err != nil {
			return dropOuts{}, err
		}
	}
	isNews := earlier.Commit != e.realBase || len(base.Tests.Where(base.Passed)) > len(earlier.Tests)
	if len(dropped.tests) == 0 && isNews {
		return dropOuts{}, s.remember(e.realBase, base)
	}
	return dropped, nil
}

// lastPassed returns what the suite passed on the last commit of the base's history that is known. If history was
// rewritten, it goes by the last commit of any.
func (s *Suite) lastPassed(ctx context.Context) (record.PassedTests, bool) {
	p, base := s.evidence.Project, s.evidence.realBase
	if passed, known := p.Store.Passed(s.settings.Key(), base); known {
		return passed, true
	}
	commits := p.Store.PassedCommits(s.settings.Key())
	commits = slices.DeleteFunc(commits, func(commit git.ID) bool {
		found, _ := p.Repo.Resolve(string(commit)) // git may have pruned it
		return found == ""
	})
	if len(commits) == 0 {
		return record.PassedTests{}, false
	}
	at := slices.IndexFunc(commits, func(commit git.ID) bool {
		isAncestor, _ := p.Repo.IsAncestor(ctx, commit, base) // one that cannot be compared is not
		return isAncestor
	})
	return p.Store.Passed(s.settings.Key(), commits[max(at, 0)])
}

// allowForCommits takes out the tests that a commit since then has removed, renamed or accepted as failing.
func (s *Suite) allowForCommits(dropped *dropOuts, base Run) error {
	e := s.evidence
	since, err := readDiff(e.Project, Request{Base: dropped.since, Head: e.realBase, Settings: e.Settings})
	if err != nil {
		return err
	}
	dropped.changed = since.NamesOf(func(f *File) bool {
		return !risk.IsDocument(f.Name) && !strings.HasPrefix(f.Name, ".sluice/")
	})
	acceptedThen, err := e.acceptedFailures(dropped.since)
	if err != nil {
		return err
	}
	accepted, err := e.acceptedFailures(e.realBase)
	if err != nil {
		return err
	}
	dropped.tests = dropped.tests.Where(func(test Test) bool {
		switch base.find(test).Outcome {
		case testreport.Failed:
			return !accepted[test.Label] || acceptedThen[test.Label]
		case testreport.Skipped:
			return true
		default:
			// Beside a file that does not load, an edit explains nothing.
			return hasWholeFailure(base) || !s.wasRemoved(test, since, base)
		}
	})
	return nil
}

// wasRemoved reports whether some changed files explain why the base lacks a test.
func (s *Suite) wasRemoved(test Test, changed Diff, base Run) bool {
	// Its file is gone, or spells its name less often.
	if slices.ContainsFunc(changed, func(f *File) bool {
		isItsFile := f.InBase() && f.ChangesTests() && seemsToHold(f.Name, f.Before(), test)
		return isItsFile && (!f.InHead() || timesSpelt(f.After(), test) < timesSpelt(f.Before(), test))
	}) {
		return true
	}
	// It runs in another group, such as a suite that was renamed.
	if slices.ContainsFunc(base.Tests, func(other Test) bool {
		return other.Name == test.Name && test.ownRun[other.Label] == nil
	}) {
		return true
	}
	// Its name is made as it runs, from data that may lie in any file, and those around it still run.
	hasNeighbours := slices.ContainsFunc(base.Tests, func(other Test) bool {
		return other.Group == test.Group && other.File == test.File
	})
	dataChanged := slices.ContainsFunc(changed, func(f *File) bool {
		return f.InBase() && !risk.IsDocument(f.Name) && !strings.HasPrefix(f.Name, ".sluice/")
	})
	return hasNeighbours && dataChanged && !s.isSpeltOut(test)
}

// acceptedFailures returns the tests that the debt file of a commit lists as failing.
func (e *Evidence) acceptedFailures(commit git.ID) (map[string]bool, error) {
	files, err := e.Files(commit)
	if err != nil {
		return nil, err
	}
	debts, err := proof.ReadDebt(files)
	accepted := map[string]bool{}
	for _, label := range debts.FailingTests {
		accepted[label] = true
	}
	return accepted, err
}

// remember keeps what a run of a commit passed.
func (s *Suite) remember(commit git.ID, run Run) error {
	passed := record.PassedTests{Commit: commit, Command: s.settings.Run}
	for _, test := range run.Tests {
		if count := test.Counts().Passed; count > 0 && !test.Whole {
			kept := testreport.Case{Group: test.Group, Name: test.Name, File: test.File, Outcome: testreport.Passed}
			if count > 1 {
				kept.Namesakes.Passed = count
			}
			passed.Tests = append(passed.Tests, kept)
		}
	}
	return s.evidence.Project.Store.KeepPassed(s.settings.Key(), passed)
}

// likelyCause says why the tests no longer pass, as far as the history shows.
func (d dropOuts) likelyCause() string {
	if len(d.changed) == 0 {
		return fmt.Sprintf("They passed on %s. %s", d.since.Short(), environmentIsLikely)
	}
	return fmt.Sprintf("They passed on %s. The cause is a server, a variable or a tool that they need, "+
		"or what has changed since: %s", d.since.Short(), finding.Some(d.changed, 8))
}
