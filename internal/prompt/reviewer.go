package prompt

import (
	"sluice/internal/finding"
	"sluice/internal/risk"
)

// MaxPatch is how much of a diff a reviewer's prompt holds.
const MaxPatch = 60_000

// Diffs are the differences that a reviewer reads.
type Diffs struct {
	Patch string
	// PatchFile names the file with the whole of a patch longer than MaxPatch.
	PatchFile string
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
	Gained, Report, Earlier string
	BuildOnly               bool
	Sensitive               []risk.Sensitive
	Waivers                 []waiverData
}

// Reviewer returns the prompt for a review of the task's head, which has passed its gate.
func Reviewer(s Subject, diffs Diffs) (string, error) {
	b, err := s.brief()
	if err != nil {
		return "", err
	}
	gate := s.Change.WorkOf(s.Task).Gate
	diffs.Patch, diffs.TestPatch = finding.Head(diffs.Patch, MaxPatch), finding.Head(diffs.TestPatch, MaxPatch)
	data := reviewerData{
		brief: b, Diffs: diffs, Gained: finding.Line(finding.Some(gate.Gained, 30), 3000), BuildOnly: gate.BuildOnly, Sensitive: gate.Sensitive,
		Report: s.Task.Report, Earlier: finding.Head(s.Task.Failure, 4000),
	}
	for _, w := range gate.Waivers {
		if w.GrantedBy == "" {
			data.Waivers = append(data.Waivers, waiverData{w.Name, w.Reason, finding.Line(finding.Some(w.Tests, 20), 2000), !s.Change.ReviewerMayGrant(w)})
		}
	}
	return render("reviewer.md", data)
}
