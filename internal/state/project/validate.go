package project

import (
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/model/proof"
)

// Validate checks the settings, the requirements and their proofs, all in one pass.
func (v *View) Validate(strictTDD bool) finding.List {
	settings, err := v.Settings()
	if err == nil {
		_, err = v.Prefix(settings)
	}
	found := v.Spec().Validate(strictTDD)
	for _, r := range v.Spec().Requirements {
		for _, missing := range v.Spec().MissingArtifacts(r) {
			// Agents move files and may not edit the matrix. Where there is a proof, the row is only out of date.
			if v.Files.Exists(proof.Path(r.ID)) {
				missing.Severity = finding.Warning
			}
			found = append(found, missing)
		}
	}
	_, debtErr := proof.ReadDebt(v.Files)
	return slices.Concat(v.Unfinished(), finding.From(err), found.Sorted(), v.ProofFaults(), finding.From(debtErr))
}
