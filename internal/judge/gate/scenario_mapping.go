package gate

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sluice/internal/model/proof"
)

var (
	// partsMapping matches what a builder may put between a scenario and its test.
	partsMapping = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[—–→]|\s--?\s|[-=]+>|:\s|\s=\s`) })
	// runnersRemarks matches what runners print around a test's name.
	runnersRemarks = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:--- PASS:|PASS(?:ED)?\s|ok \d+ -|[✓✔√])|\([\d.]+ ?m?s\)$|\sPASSED$|\s\.\.\. ok$`)
	})
)

// testsSaid returns what a mapping names as the tests of a scenario, or "" if it is for another one.
func testsSaid(mapping proof.Mapping, s *owedScenario) string {
	// The longest wins, as a title may follow an id, and may hold a dash.
	for _, at := range slices.Backward(partsMapping().FindAllStringIndex(mapping.Text, -1)) {
		if s.isCalled(mapping.Text[:at[0]]) {
			return strings.TrimSpace(mapping.Text[at[1]:])
		}
	}
	return ""
}

// isCalled reports whether a builder's or a person's words name the scenario.
func (s *owedScenario) isCalled(said string) bool {
	title, id, requirement := lettersOf(s.Title), lettersOf(s.ID), lettersOf(s.Requirement)
	names := []string{title, id, id + title, title + id, requirement + id}
	if title != "" || len(s.requirement.Scenarios) == 1 {
		names = append(names, requirement+title)
	}
	if len(s.requirement.Scenarios) == 1 {
		names = append(names, requirement)
	}
	letters := lettersOf(said)
	return slices.ContainsFunc(names, func(name string) bool {
		return name != "" && slices.Contains([]string{name, "scenario" + name, "scenariooutline" + name}, letters)
	})
}

// mappedTo returns the tests that the latest mappings give a scenario, and the names in its mappings that fit no test.
func (w witnesses) mappedTo(s *owedScenario, mappings []proof.Mapping) (tests []witness, unknown []string, err error) {
	round := -1
	for _, mapping := range mappings {
		said := testsSaid(mapping, s)
		if said == "" || mapping.Round < round {
			continue
		}
		found, err := w.listed(said)
		switch {
		case err != nil:
			return nil, nil, err
		case len(found) == 0:
			unknown = append(unknown, said)
		case mapping.Round > round:
			tests, round = found, mapping.Round
		default:
			tests = append(tests, found...)
		}
	}
	return tests, unknown, nil
}

// listed returns the tests that a builder means by a name, or by a list of names that all fit.
func (w witnesses) listed(said string) ([]witness, error) {
	if slices.ContainsFunc(w.reported, func(test witness) bool { return test.Label == said || test.Name == said }) {
		return w.called(said)
	}
	var all []witness
	for name := range strings.SplitSeq(said, ", ") {
		found, err := w.called(name)
		if err != nil || len(found) == 0 {
			return w.called(said)
		}
		all = append(all, found...)
	}
	return all, nil
}

// called returns the tests that fit a name best.
func (w witnesses) called(said string) ([]witness, error) {
	said = strings.Trim(runnersRemarks().ReplaceAllString(strings.Trim(said, " `"), ""), " `")
	words := plainWords(said)
	if words == " " {
		return nil, nil
	}
	bareName := func(test witness) string {
		name, _, _ := strings.Cut(test.Name, "[")
		return plainWords(name)
	}
	ways := []func(witness) bool{
		func(test witness) bool { return test.Label == said },
		func(test witness) bool { return plainWords(test.ID()) == words || bareName(test) == words },
		func(test witness) bool {
			return test.File == said || strings.Contains(levelMark+nameOf(test.Test).words+levelMark, asLevels(said))
		},
		// Runners print a test's file or class before its name, each in a way of its own.
		func(test witness) bool { return proof.NamesTest(said, test.Label, test.File) },
		// Others put its groups into the name.
		func(test witness) bool { return distinctive(words) && strings.HasSuffix(bareName(test), words) },
	}
	for _, fits := range ways {
		if found := only(w.reported, fits); len(found) > 0 {
			return found, nil
		}
	}
	// Some reports name no files.
	liesThere := inFiles(w.head, []string{said})
	found := only(w.reported, func(test witness) bool { return liesThere(test.Test) })
	if len(found) > 0 && w.head.Exists(said) {
		return found, nil
	}
	return w.calledInFiles(said)
}

func asLevels(name string) string { return levelMark + inLevels(name) + levelMark }

// calledInFiles returns the test file that has a name, or else the first in which it stands.
func (w witnesses) calledInFiles(said string) ([]witness, error) {
	files, err := w.files()
	if err != nil {
		return nil, err
	}
	isNamed := func(f testFile) bool { return strings.Contains(said, f.name) }
	if slices.ContainsFunc(files, isNamed) {
		files = slices.DeleteFunc(slices.Clone(files), func(f testFile) bool { return !isNamed(f) })
	}
	for _, file := range files {
		if said == file.name || said == path.Base(file.name) {
			return []witness{file.witness(file.name, file.isChanged)}, nil
		}
	}
	for _, name := range ownNames(said) {
		for _, file := range files {
			if words := plainWords(name); words != " " && strings.Contains(plainWords(file.text), words) {
				return []witness{file.witness(file.name+" > "+name, file.isChanged)}, nil
			}
		}
	}
	return nil, nil
}

// ownNames returns what of a printed name may stand in the test's source, the most telling first.
func ownNames(said string) []string {
	names := []string{said}
	own := said
	for _, separator := range []string{" > ", " › ", "::"} {
		if at := strings.LastIndex(own, separator); at >= 0 {
			own = own[at+len(separator):]
		}
	}
	names = append(names, own)
	own, _, _ = strings.Cut(own, " (") // unittest adds the class
	own, _, _ = strings.Cut(own, "[")
	if !strings.Contains(own, " ") && len(path.Ext(own)) > len(".java") {
		own = path.Ext(own)[1:]
	}
	return append(names, own, path.Base(own))
}
