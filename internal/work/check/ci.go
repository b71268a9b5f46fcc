package check

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/risk"
	"sluice/internal/base/shell"
	"sluice/internal/format/spec"
	"sluice/internal/judge/gate"
	"sluice/internal/model/proof"
	"sluice/internal/state/project"
)

// distrust shapes a request for a branch that anyone may have written. Its proofs are claims to be
// checked again. Its edits of protected files pass where they cannot be what gets its code through:
// on a branch without code, or where they only add requirements, mark proved rows or lower the debt.
func distrust(p *project.Project, judged *gate.Request, request Request) (finding.List, error) {
	base, err := p.At(judged.Base)
	head, headErr := p.At(judged.Head)
	deltas, diffErr := p.Repo.DiffCommits(judged.Base, judged.Head)
	err = cmp.Or(err, headErr, diffErr)
	if err != nil {
		return nil, err
	}
	settings := judged.Settings
	var protected []string
	hasCode := false
	claims := map[string]bool{}
	withoutProofs := map[string]git.Entry{}
	for _, delta := range deltas {
		name := p.FromRepo(delta.Path)
		id := strings.TrimSuffix(path.Base(name), ".json")
		switch {
		case name == proof.Path(id) && delta.New.Exists():
			claims[id], withoutProofs[delta.Path] = true, delta.Old
			judged.Excused = append(judged.Excused, name)
		case risk.Protected(settings, name):
			protected = append(protected, name)
		case !risk.IsDocument(name):
			hasCode = true
		}
	}
	claimed, found := readClaims(base, head, slices.Sorted(maps.Keys(claims)))
	found = append(found, claimed.addTo(judged, head, request)...)
	// The gate judged the work without its proofs. Marked rows are valid only beside them.
	withProofs := len(protected) > 0
	if !withProofs && len(withoutProofs) > 0 {
		if judged.Head, err = p.Repo.ScratchEdit(judged.Head, withoutProofs, judged.Head); err != nil {
			return nil, fmt.Errorf("set the branch's proofs aside: %w", err)
		}
	}
	if request.Type == "" && request.ID == "" {
		judged.Type = claimed.typeOfAll(withProofs)
	}
	for _, name := range protected {
		if !hasCode && len(claims) == 0 ||
			spec.Reads(name) && onlyAdds(base, head, claims) ||
			name == proof.DebtFile && onlyShrinks(base, head) {
			judged.Excused = append(judged.Excused, name)
		}
	}
	if slices.ContainsFunc(judged.Excused, func(name string) bool { return slices.Contains(config.Files, name) }) {
		edited, err := head.Settings()
		if err != nil {
			return nil, err
		}
		for _, what := range edited.LoosenedSince(settings) {
			found = append(found, finding.Warn("settings_loosened", "on this branch, "+what, "").At(edited.File(), 0))
		}
	}
	return found, nil
}

// onlyAdds reports whether every requirement of the base still asks the same, and is marked done
// only where it is claimed.
func onlyAdds(base, head *project.View, claims map[string]bool) bool {
	return !slices.ContainsFunc(base.Spec().Requirements, func(was *spec.Requirement) bool {
		is := head.Spec().Get(was.ID)
		sameStatus := func(a, b *spec.Row) bool { return a.Status == b.Status }
		return is == nil || is.Hash() != was.Hash() || is.Type != was.Type ||
			!claims[was.ID] && !slices.EqualFunc(was.Rows, is.Rows, sameStatus)
	})
}

func onlyShrinks(base, head *project.View) bool {
	was, err := proof.ReadDebt(base.Files)
	is, headErr := proof.ReadDebt(head.Files)
	for name, debt := range is.Checks {
		if _, excused := debt.Beyond(was.Checks[name], head.Files.Exists); !excused {
			return false
		}
	}
	isNew := func(test string) bool { return !slices.Contains(was.FailingTests, test) }
	return err == nil && headErr == nil && !slices.ContainsFunc(is.FailingTests, isNew)
}

// steering refuses a branch that changes both how the gates run and what they judge, since their
// verdict on it would be the branch's own.
func steering(report *proof.Report, allow []string) finding.List {
	var found finding.List
	steers := func(file string) bool {
		return slices.ContainsFunc(report.Sensitive, func(s risk.Sensitive) bool {
			return s.Path == file && s.SteersGates()
		})
	}
	if !slices.ContainsFunc(slices.Concat(report.Code, report.Tests), func(file string) bool {
		return !steers(file) && !risk.IsDocument(file) && !strings.HasPrefix(file, ".sluice/")
	}) {
		return nil
	}
	for _, file := range report.Sensitive {
		if file.SteersGates() && !risk.Match(allow, file.Path) {
			message := "this is changed together with the code, and " + file.Why
			fix := "change it on a branch of its own, or after reading it, pass --allow " + shell.Quote(file.Path)
			found = append(found, finding.New("gate_steered", message, fix).At(file.Path, 0))
		}
	}
	return found
}
