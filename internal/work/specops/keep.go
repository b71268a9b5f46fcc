package specops

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
)

// hold widens what is kept so that the project stays valid: a row keeps its feature and a feature
// its row, and a dropped requirement stays whole if any of it does, or if it has a proof.
func (st *step) hold(files []mergedFile, project document.Source) {
	st.held = map[string]bool{}
	for _, file := range files {
		for _, item := range file.kept {
			st.held[cmp.Or(item.key, item.name)] = true
		}
	}
	edited := maps.Clone(st.held)
	keys := func(r *spec.Row) []string {
		return append(r.FeatureFiles(), rowKey(r.ScenarioID, strings.Join(r.Requirements, ", "), r.Feature))
	}
	touched := func(r *spec.Row) bool {
		return slices.ContainsFunc(keys(r), func(key string) bool { return edited[key] && !st.incoming.Exists(key) })
	}
	for _, r := range st.old.Requirements {
		whole := st.next.Get(r.ID) == nil &&
			(edited[r.ID] || project.Exists(proof.Path(r.ID)) || slices.ContainsFunc(r.Rows, touched))
		delete(st.held, r.ID)
		if whole {
			st.held[r.ID] = true
		}
		for _, one := range r.Rows {
			for _, key := range keys(one) {
				if whole || touched(one) {
					st.held[key] = true
				}
			}
		}
	}
}

func (s *session) tellKept(st *step, files []mergedFile) {
	for _, file := range files {
		for _, item := range file.kept {
			s.tell(finding.Warn("kept_edited", fmt.Sprintf("kept %s, which you edited and %s no longer brings",
				finding.Line(item.name, 80), st.entry.Name()),
				"delete it if you do not want it").At(file.Path, 0))
		}
	}
	for _, r := range st.old.Requirements {
		if st.held[r.ID] {
			s.tell(finding.Note("kept_requirement",
				fmt.Sprintf("kept all of %s, which is now the project's own", r.ID), ""))
		}
	}
}

// shared returns the fingerprints of what others have a claim to in a file.
func (st *step) shared(name string) map[string]bool {
	prints := st.othersClaims(name)
	for _, mark := range st.found[name] {
		prints[mark] = true
	}
	return prints
}

func (st *step) othersClaims(name string) map[string]bool {
	prints := map[string]bool{}
	for _, other := range st.others {
		if text, ok := other[name]; ok {
			prints[fingerprint(name)] = true
			theirs := readPage(text)
			for _, one := range theirs.parts {
				prints[one.fingerprint()] = true
			}
			for _, r := range theirs.rows() {
				prints[r.fingerprint()] = true
			}
		}
	}
	return prints
}

// projectsOwn returns those of the things found in a file that no other pack had brought.
func (s *session) projectsOwn(st *step, file mergedFile) []string {
	if len(file.found) == 0 {
		return nil
	}
	brought := st.othersClaims(file.Path)
	for _, other := range s.manifest.Packs {
		for _, mark := range other.Found[file.Path] {
			delete(brought, mark)
		}
	}
	return slices.DeleteFunc(file.found, func(mark string) bool { return brought[mark] })
}

// revive has a requirement that the project lacks and the pack changed come back whole.
func (st *step) revive(local *spec.Spec) {
	st.revived = map[string]bool{}
	for _, changed := range compare(st.old, st.next).Changed {
		if local.Get(changed.ID) == nil {
			for _, key := range append(st.next.Get(changed.ID).FeatureFiles(), changed.ID) {
				st.revived[key] = true
			}
		}
	}
}
