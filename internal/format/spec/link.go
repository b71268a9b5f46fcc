package spec

import (
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// linkScenarios gives each requirement its scenarios. One that names requirements or scenario ids,
// in a tag or its title, belongs to those; any other belongs to all whose rows name its file.
func (s *Spec) linkScenarios(names []string) {
	byFile := make(map[string][]*Requirement, len(s.features))
	byScenarioID := make(map[string][]*Requirement, len(s.Requirements))
	for _, r := range s.Requirements {
		for _, file := range r.FeatureFiles() {
			byFile[file] = append(byFile[file], r)
		}
		for _, id := range r.ScenarioIDs() {
			byScenarioID[id] = append(byScenarioID[id], r)
		}
	}
	links := 0
	ofFile := make(map[*Requirement]*feature, len(s.Requirements))
	for _, name := range names {
		f := s.features[name]
		if f == nil {
			continue // it is gone, or no plain file
		}
		s.Faults = append(s.Faults, f.fault...)
		for _, r := range byFile[name] {
			ofFile[r] = f
		}
		for _, scenario := range f.scenarios {
			var owners []*Requirement
			for _, t := range scenario.tags {
				if r := s.Get(t.name); r != nil {
					owners = append(owners, r)
				}
			}
			// A title may mention any requirement, so it only chooses among those of the file.
			for _, label := range scenario.labels() {
				for _, r := range append([]*Requirement{s.byID[label]}, byScenarioID[label]...) {
					if r != nil && ofFile[r] == f {
						owners = append(owners, r)
					}
				}
			}
			if len(owners) == 0 {
				owners = byFile[name]
			}
			links += len(owners)
			if links > mostLinks {
				s.Faults = append(s.Faults, tooManyLinks(name))
				return
			}
			for _, r := range owners {
				if r.lastScenario() != scenario {
					r.Scenarios = append(r.Scenarios, scenario)
				}
			}
		}
		for _, r := range byFile[name] {
			if last := r.lastScenario(); last != nil && last.feature == f {
				continue
			}
			links += len(f.scenarios)
			if links > mostLinks {
				s.Faults = append(s.Faults, tooManyLinks(name))
				return
			}
			r.Scenarios = append(r.Scenarios, f.scenarios...)
		}
	}
}

// mostLinks bounds the pairs of a requirement and a scenario, of which a shared file makes the product.
const mostLinks = 1_000_000

func tooManyLinks(file string) finding.Finding {
	return document.TooLarge(file, 1, "with this file, the requirements have more than 1,000,000 scenarios together",
		"tag each scenario with its requirement's id, or split the file")
}

func (r *Requirement) lastScenario() *Scenario {
	if len(r.Scenarios) == 0 {
		return nil
	}
	return r.Scenarios[len(r.Scenarios)-1]
}

// labels returns the words of a scenario's title and tags that could be ids.
func (sc *Scenario) labels() []string {
	var labels []string
	for word := range strings.FieldsFuncSeq(sc.Name, func(r rune) bool { return !isIDChar(r) }) {
		if strings.Contains(word, "-") {
			labels = append(labels, word)
		}
	}
	for _, t := range sc.tags {
		labels = append(labels, t.name)
	}
	return labels
}

// readTags applies @after:, @type: and @breaking.
func (s *Spec) readTags(r *Requirement) {
	seen := map[string]bool{}
	apply := func(file string, tags []tag) {
		for _, t := range tags {
			if !seen[t.name] {
				seen[t.name] = true
				s.applyTag(r, t, file)
			}
		}
	}
	apply(TextFile, s.text.defined[r.ID].tags)
	for _, scenario := range r.Scenarios {
		apply(scenario.feature.name, scenario.tags)
	}
}

func (s *Spec) applyTag(r *Requirement, t tag, file string) {
	switch key, value, _ := strings.Cut(t.name, ":"); strings.ToLower(key) {
	case "after":
		for id := range strings.SplitSeq(value, ",") {
			s.addDependency(r, id, file, t.line)
		}
	case "type":
		var err error
		r.Type, err = ParseType(value)
		if err != nil {
			s.Faults = append(s.Faults, finding.From(err)[0].At(file, t.line))
		}
	case "breaking":
		r.Breaking = true
	}
}

func (s *Spec) addDependency(r *Requirement, id, file string, line int) {
	parent := s.Get(id)
	switch {
	case parent == nil:
		fix := "name a requirement that exists, as in @after:" + s.Requirements[0].ID
		s.fault("unknown_dependency", fmt.Sprintf("%s comes after %q, and there is no such requirement", r.ID, id),
			fix, file, line)
	case parent == r && s.sharesFile(r, file):
		// A feature's tag that is meant for the file's other requirements.
	case !slices.Contains(r.After, parent.ID):
		r.After = append(r.After, parent.ID)
		r.afterPlaces = append(r.afterPlaces, finding.Finding{File: file, Line: line})
	}
}

// sharesFile reports whether a feature file is also another requirement's.
func (s *Spec) sharesFile(r *Requirement, file string) bool {
	if s.usersOf == nil {
		s.usersOf = map[string][]*Requirement{}
		for _, user := range s.Requirements {
			for _, name := range user.FeatureFiles() {
				s.usersOf[name] = append(s.usersOf[name], user)
			}
		}
	}
	return slices.ContainsFunc(s.usersOf[file], func(other *Requirement) bool { return other != r })
}

// checkOrder reports each dependency cycle once.
func (s *Spec) checkOrder() {
	const longestShown = 20
	done, depth := map[*Requirement]bool{}, map[string]int{}
	var path []string
	var visit func(r *Requirement)
	visit = func(r *Requirement) {
		path = append(path, r.ID)
		if len(r.After) > 0 {
			depth[r.ID] = len(path)
			defer delete(depth, r.ID)
		}
		for i, id := range r.After {
			if depth[id] > 0 {
				cycle := path[depth[id]-1:]
				if len(cycle) > longestShown {
					cycle = slices.Concat(cycle[:longestShown-1], []string{"…", r.ID})
				}
				s.fault("dependency_cycle",
					"these requirements wait for each other: "+strings.Join(cycle, " → ")+" → "+id,
					"remove one of their @after tags", r.afterPlaces[i].File, r.afterPlaces[i].Line)
			} else if !done[s.byID[id]] {
				visit(s.byID[id])
			}
		}
		path, done[r] = path[:len(path)-1], true
	}
	for _, r := range s.Requirements {
		if len(r.After) > 0 && !done[r] {
			visit(r)
		}
	}
}
