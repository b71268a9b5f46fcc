package gate

import (
	"context"
	"slices"
	"strings"

	"sluice/internal/config"
	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/proof"
	"sluice/internal/risk"
	"sluice/internal/spec"
	"sluice/internal/testreport"
)

// hiddenTests runs the suites with the hidden tests that are due. They must run, and pass; for a
// change that delivers no requirement, those that failed before may go on failing. The builder
// learns only that some failed.
func (t *trial) hiddenTests(ctx context.Context, base, head git.ID) error {
	if t.Kind == Loop || len(t.report.Failures) > 0 {
		return nil
	}
	due, dormant, err := t.hiddenFiles(base)
	if err != nil || len(due) == 0 {
		return err
	}
	if base, head, err = t.project.WithoutHidden(base, head, dormant); err != nil {
		return err
	}
	advice := t.report.Advice
	defer func() { t.report.Advice = advice }() // it could quote a hidden test
	for _, s := range t.suites {
		if files := slices.DeleteFunc(slices.Clone(due), func(file string) bool { return !risk.InSuite(s.Suite, file) }); len(files) > 0 || len(t.suites) == 1 {
			if err := s.judgeHidden(ctx, base, head, files); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *suite) judgeHidden(ctx context.Context, base, head git.ID, files []string) error {
	before, err := s.run(ctx, onBase, base, nil, false)
	if err != nil {
		return err
	}
	after, err := s.runForgivingFlakes(ctx, before, onHidden, head, nil)
	if err != nil {
		return err
	}
	owed := len(s.Requirements) > 0
	hidden := func(c testreport.Case) bool { return s.head.outcomes[c.ID()] == testreport.Absent }
	failing := after.where(func(c testreport.Case) bool {
		return after.failed(c) && !s.head.failed(c) && (owed || !before.failed(c))
	})
	failing = append(failing, before.where(func(c testreport.Case) bool {
		return hidden(c) && before.passed(c) && !c.Whole && !after.passed(c) && !after.failed(c) && !s.waive(c)
	})...)
	switch {
	case len(failing) > 0 || after.unexplained() && !s.head.unexplained() && (owed || !before.unexplained()):
		s.fail(proof.Failure{
			Rule: proof.Owed, Message: "tests that you cannot see fail", Private: strings.TrimSpace(s.list(failing) + "\n" + s.details(failing, after)),
			Fix: "they check the same behaviour with other data: make the code right in general",
		})
	case s.Report != "" && !slices.ContainsFunc(after.Tests, hidden):
		s.fail(proof.Failure{
			Rule: proof.Owed, Message: s.title() + " runs none of the hidden tests", Private: finding.Some(files, 10), Stuck: true,
			Fix: "make it reach the paths under protect.hidden",
		})
	}
	return nil
}

// hiddenFiles parts the hidden files into those that are due, and as patterns, those that lie
// dormant: they name requirements, in their path or their text, and all of those are still to come.
// Such a file may not even compile yet.
func (t *trial) hiddenFiles(base git.ID) (due, dormant []string, err error) {
	view, err := t.project.At(base)
	if err != nil {
		return nil, nil, err
	}
	standings, _ := view.Standings() // a damaged proof leaves its requirement pending
	for _, file := range view.TestFiles(config.Suite{Paths: t.Settings.Protect.Hidden}) {
		content, _ := view.Files.ReadFile(file) // what cannot be read names nothing
		words := spell(file + " " + string(content))
		namesLater, namesDue := false, false
		for _, r := range standings {
			ids, titles := namesOf(r.Requirement)
			if slices.ContainsFunc(slices.Concat(ids, titles), func(name string) bool { return distinctive(name) && strings.Contains(words, name) }) {
				now := r.Category == spec.Done || slices.ContainsFunc(t.Requirements, func(own *spec.Requirement) bool { return own.ID == r.ID })
				namesLater, namesDue = namesLater || !now, namesDue || now
			}
		}
		if namesLater && !namesDue {
			dormant = append(dormant, file)
		} else {
			due = append(due, file)
		}
	}
	return due, dormant, nil
}
