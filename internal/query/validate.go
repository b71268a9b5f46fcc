package query

import (
	"slices"

	"sluice/internal/config"
	"sluice/internal/finding"
	"sluice/internal/project"
	"sluice/internal/proof"
	"sluice/internal/spec"
)

// Validation says what was validated. What was found stands beside it.
type Validation struct {
	ProjectDir   string `json:"projectDir"`
	Passed       bool   `json:"passed"`
	Requirements int    `json:"requirements"`
	Features     int    `json:"features"`
	StrictTDD    bool   `json:"strictTdd"`
}

// Validate checks the settings, the requirements and their proofs, all in one pass.
func Validate(p *project.Project, strictTDD bool) (Validation, finding.List) {
	view := p.OnDisk()
	settings, err := view.Settings()
	if err == nil {
		_, err = view.Prefix(settings)
	}
	found := append(finding.From(err), view.Spec().Validate(strictTDD)...)
	_, err = proof.ReadDebt(view.Files)
	found = slices.Concat(found, view.ProofFaults(), finding.From(err))
	requirements := len(view.Spec().Requirements)
	if len(found) == 0 && requirements == 0 && !view.Files.Exists(config.FileName) && !view.Files.Exists(spec.TextFile) {
		found = append(found, finding.New("no_project", p.Root+" has neither "+config.FileName+" nor "+spec.TextFile, "name the project's folder, or run `sluice init`"))
	}
	return Validation{p.Root, !found.Failed(), requirements, view.Spec().FeatureCount(), strictTDD}, found
}
