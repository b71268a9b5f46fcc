package author

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/state/project"
	"sluice/internal/work/specops"
)

// Edited is a requirement that was added or changed.
type Edited struct {
	ID          string `json:"id"`
	ScenarioID  string `json:"scenarioId,omitempty"`
	Status      string `json:"status,omitempty"`
	RowsUpdated int    `json:"rowsUpdated"`
	// ByHand says that it is done on a person's word, with no proof.
	ByHand   bool         `json:"byHand"`
	Written  []string     `json:"written"`
	Findings finding.List `json:"-"`
}

// New is a requirement to add.
type New struct {
	Title, Text string
	// ID is chosen by Sluice if it is empty, with Prefix, as in REQ-FE-001.
	ID, Prefix string
	After      []string
	Cells      spec.Cells
}

// Add writes a new requirement's section, and its row where the project has a matrix or the request needs one.
func Add(ctx context.Context, p *project.Project, request New) (added Edited, err error) {
	if strings.TrimSpace(request.Title) == "" {
		return added, finding.Usage("usage", "the title is empty", `sluice req add "A driver pays for a stay"`)
	}
	added.Written, err = edit(p, func(s *session) (map[string][]byte, error) {
		cells, err := s.checked(request.Cells, &added)
		if err == nil {
			err = s.number(ctx)
		}
		if err == nil {
			added.ID, err = s.chooseID(request)
		}
		if err != nil {
			return nil, err
		}
		editor := s.view.Spec().Edit()
		text := request.Text
		if len(request.After) > 0 {
			text += "\n\n@after:" + strings.Join(request.After, ",")
		}
		if !s.view.Spec().Defines(added.ID) {
			editor.Define(added.ID, request.Title, text)
		}
		if s.view.Spec().Matrix != nil || len(cells) > 0 {
			s.listAll(editor, "", nil)
			if cells[spec.ScenarioColumn] == "" {
				cells[spec.ScenarioColumn] = s.numbers.Next(spec.ScenarioPrefix(added.ID))
			}
			editor.AddRow(added.ID, cells)
			added.ScenarioID, added.RowsUpdated = cells[spec.ScenarioColumn], 1
		}
		files, err := editor.Files()
		if err == nil && s.after(files).Spec().Get(added.ID) == nil {
			err = finding.New("not_written", "a new section at the end would not be read as one",
				"close the code block or the comment that is open there").At(spec.TextFile, 0)
		}
		return files, err
	})
	return added, err
}

func (s *session) chooseID(request New) (string, error) {
	if request.ID == "" {
		prefix := strings.ToUpper(strings.Trim(cmp.Or(request.Prefix, s.ownPrefix()), "-"))
		prefix = strings.Replace("REQ-"+strings.TrimPrefix(prefix, "REQ-")+"-", "--", "-", 1)
		if _, ok := spec.ParseID(prefix + "1"); !ok {
			return "", finding.Usage("bad_requirement_id", fmt.Sprintf("%q cannot be part of an id", request.Prefix),
				"use letters and digits, as in --prefix FE")
		}
		return s.numbers.Next(prefix), nil
	}
	id, ok := spec.ParseID(request.ID)
	switch {
	case !ok:
		return "", finding.Usage("bad_requirement_id", fmt.Sprintf("%q is not an id", request.ID),
			"write it as REQ-001 or REQ-FE-001")
	case s.view.Spec().Get(id) != nil:
		return "", finding.New("duplicate_requirement", id+" exists already",
			"leave out --id, or change it with `sluice req link "+id+"`")
	}
	return id, nil
}

// ownPrefix returns the word for new ids in a project with packs, whose next versions take the next plain ones.
func (s *session) ownPrefix() string {
	if packs, err := specops.Installed(s.view.Files); err == nil && len(packs) == 0 {
		return ""
	}
	return specops.LocalPrefix
}

// listAll starts a matrix where there is none, since only what has a row is a requirement then.
// One of the rows gets some cells.
func (s *session) listAll(editor *spec.Editor, id string, cells spec.Cells) {
	if s.view.Spec().Matrix != nil {
		return
	}
	for _, r := range s.view.Spec().Requirements {
		row := spec.Cells{spec.FeatureColumn: spec.FileList(r.FeatureFiles())}
		if r.ID == id {
			maps.Copy(row, cells)
		}
		editor.AddRow(r.ID, row)
	}
}

// checked returns the cells as they are to be written.
func (s *session) checked(given spec.Cells, into *Edited) (spec.Cells, error) {
	cells := spec.Cells{}
	for _, column := range slices.Sorted(maps.Keys(given)) {
		text := cmp.Or(strings.TrimSpace(finding.Plain(given[column])), "-")
		if !s.view.Spec().Matrix.Has(column) {
			return nil, finding.New("no_such_column", fmt.Sprintf("the matrix has no column %q", column),
				"add the column, or leave out its flag").At(spec.MatrixFile, 0)
		}
		var err error
		switch column {
		case spec.StatusColumn:
			text, err = spec.ParseStatus(text)
			if spec.Finished(text) {
				err = finding.Usage("usage", "only `sluice done` marks a requirement as "+text,
					"leave out --status, then run `sluice done ID`")
			}
		case spec.FeatureColumn, spec.CodeColumn, spec.TestColumn:
			text, err = s.fileCell(text, column, into)
		}
		if err != nil {
			return nil, err
		}
		cells[column] = text
	}
	return cells, nil
}

// fileCell quotes the paths in a list. Prose, such as "Billing service", stays as it is.
func (s *session) fileCell(list string, column spec.Column, into *Edited) (string, error) {
	parts := strings.Split(list, ",")
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
		file := path.Clean(strings.ReplaceAll(strings.Trim(part, "` "), `\`, "/"))
		if part == "-" || column != spec.FeatureColumn && !strings.ContainsAny(file, "/.") {
			continue
		}
		file = strings.TrimPrefix(file, s.project.Root+"/")
		if !fs.ValidPath(file) {
			return "", finding.Usage("bad_path", file+" is outside the project",
				"give the path from the project's root")
		}
		if name, _, _ := strings.Cut(file, "#"); column == spec.FeatureColumn && !s.view.Files.Exists(name) {
			into.Findings = append(into.Findings, finding.Warn("feature_missing", name+" does not exist yet",
				"write it; until then the requirement is not built"))
		}
		parts[i] = "`" + file + "`"
	}
	return strings.Join(parts, ", "), nil
}

// Link fills in cells of a requirement's rows. Of several rows, a scenario id among the cells picks
// its own, or adds another.
func Link(p *project.Project, id string, given spec.Cells) (linked Edited, err error) {
	if len(given) == 0 {
		return linked, finding.Usage("usage", "there is nothing to link",
			"sluice req link "+id+" --feature FILE --code FILE --test FILE")
	}
	linked.Written, err = edit(p, func(s *session) (map[string][]byte, error) {
		r, err := s.requirement(id)
		if err != nil {
			return nil, err
		}
		cells, err := s.checked(given, &linked)
		if err != nil {
			return nil, err
		}
		editor, rows := s.view.Spec().Edit(), r.Rows
		s.listAll(editor, r.ID, cells)
		if scenario := cells[spec.ScenarioColumn]; len(rows) > 1 && scenario != "" {
			rows = slices.DeleteFunc(slices.Clone(rows), func(row *spec.Row) bool {
				return !strings.EqualFold(row.ScenarioID, scenario)
			})
			if len(rows) == 0 {
				editor.AddRow(r.ID, cells)
			}
		} else if cells[spec.FeatureColumn] != "" && slices.ContainsFunc(rows, func(row *spec.Row) bool {
			return row.Feature != rows[0].Feature
		}) {
			return nil, finding.Usage("usage", r.ID+" has rows for several feature files",
				"pick one with --scenario: "+strings.Join(r.ScenarioIDs(), ", "))
		}
		for _, row := range rows {
			editor.Set(row, cells)
		}
		linked.ID = r.ID
		linked.RowsUpdated = max(len(rows), 1)
		return editor.Files()
	})
	return linked, err
}
