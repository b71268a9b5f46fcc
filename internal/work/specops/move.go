package specops

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
)

// followMoves gives a feature file that the project or the pack moved one path on all three sides,
// so that it merges like any other. The rows say where it is, and the project's place wins.
func (s *session) followMoves(st *step) error {
	local := spec.Load(s.files)
	next := spec.Load(st.incoming)
	for _, r := range spec.Load(st.base).Requirements {
		for _, one := range r.Rows {
			was := featureOf(r, one)
			here := featureOf(local.Get(r.ID), one)
			there := featureOf(next.Get(r.ID), one)
			weMoved := here != was && !s.files.Exists(was) && !st.base.Exists(here) && !st.othersHave(here) &&
				(here == there || !st.incoming.Exists(here))
			theyMoved := there != was && !st.incoming.Exists(was) && !st.base.Exists(there)
			switch {
			case !st.base.Exists(was), here == "", !s.files.Exists(here), !st.incoming.Exists(there),
				st.othersHave(was):
			case here != was && !weMoved, there != was && !theyMoved:
			case weMoved && (!s.Force || here == there):
				st.base = st.base.moving(was, here).naming(was, here)
				st.incoming = st.incoming.moving(there, here).naming(there, here)
			case !s.files.Exists(there) && (weMoved || theyMoved && s.text(here) != st.base[was]):
				content, err := s.files.ReadFile(here)
				if err != nil {
					return fmt.Errorf("follow the move of %s: %w", here, err)
				}
				s.files.Files[there], s.files.Files[here], s.movedFrom[there] = content, nil, here
				st.base = st.base.moving(was, there)
				s.tell(finding.Note("feature_moved",
					fmt.Sprintf("%s moves to %s, where %s has it", here, there, st.entry.Name()), ""))
			}
		}
	}
	return nil
}

// featureOf returns the one feature file that a requirement has for a row's scenario, or "".
func featureOf(r *spec.Requirement, like *spec.Row) string {
	if r == nil {
		return ""
	}
	rows := slices.DeleteFunc(slices.Clone(r.Rows), func(one *spec.Row) bool {
		return bare(one.ScenarioID) != bare(like.ScenarioID)
	})
	if len(rows) != 1 || len(rows[0].FeatureFiles()) != 1 || !strings.HasSuffix(rows[0].FeatureFiles()[0], ".feature") {
		return ""
	}
	return rows[0].FeatureFiles()[0]
}

// moving returns a copy with a file at another path.
func (r render) moving(from, to string) render {
	moved := maps.Clone(r)
	delete(moved, from)
	moved[to] = r[from]
	return moved
}

// naming has the rows name another file.
func (r render) naming(from, to string) render {
	r[spec.MatrixFile] = strings.ReplaceAll(r[spec.MatrixFile], "`"+from+"`", "`"+to+"`")
	return r
}
