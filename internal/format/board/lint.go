package board

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// Reachable reports whether a commit is in the history of a target. known is false if git has not got one of them.
type Reachable func(commit, target string) (reachable, known bool)

// Lint returns all that breaks the rules, by file and line.
func Lint(source document.Source, reachable Reachable) finding.List {
	b, err := Read(source)
	found := append(finding.From(err), b.missingFiles(source)...)
	if b.doc != nil {
		found = append(found, b.Lint(reachable)...)
	}
	notes, err := ReadNotes(source)
	return slices.Concat(found, finding.From(err), notes.lint(b)).Sorted()
}

// Lint returns what breaks the rules in todo.md alone.
func (b *Board) Lint(reachable Reachable) finding.List {
	found := append(b.lintShape(), (&document.Document{Name: TodoFile, Text: b.text}).Conflicts()...)
	if b.Tracker() != "" {
		return found
	}
	first := map[string]*Task{}
	var claims []claimed
	for _, t := range b.Tasks {
		if twin := first[strings.ToUpper(t.ID)]; twin != nil && t.ID != "" {
			found = append(found, duplicate(t, twin))
		} else {
			first[strings.ToUpper(t.ID)] = t
		}
		found = append(found, slices.Concat(t.breaches(), t.lintForm(), t.lintLanded(reachable))...)
		if t.Claims() {
			claim := claimed{t, allForms(t.Scope().Globs)}
			found = append(found, claim.lint(claims)...)
			claims = append(claims, claim)
		}
	}
	for _, t := range b.Tasks {
		for _, id := range idsIn(t.Get(DependsOn)) {
			// It is no breach, since completed tasks leave the board.
			if !t.Done && strings.HasPrefix(id, "T-") && first[id] == nil {
				found = append(found, finding.Note("board_dependency_gone",
					t.Name()+" depends on "+id+", which is not on the board and so counts as completed",
					"correct the id, or remove it").At(TodoFile, t.Line))
			}
		}
	}
	return slices.Concat(found, b.lintUnread(), b.lintRetention())
}

// claimed is a task with its scope taken apart, to be compared with many others.
type claimed struct {
	*Task
	forms [][]string
}

// lint reports the first few of the earlier claims that overlap this one.
func (c claimed) lint(earlier []claimed) finding.List {
	const mostReported = 5
	var found finding.List
	for _, other := range earlier {
		if len(found) < mostReported && anyMeet(c.forms, other.forms) && !c.mentions(other.ID) &&
			!other.mentions(c.ID) {
			shared := Overlapping(c.Scope().Globs, other.Scope().Globs)
			found = append(found, c.warn("board_scope_overlap",
				fmt.Sprintf("claims %s, as %s does", shared[0], other.Name()),
				"narrow one, or name the other task in a Note that says how they share it"))
		}
	}
	return found
}

// lintUnread reports the lines that are tasks but for a space too many or too few.
func (b *Board) lintUnread() finding.List {
	var found finding.List
	end := 0 // of the last task
	for i, line := range b.lines {
		if startsTask(line) {
			end = entryEnd(b.lines, i)
			continue
		}
		if i < end && line.Indent > 1 { // with one space, Markdown still takes it for the next item
			continue
		}
		if meant, slipped := line.Meant(); slipped {
			line = meant
		}
		if !line.HasBox() {
			continue
		}
		if id, _ := splitID(line.Content); id != "" {
			found = append(found, finding.New("board_task_unread", id+" looks like a task, but is not read as one",
				`start its line with "- [ ] " or "- [x] ", not indented, with one plain space in each place`).
				At(TodoFile, line.Number))
		}
	}
	return found
}

func duplicate(t, first *Task) finding.Finding {
	return t.fault("board_duplicate_id", fmt.Sprintf("is also the id of the task on line %d", first.Line),
		"give a new id to the one that was integrated later")
}

func (t *Task) fault(code, message, fix string) finding.Finding {
	return finding.New(code, t.Name()+" "+message, fix).At(TodoFile, t.Line)
}

func (t *Task) warn(code, message, fix string) finding.Finding {
	return finding.Warn(code, t.Name()+" "+message, fix).At(TodoFile, t.Line)
}

func (t *Task) mentions(id string) bool {
	return id != "" && slices.Contains(idsIn(t.Text()), strings.ToUpper(id))
}

// lintShape checks the headings.
func (b *Board) lintShape() finding.List {
	var found finding.List
	fault := func(code string, line int, message, fix string) {
		found = append(found, finding.New(code, message, fix).At(TodoFile, line))
	}
	if b.Tracker() != "" {
		for _, label := range []string{"Mode", "Tracker", "Next"} {
			if len(b.labelled(label)) != 1 {
				fault("board_external", 1, "a pointer to a tracker has exactly one line "+label+":",
					"write Mode: external, Tracker: and Next:, once each")
			}
		}
		if len(b.Tasks) > 0 || slices.ContainsFunc(b.headings, func(h heading) bool { return h.section.known() }) {
			fault("board_external", 1, "this is both a board and a pointer to a tracker", "keep one of them")
		}
		return found
	}
	var seen []Section
	for _, h := range b.headings {
		switch {
		case h.level > 3, h.level == 3 && h.section == Completed:
			fault("board_group", h.line+1, "workstreams go one level deep, and not under "+string(Completed),
				"remove this heading")
		case h.level == 3:
		case !h.section.known():
			fault("board_heading_unknown", h.line+1, fmt.Sprintf("%q is not one of the six sections", h.title),
				"`sluice board migrate` moves its tasks")
		case slices.Contains(seen, h.section):
			fault("board_heading_duplicate", h.line+1, fmt.Sprintf("%q stands twice", h.title),
				"`sluice board migrate` joins them")
		default:
			if n := len(seen); n > 0 && seen[n-1].Rank() > h.section.Rank() {
				fault("board_heading_order", h.line+1, fmt.Sprintf("%q belongs before %q", h.section, seen[n-1]),
					"`sluice board migrate` orders them")
			}
			seen = append(seen, h.section)
		}
	}
	for _, section := range sections {
		if !slices.Contains(seen, section) {
			fault("board_heading_missing", 1, fmt.Sprintf("the section %q is missing", section),
				"`sluice board migrate` adds it")
		}
	}
	return found
}

// breaches returns how a task breaks the rules of its section.
func (t *Task) breaches() finding.List {
	var found finding.List
	where := "is in " + string(t.Section)
	needs := func(name, flag string) {
		if t.Get(name) == "" {
			found = append(found, t.fault("board_field_missing", where+" and has no "+name,
				"give that field too; on the command line it is "+flag))
		}
	}
	forbids := func(name string, has bool) {
		if has {
			found = append(found, t.fault("board_field_forbidden", where+" and still has its "+name,
				"remove the field, or move the task"))
		}
	}
	advises := func(names ...string) {
		if missing := slices.DeleteFunc(names, func(name string) bool { return t.Get(name) != "" }); len(missing) > 0 {
			found = append(found, t.warn("board_field_advised", where+" and has no "+strings.Join(missing, " or "),
				"add it, so that others can work beside it"))
		}
	}
	switch t.Section {
	case "":
		return finding.List{t.fault("board_task_outside", "stands under no section", "move it under one")}
	case InProgress:
		advises(Owner, Agent, Scope)
	case ReadyToLand:
		needs(Landing, "--landing")
		advises(Owner, Agent, Scope)
	case Blocked:
		if t.Get(DependsOn) == "" {
			needs(BlockedBy, "--blocked-by")
		}
	case Deferred:
		needs(Reason, "--reason")
		needs(ResumeWhen, "--resume-when")
		if slices.Contains([]string{
			"later", "someday", "sometime", "eventually", "tbd", "whenpossible", "whenthereistime", "unknown",
		}, fold(t.Get(ResumeWhen))) {
			found = append(found, t.fault("board_resume_vague", "resumes on nothing that can be observed",
				"name an event or a date"))
		}
		fallthrough
	case Pending:
		forbids(Agent, t.Get(Agent) != "")
		forbids(Scope, t.Scope().held())
	case Completed:
		if t.Scope().held() {
			found = append(found, t.fault("board_scope_not_released", "is completed and still claims its scope",
				"write Scope: released"))
		}
	default:
		return nil
	}
	forbids(Landed, t.Section != Completed && t.Get(Landed) != "")
	if t.Done != (t.Section == Completed) {
		found = append(found, t.fault("board_box", where+", and its box says otherwise",
			"only completed tasks are ticked; `sluice board done` or `move` does both"))
	}
	return found
}

var (
	ownID = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^T-(?:[a-z][a-z0-9]*(?:-[a-z0-9]+)*-)?[0-9]{3,}$`)
	})
	commitish = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[0-9a-f]{7,64}\b`) })
)

// ValidID reports whether a task's id has CSDD's own form.
func ValidID(id string) bool {
	return ownID().MatchString(id) && strings.Trim(id[strings.LastIndexByte(id, '-')+1:], "0") != ""
}

// lintForm reports what is unusual, and does no harm.
func (t *Task) lintForm() finding.List {
	var found finding.List
	if !ValidID(t.ID) {
		found = append(found, t.warn("board_id_form", "has no id such as T-001 or T-cache-001",
			"give it one, unless a tracker owns the id"))
	}
	for i, field := range t.Fields {
		if t.field(field.Name) != i && field.Name != Note {
			found = append(found, t.fault("board_field_duplicate", "has a second "+field.Name+", which is not read",
				"join them").At(TodoFile, field.line))
		}
		if !slices.Contains(fieldNames, field.Name) {
			fix := ""
			if closest := finding.Closest(field.Name, fieldNames); closest != "" {
				fix = "did you mean " + closest + "?"
			}
			found = append(found, finding.Note("board_field_unknown",
				fmt.Sprintf("%s has the field %q, which the rules do not know", t.Name(), field.Name),
				fix).At(TodoFile, field.line))
		}
	}
	if t.Get(Updated) != "" && t.updated() == "" {
		found = append(found, t.warn("board_date", "was updated on no date that can be read", "write it as YYYY-MM-DD"))
	}
	if t.Claims() && t.Scope().Prose {
		found = append(found, t.warn("board_scope_not_checkable",
			"has a scope in words, which cannot be checked for overlap",
			"write paths or globs in backticks, and the rest in a Note"))
	}
	return found
}

// updated returns the task's date as YYYY-MM-DD, or "".
func (t *Task) updated() string {
	date := t.Get(Updated)
	date = date[:min(len(date), len(time.DateOnly))]
	if _, err := time.Parse(time.DateOnly, date); err != nil {
		return ""
	}
	return date
}

// TargetRef returns the branch that the task is to be integrated in, or "".
func (t *Task) TargetRef() string {
	return append(strings.Fields(strings.ReplaceAll(t.Get(Target), "`", " ")), "")[0]
}

func (t *Task) lintLanded(reachable Reachable) finding.List {
	commit := commitish().FindString(t.Get(Landed))
	if t.Section != Completed || commit == "" {
		return nil
	}
	target := cmp.Or(t.TargetRef(), "HEAD")
	switch held, known := reachable(commit, target); {
	case !known:
		return finding.List{
			t.warn("board_landed_unknown",
				fmt.Sprintf("landed as %s on %s, and this clone lacks one of them", commit, target),
				"fetch, or correct the field"),
		}
	case !held:
		return finding.List{
			t.fault("board_not_landed", fmt.Sprintf("says that %s landed, and %s does not hold it", commit, target),
				"merge it, or move the task to "+string(ReadyToLand)),
		}
	}
	return nil
}

func (b *Board) lintRetention() finding.List {
	at := slices.IndexFunc(b.headings, func(h heading) bool { return h.section == Completed })
	if at < 0 {
		return nil
	}
	h := b.headings[at]
	stated := b.labelled("Retention")
	done := b.in(Completed)
	var found finding.List
	if len(stated) == 0 {
		found = append(found, finding.Warn("board_retention", "no retention is stated, so it is 5",
			`start the section with "Retention: 5"`).At(TodoFile, h.line+1))
	}
	for i, field := range stated {
		n, _ := strconv.Atoi(field.Value)
		if n < 1 || i > 0 || field.line <= h.line || field.line > h.end ||
			len(done) > 0 && done[0].Line < field.line {
			found = append(found, finding.New("board_retention",
				"one line with a number of 1 or more opens "+string(Completed),
				`write "Retention: 5" there, once`).At(TodoFile, field.line))
		}
	}
	if most := b.retention(); len(done) > most {
		found = append(found, finding.New("board_retention_exceeded",
			fmt.Sprintf("%d completed tasks are kept, and the retention is %d", len(done), most),
			"raise it, or remove the oldest; the next `sluice board done` removes them").At(TodoFile, done[most].Line))
	}
	for i := 1; i < len(done); i++ {
		if above := done[i-1].updated(); above != "" && done[i].updated() > above {
			found = append(found, done[i].warn("board_completed_order", "is newer than the task above it",
				"keep the newest first, since the last is removed first"))
		}
	}
	return found
}
