package author

import (
	"context"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/state/project"
)

// Tracing asks for a row that ties a requirement to a feature file. Scenario is optional.
type Tracing struct{ ID, Feature, Scenario, Status string }

// Traced is what Trace did.
type Traced struct {
	Updated   bool         `json:"updated"`
	RowsAdded int          `json:"rowsAdded"`
	Written   []string     `json:"written"`
	Findings  finding.List `json:"-"`
}

// Trace sets the status of that row, and adds the row if there is none. Unlike Link it never replaces a
// feature file. A status that counts as done needs a proof, and so a row that is there already.
func Trace(ctx context.Context, p *project.Project, request Tracing) (traced Traced, err error) {
	status, err := spec.ParseStatus(request.Status)
	if err != nil {
		return traced, err
	}
	if _, err := p.Inside(request.Feature); err != nil {
		return traced, err
	}
	given := spec.Cells{spec.FeatureColumn: request.Feature}
	closing := spec.Finished(status) || status == deprecated
	if request.Scenario != "" {
		given[spec.ScenarioColumn] = request.Scenario
	}
	if !closing {
		given[spec.StatusColumn] = status
	}
	var edited Edited
	traced.Written, err = edit(p, func(s *session) (map[string][]byte, error) {
		id, _ := spec.ParseID(request.ID)
		var rows []*spec.Row
		if r := s.view.Spec().Get(request.ID); r != nil && r.Deprecated() {
			return nil, forPerson(r.ID)
		} else if r != nil {
			id, rows = r.ID, r.Rows
		} else if !s.view.Spec().Defines(id) {
			return nil, s.view.Unknown(request.ID)
		}
		cells, err := s.checked(given, &edited)
		if err != nil {
			return nil, err
		}
		own := rowsFor(rows, cells[spec.FeatureColumn], request.Scenario)
		editor := s.view.Spec().Edit()
		switch {
		case closing && len(own) == 0:
			return nil, finding.New("not_proved", "a new row of "+id+" has no proof, so it cannot be "+status,
				"add it as Draft, and then run "+id)
		case closing:
			return nil, nil
		case s.view.Spec().Matrix == nil:
			s.listAll(editor, id, cells)
			traced.RowsAdded = 1
			return editor.Files()
		case len(own) > 0:
			cells = spec.Cells{spec.StatusColumn: status}
			own = slices.DeleteFunc(own, func(row *spec.Row) bool { return row.Status == status })
		default:
			own = rowsFor(rows, "", "")
			if len(own) == 0 {
				editor.AddRow(id, cells)
				traced.RowsAdded = 1
			}
			own = own[:min(len(own), 1)]
		}
		for _, row := range own {
			editor.Set(row, cells)
		}
		files, err := editor.Files()
		if err != nil {
			return nil, err
		}
		taken := slices.DeleteFunc(s.after(files).Validate(false).Since(s.view.Validate(false)),
			func(f finding.Finding) bool { return f.Code != "duplicate_scenario_id" })
		return files, taken.Err()
	})
	if err == nil && closing {
		edited, err = Done(ctx, p, Closing{ID: request.ID, Status: status, NeedProof: true})
		traced.Written = edited.Written
	}
	traced.Updated = len(traced.Written) > 0
	traced.Findings = edited.Findings
	return traced, err
}

// rowsFor returns the rows of a feature file, or of none, that have the scenario if one is named.
func rowsFor(rows []*spec.Row, feature, scenario string) []*spec.Row {
	feature, _, _ = strings.Cut(strings.Trim(feature, "`"), "#")
	return slices.DeleteFunc(slices.Clone(rows), func(row *spec.Row) bool {
		files := row.FeatureFiles()
		matches := slices.Contains(files, feature) || feature == "" && len(files) == 0
		return !matches || scenario != "" && !strings.EqualFold(row.ScenarioID, scenario)
	})
}
