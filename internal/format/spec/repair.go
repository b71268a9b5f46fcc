package spec

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// Repair returns the files with the faults mended that take no judgement, and says what it did.
// nextID hands out an unused id with a prefix such as "REQ-".
func (s *Spec) Repair(nextID func(prefix string) string) (files map[string][]byte, repairs []string, err error) {
	r := repair{Editor: s.Edit(), nextID: nextID, orphans: s.OrphanFeatures()}
	if s.Matrix != nil {
		r.mendRows()
		complete := r.followMoves()
		// While a row lacks its file, any orphan may be that file.
		r.addRows()
		if complete {
			r.addRequirements()
		}
	}
	files, err = r.Files()
	if err != nil {
		return nil, nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(s.features)) {
		if f := s.features[name]; f.capitalsLine > 0 && f.fault == nil {
			doc, err := document.Read(s.source, name)
			if err == nil {
				files[name], err = doc.Rewrite(f.text)
			}
			if err != nil {
				return nil, nil, err
			}
			r.did("respelled the keywords in " + name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(companions)) {
		if s.Matrix != nil && !s.source.Exists(name) {
			files[name] = []byte(companions[name])
			r.did("created " + name)
		}
	}
	return files, r.done, nil
}

func (r *repair) addRows() {
	s, nextID := r.spec, r.nextID
	for _, id := range s.text.order {
		if s.byID[id] == nil && !s.Matrix.Legacy {
			cells := Cells{ScenarioColumn: nextID(ScenarioPrefix(id))}
			if file := r.claim(func(f *feature) bool { return f.names(id) }); file != "" {
				cells[FeatureColumn] = FileList([]string{file})
			}
			r.AddRow(id, cells)
			r.did(fmt.Sprintf("added a row for %s", id))
		}
	}
}

func (r *repair) addRequirements() {
	s, nextID := r.spec, r.nextID
	for _, file := range r.orphans {
		// A file that names a requirement is no new one, and which row it belongs in is for a person to say.
		if f := s.features[file]; len(f.ids()) == 0 && FileList([]string{file}) != "-" {
			id := nextID("REQ-")
			r.Define(id, cmp.Or(f.title, path.Base(file)), "")
			r.AddRow(id, Cells{ScenarioColumn: nextID(ScenarioPrefix(id)), FeatureColumn: FileList([]string{file})})
			r.did(fmt.Sprintf("added %s for %s", id, file))
		}
	}
}

type repair struct {
	*Editor
	nextID  func(prefix string) string
	orphans []string // the feature files that have no row yet
	done    []string
}

func (r *repair) did(what string) { r.done = append(r.done, what) }

func (r *repair) mendRows() {
	used := map[string]bool{}
	for _, row := range r.spec.Matrix.Rows {
		place := fmt.Sprintf("%s:%d", MatrixFile, row.Line)
		if _, err := ParseStatus(row.Status); err != nil && row.Status != "" {
			// "Unverified" is close to a status too, and a guess must not close a requirement.
			meant := finding.Closest(row.Status, statuses)
			if meant != "" &&
				(!Finished(meant) && !withdrawn(meant) || finding.Typo(row.Status, meant)) {
				r.Set(row, Cells{StatusColumn: meant})
				r.did(fmt.Sprintf("%s: corrected the status to %s", place, meant))
			}
		}
		// Scenarios that carry the id would go to another requirement.
		carried := slices.ContainsFunc(row.FeatureFiles(), func(file string) bool {
			return r.spec.features[file] != nil && strings.Contains(r.spec.features[file].text, row.ScenarioID)
		})
		if !r.spec.Matrix.Legacy && len(row.Requirements) > 0 &&
			(row.ScenarioID == "" || used[row.ScenarioID] && !carried) {
			id := r.nextID(ScenarioPrefix(row.Requirements[0]))
			r.Set(row, Cells{ScenarioColumn: id})
			r.did(fmt.Sprintf("%s: gave the row the scenario id %s", place, id))
		}
		used[row.ScenarioID] = declared(row.ScenarioID)
	}
}

// followMoves points rows at the feature files that were moved or renamed. It reports whether all
// rows then have their files.
func (r *repair) followMoves() bool {
	rowless := maps.Clone(r.spec.features)
	lacking := map[string][]*Row{}
	for _, row := range r.spec.Matrix.Rows {
		for _, file := range row.FeatureFiles() {
			delete(rowless, file)
		}
		for _, file := range r.spec.missingFeatures(row) {
			lacking[file] = append(lacking[file], row)
		}
	}
	follow := func(file string, fits func(*feature) bool) {
		fitting := slices.DeleteFunc(slices.Collect(maps.Values(rowless)), func(f *feature) bool { return !fits(f) })
		if len(fitting) != 1 || slices.ContainsFunc(lacking[file], func(row *Row) bool {
			return !strings.Contains(row.Feature, file)
		}) {
			return
		}
		moved := fitting[0].name
		for _, row := range lacking[file] {
			r.Set(row, Cells{
				FeatureColumn: strings.Replace(cmp.Or(r.changed[row][FeatureColumn], row.Feature), file, moved, 1),
			})
			r.did(fmt.Sprintf("%s:%d: followed %s to %s", MatrixFile, row.Line, file, moved))
		}
		r.orphans = slices.DeleteFunc(r.orphans, func(orphan string) bool { return orphan == moved })
		delete(rowless, moved)
		delete(lacking, file)
	}
	for _, file := range slices.Sorted(maps.Keys(lacking)) {
		follow(file, func(f *feature) bool { return strings.EqualFold(path.Base(f.name), path.Base(file)) })
	}
	maps.DeleteFunc(lacking, func(_ string, rows []*Row) bool {
		return !slices.ContainsFunc(rows, func(row *Row) bool { return !withdrawn(row.Status) })
	})
	if files := slices.Collect(maps.Keys(lacking)); len(files) == 1 {
		follow(files[0], func(f *feature) bool {
			return len(f.ids()) == 0 || slices.ContainsFunc(lacking[files[0]], func(row *Row) bool {
				return slices.ContainsFunc(row.Requirements, f.names)
			})
		})
	}
	return len(lacking) == 0
}

// claim takes the one orphan that fits off the list, and returns it; or "" if there is not exactly one.
func (r *repair) claim(fits func(*feature) bool) string {
	fitting := slices.DeleteFunc(slices.Clone(r.orphans), func(file string) bool {
		return !fits(r.spec.features[file])
	})
	if len(fitting) != 1 {
		return ""
	}
	r.orphans = slices.DeleteFunc(r.orphans, func(file string) bool { return file == fitting[0] })
	return fitting[0]
}

// ids returns the requirements that a feature file's name or tags speak of.
func (f *feature) ids() []string {
	ids := IDsIn(strings.ToUpper(strings.ReplaceAll(path.Base(f.name), "_", " ")))
	for _, scenario := range f.scenarios {
		for _, t := range scenario.tags {
			if id, _, ok := cutID(t.name); ok {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

func (f *feature) names(id string) bool { return slices.Contains(f.ids(), id) }
