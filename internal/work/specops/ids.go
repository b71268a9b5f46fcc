package specops

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
)

// LocalPrefix keeps the ids of a project's own requirements out of the way of its packs' next versions.
const LocalPrefix = "LOCAL"

// withPrefix renames the ids that the pack defines: REQ-001 becomes REQ-AUTH-001.
func (r render) withPrefix(prefix string) render {
	if prefix == "" {
		return r
	}
	own := map[string]bool{}
	for name, text := range r {
		if !isMarkdown(name) {
			continue
		}
		p := readPage(text)
		for _, one := range p.parts {
			own[one.owner] = true
		}
		for _, one := range p.rows() {
			own[one.key], own[one.requirement()] = true, true
		}
	}
	pattern := regexp.MustCompile(`\b[A-Z]+(-[A-Z][A-Z0-9]*)*-[0-9][0-9A-Za-z]*\b`)
	rename := func(text string) string {
		return pattern.ReplaceAllStringFunc(text, func(id string) string {
			if !own[strings.ToUpper(id)] {
				return id
			}
			return strings.Replace(id, "-", "-"+prefix+"-", 1)
		})
	}
	renamed := render{}
	for name, text := range r {
		renamed[rename(name)] = rename(text)
	}
	return renamed
}

// obstacles returns all that keeps a step from being merged.
func (s *session) obstacles(st *step, local *spec.Spec) finding.List {
	found := s.collisions(st, local)
	merged := s.report.filesThatAre(Conflict)
	for _, name := range st.names() {
		doc, _ := s.read(name) // the merge reports a file that cannot be read
		incoming, has := st.incoming[name]
		switch {
		case doc == nil, s.Force && !isMarkdown(name) && !st.othersHave(name):
		case !slices.Contains(merged, name) && conflictLine(doc) > 0 &&
			conflictLine(&document.Document{Text: st.base[name]}) == 0:
			found = append(found, finding.New("unresolved_conflict", "this conflict is not resolved yet",
				"keep what you want between the markers, and remove them").At(name, conflictLine(doc)))
		case has && !st.base.Exists(name) && !isMarkdown(name) && doc.Plain() != incoming:
			found = append(found, finding.New("file_exists", st.entry.Name()+" brings another file of this name",
				"move yours away; or, if it is committed and no other pack's, replace it with --force").At(name, 0))
		}
	}
	return found
}

func (st *step) othersHave(name string) bool {
	return slices.ContainsFunc(st.others, func(other render) bool { return other.Exists(name) })
}

// conflictLine returns the line of a file's first conflict marker, or 0.
func conflictLine(doc *document.Document) int {
	at := strings.Index("\n"+doc.Text, "\n<<<<<<< ")
	if at < 0 || !strings.Contains(doc.Text[at:], "\n>>>>>>> ") {
		return 0
	}
	return doc.LineAt(at)
}

// collisions returns the ids that are new to the pack and mean something else in the project.
func (s *session) collisions(st *step, local *spec.Spec) finding.List {
	rowless := spec.Load(render{spec.TextFile: s.text(spec.TextFile)})
	scenarios := scenarioRows(local)
	known := scenarioRows(st.old)
	var found finding.List
	collide := func(id, file string, line int) {
		fix := "add the pack with --id-prefix, as in --id-prefix AUTH for REQ-AUTH-001"
		if len(st.base) > 0 {
			fix = fmt.Sprintf("give yours an id such as %s, wherever %s, the matrix and your features name it; "+
				"then sync again", strings.Replace(id, "-", "-"+LocalPrefix+"-", 1), spec.TextFile)
		}
		found = append(found, finding.New("id_collision",
			fmt.Sprintf("%s brings %s, and that id is taken", st.entry.Name(), id), fix).At(file, line))
	}
	for _, r := range st.next.Requirements {
		have := local.Get(r.ID)
		if have == nil {
			have = rowless.Get(r.ID)
		}
		if have != nil && st.old.Get(r.ID) == nil && !st.isCopy(have, r) {
			collide(r.ID, have.File, have.Line)
		}
	}
	brought := scenarioRows(st.next)
	for _, id := range sorted(brought) {
		have := scenarios[id]
		if have != nil && known[id] == nil &&
			(!slices.Equal(have.FeatureFiles(), brought[id].FeatureFiles()) ||
				!slices.Equal(have.Requirements, brought[id].Requirements)) {
			collide(id, spec.MatrixFile, have.Line)
		}
	}
	return found
}

// isCopy reports whether the project has the pack's own requirement, as it does when the lock is
// lost or the requirement was kept from an earlier version.
func (st *step) isCopy(have, brought *spec.Requirement) bool {
	if slices.ContainsFunc(brought.FeatureFiles(), st.othersHave) {
		return false
	}
	return have.Hash() == brought.Hash() ||
		len(brought.FeatureFiles()) > 0 && slices.Equal(have.FeatureFiles(), brought.FeatureFiles())
}

func scenarioRows(s *spec.Spec) map[string]*spec.Row {
	rows := map[string]*spec.Row{}
	if s.Matrix != nil {
		for _, r := range s.Matrix.Rows {
			if id := rowKey(r.ScenarioID, "", ""); id != "" {
				rows[id] = r
			}
		}
	}
	return rows
}

func (s *session) text(name string) string {
	if doc, _ := s.read(name); doc != nil {
		return doc.Plain()
	}
	return ""
}
