package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
	"sluice/internal/judge/gate"
	"sluice/internal/model/proof"
	"sluice/internal/state/project"
)

// claim is a proof on a branch that anyone may have written.
type claim struct {
	*proof.Proof
	// requirement is as the base words it, and nil for a proof of an ask, a plan or a board task.
	requirement *spec.Requirement
}

type claims []claim

func readClaims(base, head *project.View, ids []string) (all claims, found finding.List) {
	for _, id := range ids {
		claimed, err := proof.Read(head.Files, id)
		r := cmp.Or(base.Spec().Get(id), head.Spec().Get(id))
		switch {
		case err != nil:
			found = append(found, finding.From(err)...)
		case r != nil && r.Hash() != claimed.Hash:
			message := "this proves another wording of " + id + " than the base has"
			found = append(found, finding.New("stale_proof", message, "run and land it again").At(proof.Path(id), 0))
		default:
			all = append(all, claim{claimed, r})
		}
	}
	return all, found
}

// addTo asks the gate for all that the claims say was shown. It returns what is taken on their word, and what is
// plainly untrue.
func (all claims) addTo(judged *gate.Request, head *project.View, request Request) finding.List {
	for _, c := range all {
		if c.requirement != nil {
			judged.MinColor = risk.Yellow
			if !slices.Contains(judged.Requirements, c.requirement) {
				judged.Requirements = append(judged.Requirements, c.requirement)
			}
		}
	}
	var found finding.List
	for i, c := range all {
		// A plan leaves a copy of its proof for each requirement.
		if slices.ContainsFunc(all[:i], c.saysTheSame) {
			continue
		}
		isExcused := func(test string) bool { return all.othersWaive(c, test) || slices.Contains(request.Waive, test) }
		listed := slices.Concat(c.Gained, proof.TestsOf(c.Scenarios))
		judged.MustPass = append(judged.MustPass, slices.DeleteFunc(listed, isExcused)...)
		judged.FixesFault = judged.FixesFault || c.Probe.OldCodeCrashes
		judged.Mappings = append(judged.Mappings, proof.MappingsOf(c.Scenarios)...)
		found = append(found, c.takeWaivers(judged)...)
		for _, file := range c.Tests {
			if c.gainedWith(file) && !head.Files.Exists(file) && !isExcused(file) {
				message := "this lists " + file + " as gained, and the branch no longer has it"
				const fix = "put it back, have the change proved again, or excuse it with --waive"
				found = append(found, finding.New("gain_lost", message, fix).At(proof.Path(c.ID), 0))
			}
		}
	}
	return found
}

func (c claim) saysTheSame(other claim) bool {
	return c.Commit == other.Commit && slices.Equal(c.Gained, other.Gained)
}

// othersWaive reports whether another change on the branch was allowed to remove a test that this one brought.
func (all claims) othersWaive(c claim, test string) bool {
	return slices.ContainsFunc(all, func(other claim) bool {
		return !c.saysTheSame(other) && slices.ContainsFunc(other.Waivers, func(w proof.Waiver) bool {
			return slices.Contains(w.Tests, test)
		})
	})
}

// gainedWith reports whether a suite that has only an exit code is listed as gained with a file.
func (c claim) gainedWith(file string) bool {
	return slices.ContainsFunc(c.Gained, func(name string) bool {
		_, files, _ := strings.Cut(name, " with ")
		return slices.Contains(strings.Fields(strings.ReplaceAll(files, ", ", " ")), file)
	})
}

// takeWaivers takes the waivers of Gained and Caught from a proof of no requirement, and names each. That gives away
// nothing, as a branch without a proof is held to neither. A file cannot show that anyone granted the others.
func (c claim) takeWaivers(judged *gate.Request) finding.List {
	var found finding.List
	for _, w := range c.Waivers {
		if w.GrantedBy == "" || !w.IsOfRule() || len(judged.Requirements) > 0 {
			continue
		}
		judged.Asked = append(judged.Asked, w)
		message := fmt.Sprintf("taken on this proof's word: %s waived %q: %s", w.GrantedBy, w.Name, w.Reason)
		found = append(found, finding.Warn("waiver_claimed", finding.Line(message, 600), "").At(proof.Path(c.ID), 0))
	}
	return found
}

// typeOfAll returns the type that the branch as a whole is held to. Without a proof it needs no new test. If the
// gate will see proofs and marked rows, it would take those for code.
func (all claims) typeOfAll(withProofs bool) spec.Type {
	onlyTests := len(all) > 0 && !withProofs
	onlyRefactors := len(all) > 0
	for _, c := range all {
		claimed, _ := spec.ParseType(c.Type) // an unknown type is held to the most
		if c.requirement != nil {
			claimed = c.requirement.Type
		}
		wasGreen := withProofs && c.requirement == nil && c.Color == risk.Green
		if claimed.AddsBehaviour() && !wasGreen {
			return spec.Feature
		}
		onlyTests = onlyTests && claimed == spec.Test
		onlyRefactors = onlyRefactors && claimed == spec.Refactor
	}
	switch {
	case onlyTests:
		return spec.Test
	case onlyRefactors:
		return spec.Refactor
	}
	return spec.Chore
}
