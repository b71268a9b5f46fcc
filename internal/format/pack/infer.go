package pack

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	messages "github.com/cucumber/messages/go/v34"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
)

// Infer drafts a pack from the feature files at some paths, which may be folders. Each file becomes
// a requirement, or those that its tags name. With inPlace the files themselves are the templates,
// for a pack.yaml in the current folder; otherwise the draft holds copies.
func Infer(request Request, paths []string, inPlace bool) (Draft, error) {
	found, err := findFeatures(paths)
	if err != nil {
		return nil, err
	}
	request.Name = cmp.Or(request.Name, found[0].title())
	if err := request.check(); err != nil {
		return nil, err
	}
	in := inference{request.pack(), map[key]bool{}, map[string]int{}}
	in.Metadata.Language = found[0].Language
	for _, f := range found {
		for _, id := range append(taggedIDs(f.text), tagsThat(isScenarioID, f.text)...) {
			in.taken[key{"tag", id}] = true
		}
	}
	files := Draft{}
	for _, f := range found {
		target := in.unique("target", strings.TrimSuffix(f.target, ".feature"), "-") + ".feature"
		template := f.path
		if !inPlace {
			template = "templates/" + target + ".tpl"
			files[template] = []byte(f.text)
		} else if why := refusePath(template); why != "" {
			return nil, finding.Usage("usage", "a pack in the current folder cannot use this file: "+why,
				"add --out FOLDER to write a pack with a copy of it").At(f.path, 0)
		}
		in.add(f, target, template)
	}
	return in.draft(files)
}

// featureFile is a feature to infer from.
type featureFile struct {
	*feature
	path, target, text string
}

func (f featureFile) title() string {
	return cmp.Or(f.Name, strings.Join(wordsOf(strings.TrimSuffix(path.Base(f.target), ".feature")), " "))
}

func findFeatures(paths []string) ([]featureFile, error) {
	var found []featureFile
	var faults finding.List
	seen := map[string]bool{}
	for _, given := range paths {
		dir, names := given, []string(nil)
		all, err := document.Folder(dir).List(".")
		if err != nil || len(all) == 0 {
			dir = filepath.Dir(given)
			names = []string{filepath.Base(given)}
		}
		for _, name := range all {
			if strings.HasSuffix(strings.TrimSuffix(name, ".tpl"), ".feature") && refuseTarget(name) == "" {
				names = append(names, name)
			}
		}
		for _, name := range names {
			if file := fromHere(filepath.Join(dir, name)); !seen[file] {
				seen[file] = true
				f, err := readFeatureFile(file, name)
				found = append(found, f)
				faults = append(faults, finding.From(err)...)
			}
		}
	}
	if len(found) == 0 {
		return nil, finding.Usage("usage", "there is no feature file to infer from",
			"name a .feature file, or a folder with some")
	}
	return found, faults.Err()
}

// fromHere returns a path as the current folder sees it, if it lies within.
func fromHere(file string) string {
	if inside, err := filepath.Rel(realPath("."), realPath(file)); err == nil && filepath.IsAbs(file) &&
		filepath.IsLocal(inside) {
		file = inside
	}
	return filepath.ToSlash(file)
}

// readFeatureFile gives the file the place that it has under a features folder, or else name.
func readFeatureFile(file, name string) (featureFile, error) {
	doc, err := document.Read(document.Folder(path.Dir(file)), path.Base(file))
	if errors.Is(err, fs.ErrNotExist) {
		return featureFile{}, finding.New("feature_missing", "there is no such file",
			"name a .feature file, or a folder with some").At(file, 0)
	} else if err != nil {
		return featureFile{}, Within(path.Dir(file), finding.From(err))
	}
	if at := strings.LastIndex("/"+file, "/"+spec.FeaturesDir+"/"); at >= 0 {
		name = file[at+len(spec.FeaturesDir)+1:]
	}
	name = strings.TrimSuffix(name, ".tpl")
	f := featureFile{path: file, target: spec.FeaturesDir + "/" +
		strings.TrimSuffix(name, path.Ext(name)) + ".feature", text: strings.ReplaceAll(doc.Text, "\r\n", "\n")}
	if refuseTarget(f.target) != "" {
		f.target = spec.FeaturesDir + "/" + slug(name) + ".feature"
	}
	var faults finding.List
	f.feature, faults = parseFeature(file, f.text)
	if f.feature == nil {
		return f, faults
	}
	if len(f.scenarios) == 0 {
		return f, finding.New("pack_scenario_missing", "this feature has no scenario",
			"add one, with Given, When and Then").At(file, int(f.Location.Line))
	}
	return f, nil
}

// Within returns findings about the files of a folder with the folder's path in front.
func Within(dir string, found finding.List) finding.List {
	for i, f := range found {
		if f.File != "" {
			found[i].File = path.Join(filepath.ToSlash(dir), f.File)
		}
	}
	return found
}

type inference struct {
	*Pack
	taken map[key]bool
	// tried counts the ids with each prefix that are known to be taken.
	tried map[string]int
}

// claim reports whether a text is new among its kind.
func (in inference) claim(kind kind, text string) bool {
	k := key{kind, strings.ToUpper(text)}
	isNew := !in.taken[k]
	in.taken[k] = true
	return isNew
}

// unique numbers a name that is taken.
func (in inference) unique(kind kind, name, separator string) string {
	candidate := name
	for n := 2; !in.claim(kind, candidate); n++ {
		candidate = name + separator + strconv.Itoa(n)
	}
	return candidate
}

func numbered(prefix string, before int) string { return fmt.Sprintf("%s-%03d", prefix, before+1) }

// untagged takes the first id that no tag has.
func (in inference) untagged(prefix string) string {
	for ; ; in.tried[prefix]++ {
		if id := numbered(prefix, in.tried[prefix]); in.claim("tag", id) {
			return id
		}
	}
}

func (in inference) add(f featureFile, target, template string) {
	ids := taggedIDs(f.text)
	if len(ids) == 0 {
		ids = []string{in.untagged("REQ")}
	}
	scenarioID := taggedScenario(f.text, ids[0], func(id string) bool { return in.claim("row", id) })
	if scenarioID == "" {
		scenarioID = in.untagged("SCN")
	}
	for _, id := range ids {
		if in.claim(aRequirement, id) {
			in.Requirements = append(in.Requirements, f.requirement(id, len(ids) > 1))
		}
	}
	for _, written := range placeholder().FindAllString(f.text, -1) {
		if name := strings.Trim(written, "{}"); in.claim("variable", name) {
			in.Variables.Required = append(in.Variables.Required, name)
		}
	}
	u := UseCase{
		Named:       Named{ID: numbered("UC", len(in.UseCases)), Name: in.unique(aUseCase, f.title(), " ")},
		Requirement: ids[0], Command: in.unique(aCommand, typeName(f.title()), "") + "Command", Emits: f.events(),
	}
	if match := actor().FindStringSubmatch(f.Description); match != nil {
		u.Actor = match[1]
	}
	in.UseCases = append(in.UseCases, u)
	in.Commands = append(in.Commands, Message{
		Named: Named{ID: numbered("CMD", len(in.Commands)), Name: u.Command}, UseCase: u.ID,
	})
	for _, name := range u.Emits {
		if !slices.ContainsFunc(in.Events, func(e Event) bool { return e.Name == name }) {
			in.Events = append(in.Events, Event{Named: Named{ID: numbered("EVT", len(in.Events)), Name: name}})
		}
	}
	in.Scenarios = append(in.Scenarios, Scenario{
		ID: scenarioID, RequirementID: ids[0], UseCase: u.ID,
		Feature: f.title(), Scenario: cmp.Or(f.scenarios[0].Name, f.title()), Target: target, Template: template,
	})
}

// requirement words a requirement after its feature or, where it shares that, after its own scenarios.
func (f featureFile) requirement(id string, shared bool) Requirement {
	var all, own []string
	for _, s := range f.scenarios {
		all = append(all, cmp.Or(s.Name, f.title()))
		if slices.ContainsFunc(s.Tags, func(tag *messages.Tag) bool { return strings.EqualFold(tag.Name, "@"+id) }) {
			own = append(own, all[len(all)-1])
		}
	}
	if shared && len(own) > 0 {
		return Requirement{ID: id, Title: own[0], Description: f.title() + ": " + strings.Join(own, "; ") + "."}
	}
	return Requirement{ID: id, Title: f.title(), Description: cmp.Or(f.Description, strings.Join(all, "; ")+".")}
}

var (
	actor = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^\s*As (?:an?|the) (.+?)\s*(?:,| I |$)`)
	})
	eventName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b((?:[A-Z][a-z0-9]+){2,})(?:"?,? (?:event|(?:is|are|was|should be) (?:emitted|` +
			`published|raised)))|(?:event|emits?|publish(?:es)?|raises?) (?:an? |the )?"?((?:[A-Z][a-z0-9]+){2,})\b`)
	})
)

// events returns the names, such as InvoicePaid, that Then steps say are emitted.
func (f featureFile) events() []string {
	var names []string
	for _, s := range f.scenarios {
		for _, step := range s.stepsOf(messages.StepKeywordType_OUTCOME) {
			for _, match := range eventName().FindAllStringSubmatch(step.Text, -1) {
				if name := match[1] + match[2]; !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

// typeName makes VehicleEntry of "The vehicle entry at a gate". A feature's title names the subject,
// which a step, being a sentence about one example, does not.
func typeName(title string) string {
	const mostWords = 5
	joining := strings.Fields("after and at before by for from if of on or that to when with without")
	var words []string
	for _, word := range wordsOf(placeholder().ReplaceAllString(title, "")) {
		lower := strings.ToLower(word)
		if len(words) == mostWords || len(words) > 1 && slices.Contains(joining, lower) {
			break
		}
		if !slices.Contains([]string{"a", "an", "the"}, lower) {
			letters := []rune(word)
			words = append(words, string(unicode.ToUpper(letters[0]))+string(letters[1:]))
		}
	}
	return strings.Join(words, "")
}
