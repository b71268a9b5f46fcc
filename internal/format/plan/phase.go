package plan

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// linkPhases makes each GSD plan wait for those that it names, or else for the earlier waves. As in
// GSD, only plans of one phase count, and phases run in order.
func linkPhases(source document.Source, parts []*Plan) {
	phases := map[string][]*Plan{}
	for _, part := range parts {
		if part.Format == GSD {
			phases[path.Dir(part.Files[0])] = append(phases[path.Dir(part.Files[0])], part)
		}
	}
	for _, plans := range phases {
		byID, byWave := map[string]*Plan{}, map[int][]*Plan{}
		for _, part := range plans {
			phase, own := splitPlanID(part.gsd.id)
			wave, _ := strconv.Atoi(part.gsd.wave)
			byID[phase+"-"+own] = part
			byWave[wave] = append(byWave[wave], part)
		}
		for _, part := range plans {
			first := part.Tasks[0]
			before := part.namedPlans(source, byID)
			if wave, _ := strconv.Atoi(part.gsd.wave); len(before) == 0 {
				for earlier := 0; earlier < min(wave, len(plans)+1); earlier++ {
					if earlier > 0 || slices.ContainsFunc(byWave[0], func(other *Plan) bool {
						return other.gsd.wave != ""
					}) {
						before = append(before, byWave[earlier]...)
					}
				}
			}
			for _, other := range before {
				first.after = append(first.after, other.Tasks[len(other.Tasks)-1])
			}
		}
	}
}

// namedPlans returns the plans that depends_on names, and reports those that are missing.
func (p *Plan) namedPlans(source document.Source, byID map[string]*Plan) []*Plan {
	var named []*Plan
	ownPhase, _ := splitPlanID(p.gsd.id)
	first := p.Tasks[0]
	for _, need := range p.gsd.needs {
		phase, own := splitPlanID(need)
		if phase == "" || ownPhase == "" && byID["-"+own] != nil {
			phase = ownPhase
		}
		switch other := byID[phase+"-"+own]; {
		case other != nil:
			if other != p || strings.Contains(need, "-") { // a bare number may be a phase's
				named = append(named, other)
			}
		case phase != ownPhase || own == "" || first.Done || !strings.Contains(need, "-"):
		case source.Exists(path.Join(path.Dir(first.File), planNumber().FindString(need)+"-SUMMARY.md")):
		case len(byID) > 1:
			p.faults = append(p.faults, finding.New("unknown_dependency",
				fmt.Sprintf("plan %s depends on %q, which is not in its phase", p.gsd.id, need),
				"name a plan of this phase, or remove the dependency").At(first.File, 1))
		default:
			p.faults = append(p.faults, finding.Warn("unmet_dependency",
				fmt.Sprintf("plan %s depends on %s, which has no summary yet", p.gsd.id, need),
				"name the phase's folder, to run its plans in order").At(first.File, 1))
		}
	}
	return named
}

// splitPlanID reads "03-02", "03-02-PLAN.md", "03-cache/02" or "02" as numbers without their zeros.
func splitPlanID(id string) (phase, own string) {
	numbers := phaseOrPlan().FindAllString(strings.ToLower(path.Base(id)), -1)
	if len(numbers) == 1 && strings.Contains(id, "/") {
		numbers = append(phaseOrPlan().FindAllString(path.Base(path.Dir(id)), 1), numbers...)
	}
	for i := range numbers {
		numbers[i] = strings.TrimLeft(numbers[i][:len(numbers[i])-1], "0") + numbers[i][len(numbers[i])-1:]
	}
	switch len(numbers) {
	case 0:
		return "", ""
	case 1:
		return "", numbers[0]
	}
	return numbers[0], numbers[1]
}

var phaseOrPlan = pattern(`\b\d+(?:\.\d+)?[a-z]?\b`)
