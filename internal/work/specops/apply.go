package specops

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
)

// step takes the project from one render of a pack to another. Either may be empty.
type step struct {
	entry          Entry
	base, incoming render
	old, next      *spec.Spec
	others         []render            // the other packs' baselines
	found          map[string][]string // see snapshot
	held           map[string]bool     // see merger
	revived        map[string]bool     // see merger
}

// apply stages a step, and adds it to the report.
func (s *session) apply(ctx context.Context, from string, e Entry, base, incoming render) error {
	st := &step{entry: e, base: base, incoming: incoming, found: map[string][]string{}}
	maps.Copy(st.found, s.manifest.Packs[e.Name()].Found)
	for _, other := range s.lock.Packs {
		if other.Name() != e.Name() {
			r, err := readBaseline(s.files, other.Name(), s.manifest.Packs[other.Name()])
			if err != nil {
				return err
			}
			st.others = append(st.others, r)
		}
	}
	if err := s.followMoves(st); err != nil {
		return err
	}
	st.old = spec.Load(base)
	st.next = spec.Load(st.incoming)
	local := spec.Load(s.files)
	if err := s.stop(s.obstacles(st, local)); err != nil {
		return err
	}
	st.revive(local)
	files, err := s.mergeFiles(ctx, st)
	st.hold(files, s.files)
	s.tellKept(st, files)
	if err == nil && len(st.held) > 0 {
		files, err = s.mergeFiles(ctx, st)
	}
	if err != nil {
		return err
	}
	report := PackReport{
		Name: e.Name(), From: from, To: e.Version, Commit: e.Commit, Requirements: compare(st.old, st.next),
		Files: []File{},
	}
	if !s.looking {
		report.Requirements.Removed = slices.DeleteFunc(report.Requirements.Removed,
			func(r Requirement) bool { return st.held[r.ID] })
	}
	for _, file := range files {
		report.Files = append(report.Files, file.File)
		st.found[file.Path] = slices.Compact(slices.Sorted(slices.Values(append(s.projectsOwn(st, file),
			st.found[file.Path]...))))
		switch file.Outcome {
		case Unchanged, Kept:
		case Removed:
			s.files.Files[file.Path] = nil
		default:
			if err := s.put(file.Path, file.text); err != nil {
				return err
			}
		}
	}
	s.report.Packs = append(s.report.Packs, report)
	return s.saveBaseline(e, incoming, st.found)
}

// stop returns what stands in the way as an error, unless the command only looks.
func (s *session) stop(found finding.List) error {
	if !s.looking {
		return found.Err()
	}
	for _, f := range found {
		f.Severity = finding.Warning
		s.tell(f)
	}
	return nil
}

func (st *step) names() []string {
	return slices.Compact(slices.Sorted(slices.Values(append(sorted(st.base), sorted(st.incoming)...))))
}

func (s *session) mergeFiles(ctx context.Context, st *step) ([]mergedFile, error) {
	var files []mergedFile
	for _, name := range st.names() {
		doc, err := s.read(name)
		if err != nil {
			return nil, err
		}
		if doc == nil && name == spec.MatrixFile && !st.base.Exists(name) {
			doc = s.startMatrix(st)
		}
		conflicted := slices.Contains(s.report.filesThatAre(Conflict), name)
		if conflicted {
			doc = &document.Document{Text: maskMarkers(doc.Plain())}
		}
		file, err := st.mergeFile(ctx, name, doc, s.Force)
		if err != nil {
			return nil, fmt.Errorf("merge %s: %w", name, err)
		}
		if conflicted {
			file.text = strings.ReplaceAll(file.text, mask, "")
		}
		if s.looking && file.Upstream != Unchanged {
			file.Patch = string(diff.Diff("a/"+name, []byte(st.base[name]), "b/"+name, []byte(st.incoming[name])))
		}
		files = append(files, file)
	}
	return files, nil
}

const mask = "\ue000"

// maskMarkers keeps the conflict that an earlier pack left from reading as a heading or a quote.
func maskMarkers(text string) string {
	return regexp.MustCompile(`(?m)^(<{7} |={7}$|>{7} )`).ReplaceAllString(text, mask+"$1")
}

// startMatrix returns a matrix of the project's own requirements, if it has any. Once there is a
// matrix, only its rows count.
func (s *session) startMatrix(st *step) *document.Document {
	own := spec.Load(s.files).Requirements
	matrix := readPage(st.incoming[spec.MatrixFile])
	at := slices.IndexFunc(matrix.parts, func(one *part) bool { return one.table != nil })
	if len(own) == 0 || at < 0 {
		return nil
	}
	t := matrix.parts[at].table
	t.rows = nil
	for _, r := range own {
		if st.next.Get(r.ID) != nil {
			continue
		}
		known := map[string]string{
			"requirement": r.ID, "feature": strings.Join(r.FeatureFiles(), ", "), "technicalartifact": "TBD",
			"testartifact": "TBD", "status": "Draft",
		}
		cells := make([]string, len(t.columns))
		for i, column := range t.columns {
			cells[i] = cmp.Or(known[column], "-")
		}
		t.head += document.TableRow(cells)
	}
	doc, _ := document.Decode(spec.MatrixFile, []byte(matrix.with(matrix.parts))) // it is made of decoded text
	return doc
}
