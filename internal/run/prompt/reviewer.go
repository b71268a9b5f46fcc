package prompt

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/model/change"
	"sluice/internal/model/proof"
)

// MaxPatch is how much of a diff a reviewer's prompt holds.
const MaxPatch = 60_000

// Where a reviewer finds the files that go with its prompt.
const (
	packageFile = ".sluice/job/review-package.diff"
	reportFile  = ".sluice/job/report.md"
	// fixFile is for a second look, and holds the fix alone.
	fixFile = ".sluice/job/fix.diff"
)

// Diffs are the differences that a reviewer reads.
type Diffs struct {
	// Overview lists the commits and the files.
	Overview string
	// Patch is the whole, from the recorded base. Fix is what came after this reviewer's objections.
	Patch, Fix string
	// TestPatch shows the edited tests at length, beside the waivers.
	TestPatch string
}

type waiverData struct {
	Name, Reason, Covers string
	PersonOnly           bool
}

type reviewerData struct {
	brief
	Diffs
	Angle                            change.Angle
	Gained, Report, Objections       string
	Criteria                         string
	PackageFile, FixFile, ReportFile string
	Strength, OnlyChanges, Survivors string
	LeftOut, Caveats                 []string
	BuildOnly, OldTests              bool
	SpecialCases                     []proof.SpecialCase
	Sensitive                        []risk.Sensitive
	Waivers                          []waiverData
	Remarks                          []change.Remark
	// Mapped holds the scenarios that the builder mapped to tests, and Doubtful the others in doubt.
	Mapped, Doubtful []string
}

// Reviewer returns the prompt for one review of a head that passed its gate.
func Reviewer(s Subject, angle change.Angle, diffs Diffs) (Prompt, error) {
	b, err := s.brief()
	if err != nil {
		return Prompt{}, err
	}
	c, gate := s.Change, s.Task.Gate
	files := map[string]string{packageFile: diffs.Overview + "\n## Diff\n" + diffs.Patch + "\n"}
	maps.Copy(files, b.Files)
	data := reviewerData{
		brief: b, Angle: angle, Report: s.Task.Report, PackageFile: packageFile,
		Gained: finding.Line(finding.Some(gate.Gained, 30), 3000), Sensitive: gate.Sensitive,
		LeftOut: gate.LeftOut.Lines(), BuildOnly: gate.ShowsOnlyBuildFailure(), OnlyChanges: gate.OnlyChanges,
		Survivors: strings.Join(gate.Probe.ShowSurvivors(), "\n"), Caveats: gate.Probe.Caveats(),
		SpecialCases: gate.SpecialCases, Diffs: Diffs{TestPatch: finding.Head(diffs.TestPatch, MaxPatch)},
	}
	if c.Color == risk.Green {
		data.OnlyChanges = "documents"
	}
	if c.IsClosing(s.Task) && data.OnlyChanges == "" {
		data.Strength = gate.Strength()
	}
	for _, scenario := range gate.Scenarios {
		if scenario.Match == proof.ByBuilder {
			data.Mapped = append(data.Mapped, scenario.String())
		} else if scenario.IsDoubtful() {
			data.Doubtful = append(data.Doubtful, scenario.String())
		}
	}
	if earlier := s.Task.Reviews[angle]; earlier != nil {
		data.Objections = cmp.Or(earlier.Text, "(none were given)")
		data.FixFile, files[fixFile] = fixFile, diffs.Fix
	}
	if b.OfPlan {
		data.Report = concerns(s)
		data.ReportFile, files[reportFile] = reportFile, reports(s)
	} else if len(diffs.Patch) < MaxPatch {
		// One change's diff is usually short, and reading it here saves the reviewer a turn.
		data.Patch = strings.TrimSpace(diffs.Patch)
	}
	if b.OfPlan && c.IsClosing(s.Task) && data.Objections == "" && angle != change.QA {
		data.Remarks = c.Remarks
	}
	if c.IsClosing(s.Task) && (angle == change.QA || angle == change.General) {
		data.Criteria = c.Criteria
	}
	for _, w := range gate.Waivers {
		if w.GrantedBy == "" {
			data.OldTests = data.OldTests || w.Is(proof.OldTestsWaiver)
			covers := finding.Line(finding.Some(w.Tests, 20), 2000)
			data.Waivers = append(data.Waivers, waiverData{w.Name, w.Reason, covers, !c.ReviewerMayGrant(w)})
		}
	}
	return render("reviewer", data, files)
}

// reviewed returns the tasks whose work a review covers.
func reviewed(s Subject) []*change.Task {
	if s.Task == s.Change.Closing() {
		return s.Change.Tasks
	}
	return []*change.Task{s.Task}
}

func reports(s Subject) string {
	var all strings.Builder
	for _, t := range reviewed(s) {
		if t.Report != "" {
			fmt.Fprintf(&all, "# Report on %s: %s\n\n%s\n\n", t.ID, t.Title, t.Report)
		}
	}
	return all.String()
}

// concerns returns the reports of builders who had concerns that no reviewer has seen. Those are
// not left for the reviewer to find in a file.
func concerns(s Subject) string {
	var all []string
	for _, t := range reviewed(s) {
		if t.Concerned && (t == s.Task || t.Review == nil) {
			all = append(all, t.Report)
		}
	}
	return finding.Head(strings.Join(all, "\n\n"), maxFailure)
}
