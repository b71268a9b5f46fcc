package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/config"
	"sluice/internal/finding"
	"sluice/internal/git"
	"sluice/internal/job"
	"sluice/internal/proof"
	"sluice/internal/risk"
	"sluice/internal/testreport"
)

// judgeHead runs the suite on the head: nothing may fail that did not fail on the base, and in a
// whole run nothing that passed there may be gone.
func (s *suite) judgeHead(ctx context.Context, files []string) error {
	base, err := s.base(ctx)
	if err == nil {
		err = s.starved(base.Result)
	}
	if err != nil {
		return err
	}
	if s.head, err = s.runForgivingFlakes(ctx, base, onHead, s.Head, files); err != nil {
		return err
	}
	head := s.head
	s.added = head.where(func(c testreport.Case) bool { return head.passed(c) && !c.Whole && !base.passed(c) })
	switch {
	case s.Report == "" && head.Green():
		return nil
	case s.Report == "" || head.Class != "":
		s.failWhole(head.Outcome(), !base.Green() && base.Class == head.Class)
		return nil
	case len(head.Tests) == 0 && len(base.Tests) == 0 && !s.needsGained() && len(s.baseTests()) == 0 && len(s.report.Tests) == 0:
		return nil // a project without tests, and a change that needs none
	case len(head.Tests) == 0:
		s.failWhole(cmp.Or(head.Message, head.Outcome()+" and reports no tests"), len(base.Tests) == 0)
		return nil
	case head.unexplained() && (!base.unexplained() || len(base.Tests) == 0):
		s.failWhole(head.Outcome()+", though its report shows no failed test", false)
	}
	if failing := head.where(func(c testreport.Case) bool { return head.failed(c) && !base.failed(c) }); len(failing) > 0 {
		s.fail(proof.Failure{Rule: proof.Kept, Message: "failing: " + s.list(failing), Detail: s.details(failing, head)})
		return nil // what is missing besides is most likely a consequence
	}
	if len(files) == 0 {
		// A file that stands for its tests is judged in its old wording.
		gone := base.where(func(c testreport.Case) bool { return base.passed(c) && !c.Whole && !head.passed(c) })
		s.object(gone, "passed before, and now skipped or not run: ", "")
	}
	return nil
}

// failWhole fails the suite as a whole. Where the base fails too, another attempt cannot help,
// unless the base only fails for want of any test, or the command is the task's own.
func (s *suite) failWhole(how string, baseToo bool) {
	failure := proof.Failure{Rule: proof.Kept, Message: s.title() + " " + how, Detail: s.head.Text}
	if baseToo && !config.PerTask(s.Run) && (len(s.baseTests()) > 0 || s.Kind == Land) {
		failure.Stuck = true
		failure.Message += ", and does so without the change too"
		failure.Fix = fmt.Sprintf("make `%s` pass on the main branch", s.Run)
		if s.Report == "" {
			failure.Fix += ", or give it a report so that tests are judged one by one"
		}
	}
	s.fail(failure)
}

// runForgivingFlakes runs the suite, and once more if something fails that passed on the base.
func (s *suite) runForgivingFlakes(ctx context.Context, base run, on string, commit git.ID, files []string) (run, error) {
	first, err := s.run(ctx, on, commit, files, false)
	suspects := first.where(func(c testreport.Case) bool { return first.failed(c) && base.passed(c) })
	wholeSuspect := s.Report == "" && base.Green() && !first.Green() && first.Class == "" && len(s.baseTests()) > 0
	if err != nil || len(suspects) == 0 && !wholeSuspect {
		return first, err
	}
	second, err := s.run(ctx, on, commit, files, true)
	if err != nil || second.Class != "" {
		return first, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if wholeSuspect && second.Green() {
		s.report.Flaky = append(s.report.Flaky, s.title())
		return second, nil
	}
	// The first run stands but for the flakes, and for tests that their crash kept from running.
	first.Tests = slices.Clone(first.Tests)
	for i, c := range first.Tests {
		if first.failed(c) && base.passed(c) && second.passed(c) {
			first.Tests[i].Outcome, first.outcomes[c.ID()] = testreport.Passed, testreport.Passed
			s.report.Flaky = append(s.report.Flaky, s.label(c))
		}
	}
	for _, c := range second.Tests {
		if first.outcomes[c.ID()] == testreport.Absent {
			first.Tests, first.outcomes[c.ID()] = append(first.Tests, c), c.Outcome
		}
	}
	if first.unexplained() && !second.unexplained() {
		first.Exit = 0 // it failed for its flakes alone
	}
	return first, nil
}

// judgeOldWording runs the base's test files on the head's code, so that editing a test cannot
// hide what it would have caught.
func (s *suite) judgeOldWording(ctx context.Context) error {
	edited := s.changed.editedTests()
	files := s.focusOn(changedFile.inBase)
	// An added file can silence old tests too, by patching the code or the runner as it loads.
	added := len(s.report.Tests) > 0 && len(s.head.files) == 0 && len(s.baseTests()) > 0
	if len(edited) == 0 && !added && s.Kind != Loop {
		return nil
	}
	base, err := s.base(ctx)
	if err == nil && len(files) > 0 && s.Report != "" {
		base, err = s.run(ctx, onBase, s.Base, files, false)
	}
	if err != nil || s.Report == "" && !base.Green() {
		return err // a base that is red as a whole shows nothing that could be kept
	}
	commit, err := s.changed.withOldTests()
	if err != nil {
		return err
	}
	old, err := s.runForgivingFlakes(ctx, base, onOldTests, commit, files)
	if err != nil {
		return err
	}
	broken := base.where(func(c testreport.Case) bool { return base.passed(c) && !old.passed(c) })
	if gone := s.removedFiles(); s.Report == "" && old.Green() && len(gone) > 0 {
		s.objectToFiles(gone, "removed: ", job.Result{}) // no report would show that they no longer run
	}
	switch {
	case s.Report == "" && old.Green(), s.Report != "" && len(broken) == 0:
	case len(edited) == 0 && s.Kind == Merge && s.Report != "":
		s.object(broken, "passing only beside the new test files: ", s.details(broken, old))
	case len(edited) == 0:
		s.fail(proof.Failure{Rule: proof.Kept, Message: "the tests from before the change no longer pass", Detail: s.details(broken, old)})
	case s.Report == "":
		s.objectToFiles(edited, "edited or removed, and failing as written before: ", old.Result)
	default:
		// What a whole run found gone has been objected to.
		whole := s.Kind == Merge && len(s.head.files) == 0
		broken = slices.DeleteFunc(broken, func(c testreport.Case) bool { return whole && !c.Whole && !s.head.passed(c) })
		s.object(broken, "edited, and failing as written before: ", s.details(broken, old))
	}
	return nil
}

// removedFiles returns the suite's files that are gone, and not just under another name.
func (s *suite) removedFiles() []string {
	return s.changed.namesOf(func(f changedFile) bool {
		return risk.InSuite(s.Suite, f.name) && !f.inHead() &&
			!slices.ContainsFunc(s.changed.files, func(other changedFile) bool { return other.isTest && other.New.ID == f.Old.ID })
	})
}

const waiveFix = "keep what those tests check; if it must change, ask for a waiver of each, or of their file or package, with the reason"

// object fails Kept for those of the tests that no requested waiver covers.
func (s *suite) object(cases []testreport.Case, message, detail string) {
	cases = slices.DeleteFunc(slices.Clone(cases), s.waive)
	if len(cases) == 0 {
		return
	}
	for _, asked := range s.Asked {
		detail += fmt.Sprintf("\nThe waiver asked for %q does not cover these.", asked.Name)
	}
	s.fail(proof.Failure{Rule: proof.Kept, Message: message + s.list(cases), Detail: strings.TrimSpace(detail), Fix: waiveFix, Waive: s.labels(cases)})
}

// objectToFiles is object without a report. Which tests broke is unknown, so any waiver of a test counts.
func (s *suite) objectToFiles(edited []string, message string, old job.Result) {
	if s.useWaivers(func(w proof.Waiver) bool { return !w.Is(proof.GainedWaiver) }, edited...) {
		return
	}
	s.fail(proof.Failure{
		Rule: proof.Kept, Message: message + finding.Some(edited, 10),
		Detail: old.Text, Fix: waiveFix, Waive: edited,
	})
}

func (s *suite) labels(cases []testreport.Case) []string {
	labels := make([]string, len(cases))
	for i, c := range cases {
		labels[i] = s.label(c)
	}
	return labels
}

func (s *suite) list(cases []testreport.Case) string { return finding.Some(s.labels(cases), 25) }

// details returns what the failed tests among cases said, or else the end of the run's output.
func (s *suite) details(cases []testreport.Case, r run) string {
	const mostDetails = 4
	var parts []string
	for _, c := range r.where(r.failed) {
		concerns := c.Whole || slices.ContainsFunc(cases, func(other testreport.Case) bool { return other.ID() == c.ID() })
		if concerns && c.Detail != "" && len(parts) < mostDetails {
			parts = append(parts, s.label(c)+":\n"+finding.Head(c.Detail, 1500))
		}
	}
	if len(parts) == 0 || slices.ContainsFunc(cases, func(c testreport.Case) bool { return c.Whole }) {
		parts = append(parts, finding.Tail(r.Text, 3000)) // some runners say only there why a file did not load
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}
