package project

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/model/proof"
)

// Standing is where a requirement stands.
type Standing struct {
	*spec.Requirement
	Category spec.Category
	Has      spec.Presence
	Proved   bool // it has a proof of its current wording
	ByHand   bool // it is done on a person's word alone
}

// Standing weighs a requirement's proof, a person's note, its rows and its files, in that order.
func (v *View) Standing(r *spec.Requirement) (Standing, error) {
	s := Standing{Requirement: r}
	s.Category, s.Has = v.Spec().Survey(r)
	if r.Deprecated() {
		return s, nil
	}
	proved, marked, err := v.doneHashes(r)
	switch {
	case err != nil, proved == "" && marked == "":
	case proved == r.Hash():
		s.Category, s.Proved = spec.Done, true
	case s.Category == spec.NeedsFeature:
	case marked == r.Hash():
		s.Category = spec.Done
	default:
		s.Category = spec.Stale
	}
	s.ByHand = s.Category == spec.Done && !s.Proved
	return s, err
}

// doneHashes returns the wordings of a requirement that were proved and marked by hand. A mark
// lapses when the rows no longer say that it is done.
func (v *View) doneHashes(r *spec.Requirement) (proved, marked string, err error) {
	names, err := v.proved()
	if _, found := slices.BinarySearch(names, proof.Path(r.ID)); found {
		p, err := proof.Read(v.Files, r.ID)
		if err != nil {
			return "", "", err
		}
		proved = p.Hash
	}
	if err != nil {
		return "", "", err
	}
	names, err = v.marked()
	if _, found := slices.BinarySearch(names, proof.ByHandPath(r.ID)); found && (len(r.Rows) == 0 || r.MarkedDone()) {
		note, err := proof.ReadByHand(v.Files, r.ID)
		return proved, note.Hash, err
	}
	return proved, "", err
}

// Standings returns the standing of every requirement, and what is wrong with their proofs.
func (v *View) Standings() ([]Standing, finding.List) { return v.standings() }

func (v *View) weighAll() ([]Standing, finding.List) {
	var faults finding.List
	standings := make([]Standing, len(v.Spec().Requirements))
	for i, r := range v.Spec().Requirements {
		var err error
		standings[i], err = v.Standing(r)
		faults = append(faults, finding.From(err)...)
	}
	return standings, slices.Clip(faults)
}

// ProofFaults returns what is wrong with the proofs and the notes of what was marked by hand.
func (v *View) ProofFaults() finding.List {
	proved, provedErr := v.proved()
	marked, markedErr := v.marked()
	faults := append(finding.From(provedErr), finding.From(markedErr)...)
	for _, name := range slices.Concat(proved, marked) {
		var err error
		switch id := strings.TrimSuffix(path.Base(name), ".json"); name {
		case proof.Path(id):
			_, err = proof.Read(v.Files, id)
		case proof.ByHandPath(id):
			_, err = proof.ReadByHand(v.Files, id)
		}
		faults = append(faults, finding.From(err)...)
	}
	return faults
}

// ProofFiles returns the paths of all proofs.
func (v *View) ProofFiles() ([]string, error) { return v.proved() }
