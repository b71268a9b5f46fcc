package prompt

import (
	"cmp"
	"fmt"
	"strings"

	"sluice/internal/finding"
	"sluice/internal/record"
	"sluice/internal/risk"
)

// MaxPatch is how much of a diff a reviewer's prompt holds.
const MaxPatch = 60_000

// FixFile is where a second look finds the fix alone.
const FixFile = ".sluice/job/fix.diff"

// Diffs are the differences that a reviewer reads.
type Diffs struct {
	// Patch is the whole, from the recorded base. Fix is what came after the seat's objections.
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
	Seat                             record.Seat
	Gained, Report, Objections       string
	Criteria                         string
	PackageFile, FixFile, ReportFile string
	BuildOnly                        bool
	Sensitive                        []risk.Sensitive
	Waivers                          []waiverData
	Remarks                          []record.Remark
}

// Reviewer returns the prompt and the files for one seat's review of a head that passed its gate.
func Reviewer(s Subject, seat record.Seat, diffs Diffs) (string, map[string]string, error) {
	b, err := s.brief()
	if err != nil {
		return "", nil, err
	}
	c, gate, files := s.Change, s.Change.WorkOf(s.Task).Gate, s.Files()
	files[PackageFile] = diffs.Patch
	data := reviewerData{
		brief: b, Seat: seat, Gained: finding.Line(finding.Some(gate.Gained, 30), 3000), BuildOnly: gate.BuildOnly, Sensitive: gate.Sensitive,
		Report: s.Task.Report, PackageFile: PackageFile, Diffs: Diffs{TestPatch: finding.Head(diffs.TestPatch, MaxPatch)},
	}
	if earlier := s.Task.Seats[seat]; earlier != nil {
		data.Objections, data.FixFile, files[FixFile] = cmp.Or(earlier.Text, "(none were given)"), FixFile, diffs.Fix
	}
	if c.Plan == nil {
		// One change's diff is usually short, and reading it here saves the reviewer a turn.
		if _, patch, _ := strings.Cut(diffs.Patch, "\n## Diff\n"); len(patch) <= MaxPatch {
			data.Patch = strings.TrimSpace(patch)
		}
	} else {
		data.ReportFile, data.Report, files[ReportFile] = ReportFile, concerns(s), reports(s)
	}
	if s.Task == c.Closing() && c.Plan != nil {
		if data.Objections == "" && seat != record.QA {
			data.Remarks = c.Remarks
		}
		if seat == record.QA || seat == record.General {
			data.Criteria = c.Plan.Criteria
		}
	}
	for _, w := range gate.Waivers {
		if w.GrantedBy == "" {
			data.Waivers = append(data.Waivers, waiverData{w.Name, w.Reason, finding.Line(finding.Some(w.Tests, 20), 2000), !c.ReviewerMayGrant(w)})
		}
	}
	text, err := render("reviewer.md", data)
	return text, files, err
}

// reviewed returns the tasks whose work a review covers.
func reviewed(s Subject) []*record.Task {
	if s.Task == s.Change.Closing() {
		return s.Change.Tasks
	}
	return []*record.Task{s.Task}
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
		if t.Concerned && (t == s.Task || t.Work.Review == nil) {
			all = append(all, t.Report)
		}
	}
	return finding.Head(strings.Join(all, "\n\n"), maxFailure)
}
