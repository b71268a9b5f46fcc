package author

import (
	"context"
	"path"
	"path/filepath"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/state/project"
	"sluice/internal/work/specops"
)

// Checking is a request to validate. Only with Fix is anything written.
type Checking struct{ StrictTDD, AgainstLock, Fix bool }

// Validation says what was validated. What was found stands beside it.
type Validation struct {
	ProjectDir   string `json:"projectDir"`
	Passed       bool   `json:"passed"`
	Requirements int    `json:"requirements"`
	Features     int    `json:"features"`
	// TraceabilityMode is the form of the matrix: rich, legacy or none.
	TraceabilityMode string   `json:"traceabilityMode"`
	StrictTDD        bool     `json:"strictTdd"`
	AgainstLock      bool     `json:"againstLock"`
	PacksChecked     int      `json:"packsChecked"`
	Repairs          []string `json:"repairs"`
}

// Validate checks the project as it is on disk, or the projects that it lists.
func Validate(ctx context.Context, p *project.Project, request Checking) (Validation, finding.List) {
	v := Validation{
		ProjectDir: p.Root, TraceabilityMode: "none", StrictTDD: request.StrictTDD, AgainstLock: request.AgainstLock,
		Repairs: []string{},
	}
	members, found := p.Members()
	if len(members) == 0 && len(found) == 0 {
		found = v.add(ctx, p, request)
	}
	root := p.Root
	for _, member := range members {
		found = append(found, finding.From(p.SetRoot(filepath.Join(root, member)))...)
		for _, f := range v.add(ctx, p, request) {
			found = append(found, f.At(path.Join(member, f.File), f.Line))
		}
	}
	found = append(found, finding.From(p.SetRoot(root))...)
	v.Passed = !found.Failed()
	return v, found
}

func (v *Validation) add(ctx context.Context, p *project.Project, request Checking) finding.List {
	var unrepaired finding.List
	if request.Fix {
		unrepaired = finding.From(v.repair(ctx, p))
	}
	view := p.OnDisk()
	found := view.Validate(request.StrictTDD)
	specs := view.Spec()
	if len(found) == 0 && len(specs.Requirements) == 0 && !view.Files.Exists(config.FileName) &&
		!view.Files.Exists(spec.TextFile) {
		found = append(found, finding.New("no_project", p.Root+" has neither "+config.FileName+" nor "+spec.TextFile,
			"name the project's folder, or run `sluice init`"))
	}
	v.Requirements += len(specs.Requirements)
	v.Features += specs.FeatureCount()
	if specs.Matrix != nil {
		v.TraceabilityMode = "rich"
		if specs.Matrix.Legacy {
			v.TraceabilityMode = "legacy"
		}
	}
	if request.AgainstLock {
		checked, drift := specops.CheckLock(ctx, p)
		v.PacksChecked += checked
		found = append(found, drift...)
	}
	return append(found, unrepaired.Since(found)...)
}

func (v *Validation) repair(ctx context.Context, p *project.Project) error {
	var repairs []string
	_, err := edit(p, func(s *session) (files map[string][]byte, err error) {
		if err := s.number(ctx); err != nil {
			return nil, err
		}
		files, repairs, err = s.view.Spec().Repair(func(prefix string) string {
			if own := s.ownPrefix(); prefix == "REQ-" && own != "" {
				prefix += own + "-"
			}
			return s.numbers.Next(prefix)
		})
		return files, err
	})
	if err == nil {
		v.Repairs = append(v.Repairs, repairs...)
	}
	return err
}
