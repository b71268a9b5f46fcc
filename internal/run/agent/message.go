package agent

import (
	"cmp"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/model/proof"
)

// Status is how a builder says that its call ended.
type Status string

// Statuses.
const (
	Done             Status = "DONE"
	DoneWithConcerns Status = "DONE_WITH_CONCERNS"
	NeedsContext     Status = "NEEDS_CONTEXT"
	Blocked          Status = "BLOCKED"
	// GaveUp is the GSD handoff's "failed": the attempt did not work, and another might.
	GaveUp Status = "FAILED"
)

// Handoff is what a builder's last message holds.
type Handoff struct {
	Status  Status // empty if it gave none
	Message string // without the status line
	Waivers []proof.Waiver
	// Covers holds each "scenario — test" that it maps.
	Covers []string
	// Decisions holds the title and the reason of each decision that later work must follow.
	Decisions [][2]string
	// Next, NotDone and Decided are its sections "For the next plan", "Did NOT do" and "Decided".
	Next, NotDone, Decided string
}

// field returns the value of a line such as "KEY: value", with or without Markdown around it.
// A quoted line is someone else's words and does not count.
func field(line, key string) (string, bool) {
	line = strings.TrimLeft(line, " \t#*_`-")
	name, value, ok := strings.Cut(line, ":")
	return strings.Trim(value, " \t\r\n*"), ok && strings.EqualFold(strings.TrimRight(name, "*_ "), key)
}

func statusOf(value string) Status {
	joiner := strings.NewReplacer("DONE WITH ", "DONE_WITH_", "NEEDS ", "NEEDS_")
	word, _, _ := strings.Cut(joiner.Replace(strings.ToUpper(value)), " ")
	switch status := Status(strings.Trim(word, "`*_.,:")); status {
	case Done, DoneWithConcerns, NeedsContext, Blocked:
		return status
	case "COMPLETE":
		return Done
	}
	return ""
}

// ReadHandoff reads a builder's last message. The last status in it counts.
func ReadHandoff(text string) Handoff {
	var h Handoff
	var message strings.Builder
	for line := range strings.Lines(text) {
		if value, ok := field(line, "STATUS"); ok {
			status := statusOf(value)
			if strings.HasPrefix(line, "#") && strings.EqualFold(value, "failed") {
				status = GaveUp
			}
			h.Status = cmp.Or(status, h.Status)
			if status != "" && !strings.Contains(value, " ") {
				continue
			}
		}
		if waiver, asks := waiverIn(line); asks {
			h.Waivers = append(h.Waivers, waiver)
		}
		if value, ok := field(strings.TrimLeft(line, " +0123456789.)"), "COVERS"); ok && value != "" {
			h.Covers = append(h.Covers, finding.Line(value, 1000))
		}
		if value, ok := field(line, "DECISION"); ok {
			if title, why := cutReason(value); title != "" {
				h.Decisions = append(h.Decisions, [2]string{title, why})
			}
		}
		message.WriteString(line)
	}
	h.Message = strings.TrimSpace(message.String())
	h.Next, h.NotDone = section(h.Message, "for the next plan", "for the next task"), section(h.Message, "did not do")
	h.Decided = section(h.Message, "decided", "decisions")
	return h
}

// waiverIn reads a line that asks for a waiver: of one name, or of the old tests that Sluice finds itself.
func waiverIn(line string) (proof.Waiver, bool) {
	var name, reason string
	if value, ok := field(line, "WAIVE"); ok {
		name, reason = cutReason(value)
	}
	if value, ok := field(line, "OLD TESTS"); ok && value != "" {
		name, reason = proof.OldTestsWaiver, strings.Trim(value, " `")
	}
	return proof.Waiver{Name: name, Reason: finding.Line(cmp.Or(reason, "no reason given"), 400)}, name != ""
}

// cutReason splits "name — reason". A hyphen parts them only where there is no dash, since test
// names hold hyphens.
func cutReason(value string) (name, reason string) {
	name = value
	for _, separator := range []string{"—", " – ", " -- ", " - "} {
		if before, after, found := strings.Cut(value, separator); found {
			name, reason = before, after
			break
		}
	}
	return unquote(name), strings.Trim(reason, " `")
}

func unquote(name string) string {
	name = strings.Trim(name, " `")
	for _, pair := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}} {
		if len(name) > 1 && strings.HasPrefix(name, pair[0]) && strings.HasSuffix(name, pair[1]) {
			return strings.TrimSuffix(strings.TrimPrefix(name, pair[0]), pair[1])
		}
	}
	return name
}

// Verdict is what a reviewer's message holds.
type Verdict struct {
	Given, OK bool
	Message   string // without the verdict line
	Waived    []string
	// Blocking holds the Critical and Important findings.
	Blocking, Minor, Unverified []string
}

// ReadVerdict reads a reviewer's message. Only its last line can be the verdict.
func ReadVerdict(text string) Verdict {
	text = strings.TrimSpace(text)
	last := strings.LastIndexByte(text, '\n') + 1
	v := Verdict{Message: text}
	switch strings.Trim(text[last:], " \t*`") {
	case "VERDICT: OK":
		v.Given, v.OK = true, true
	case "VERDICT: KO":
		v.Given = true
	default:
		return v
	}
	v.Message = strings.TrimSpace(text[:last])
	v.readFindings()
	for line := range strings.Lines(v.Message) {
		if value, ok := field(line, "WAIVED"); ok {
			name, _ := cutReason(value)
			v.Waived = append(v.Waived, unquote(value), name)
		}
	}
	return v
}
