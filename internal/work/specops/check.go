package specops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/state/project"
)

// CheckLock reports the packs' requirements that the project lost or changed. It reads the
// baselines, and so needs no network.
func CheckLock(_ context.Context, p *project.Project) (packsChecked int, found finding.List) {
	view := p.OnDisk()
	packs, err := Installed(view.Files)
	if err != nil {
		return 0, finding.From(err)
	}
	m, err := readManifest(view.Files)
	if err != nil {
		return 0, finding.From(err)
	}
	for _, e := range packs {
		base, err := readBaseline(view.Files, e.Name(), m.Packs[e.Name()])
		switch {
		case err != nil:
			found = append(found, finding.From(err)...)
		case len(base) == 0:
			found = append(found, finding.New("pack_baseline_missing",
				fmt.Sprintf("%s has no baseline in %s to compare with", e.Name(), baselineDir),
				"run `sluice specops sync`, and commit .specops").At(LockFile, 0))
		default:
			packsChecked++
			found = append(found, drift(e, spec.Load(base), view.Spec())...)
		}
	}
	return packsChecked, found
}

func drift(e Entry, locked, local *spec.Spec) finding.List {
	if locked.Matrix == nil {
		return nil
	}
	var found finding.List
	from := fmt.Sprintf("%s %s", e.Name(), e.Version)
	fix := "restore its rows from " + baselineDir + e.Name() + "/" + spec.MatrixFile +
		", or run `sluice specops sync --force`"
	for _, want := range locked.Requirements {
		have := local.Get(want.ID)
		if have == nil {
			missing := finding.New("pack_requirement_missing", fmt.Sprintf("%s of %s has no row", want.ID, from),
				fix).At(spec.MatrixFile, 0)
			if len(want.ScenarioIDs()) == 0 { // csda gives it none
				missing.Severity = finding.Warning
			}
			found = append(found, missing)
			continue
		}
		var lost []string
		for _, row := range want.Rows {
			if !slices.ContainsFunc(have.Rows, func(other *spec.Row) bool {
				return bare(row.ScenarioID) == "" || bare(other.ScenarioID) == bare(row.ScenarioID) &&
					slices.Equal(other.FeatureFiles(), row.FeatureFiles())
			}) {
				lost = append(lost, row.ScenarioID+" in "+strings.Trim(row.Feature, "`"))
			}
		}
		if len(lost) > 0 {
			found = append(found, finding.New("pack_requirement_drifted",
				fmt.Sprintf("%s has %s in %s, and no row here says so", want.ID, finding.Some(lost, 3), from),
				fix).At(have.File, have.Line))
		}
	}
	return found
}

// EachCached visits the files of each installed pack, or the reason why they are not at hand without the network.
func EachCached(
	ctx context.Context, p *project.Project, visit func(name string, files document.Source, err error),
) error {
	_, err := transact(ctx, p, Options{DryRun: true, Offline: true}, func(s *session) error {
		s.looking = true
		for _, e := range s.lock.Packs {
			files, _, err := s.open(ctx, e)
			visit(e.Name()+" "+e.Version, files, err)
		}
		return nil
	})
	return err
}
