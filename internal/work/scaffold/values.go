package scaffold

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
)

const (
	nameKey     = "PROJECT_NAME"
	slugKey     = "PROJECT_SLUG"
	typeKey     = "PROJECT_TYPE"
	passwordKey = "DATABASE_PASSWORD"
)

// required holds the keys that every config needs, with sample values.
var required = []config.Variable{
	{Name: nameKey, Value: "New Project"},
	{Name: slugKey, Value: "new-project"},
	{Name: typeKey, Value: "backend"},
	{Name: "DOMAIN", Value: "to be described"},
	{Name: "STACK", Value: "to be chosen"},
	{Name: "API_STYLE", Value: "REST"},
	{Name: "TESTING", Value: "Gherkin scenarios and unit tests"},
}

// inert holds the keys from which csda writes files and Sluice does not.
var inert = []struct {
	keys      []string
	why, then string
}{
	{
		[]string{"MODULES"},
		"no sample features are written",
		"add requirements with `sluice specops add` or `sluice req add`",
	},
	{
		[]string{"DOCKER_SUPPORT", "DEVCONTAINER_SUPPORT", "ENVIRONMENTS", "DEFAULT_ENV"},
		"no Docker or .env files are written", "ask for them in the bootstrap step",
	},
	{
		[]string{
			"DATASTORE", "DATABASE_ENGINE", "DATABASE_VERSION", "DATABASE_IMAGE", "DATABASE_HOST", "DATABASE_PORT",
			"DATABASE_PORT_DEV",
			"DATABASE_CONTAINER_PORT", "DATABASE_PORT_FEATURE", "DATABASE_PORT_PROD", "DATABASE_NAME", "DATABASE_USER",
		},
		"no database is set up", "ask for it in the bootstrap step",
	},
}

// values are a new project's variables, each one line of text.
type values []config.Variable

func (v values) find(name string) config.Variable {
	if at := slices.IndexFunc(v, func(one config.Variable) bool { return one.Name == name }); at >= 0 {
		return v[at]
	}
	return config.Variable{}
}

func (v values) get(name string) string { return v.find(name).Value }

// readValues reads and checks a config in one pass. A skeleton answers for the stack and the tests.
func readValues(file string, kit skeleton) (values, finding.List) {
	given := slices.DeleteFunc(values(slices.Clone(required)), func(v config.Variable) bool {
		return kit.values[v.Name] != ""
	})
	var found finding.List
	if file != "" {
		doc, err := readConfig(file)
		if err != nil {
			return nil, finding.From(err)
		}
		given, found = config.ParseProject(doc)
		if len(given) == 0 && found.Failed() {
			return nil, found
		}
	}
	c := checker{file: file, found: found}
	for _, v := range given {
		c.take(v)
	}
	for _, sample := range required {
		c.require(sample, given.find(sample.Name).Line, kit.values[sample.Name])
	}
	c.noteInert()
	slices.SortStableFunc(c.found, func(a, b finding.Finding) int { return a.Line - b.Line })
	return c.values, c.found
}

func readConfig(file string) (*document.Document, error) {
	raw, err := document.Folder(filepath.Dir(file)).ReadFile(filepath.Base(file))
	if os.IsNotExist(err) {
		return nil, finding.Usage("no_config", "there is no file "+file,
			"name a project.yaml, or have a sample one written: sluice init --yes")
	} else if err != nil {
		return nil, finding.Usage("unreadable_file", "cannot be read: "+err.Error(),
			"name a readable text file").At(file, 0)
	}
	doc, err := document.Decode(file, raw)
	if err != nil {
		fault := finding.From(err)[0]
		fault.Usage = true
		return nil, fault
	}
	return doc, nil
}

// checker gathers the sound values of a config, and what there is to say about it.
type checker struct {
	file   string
	values values
	found  finding.List
}

func (c *checker) add(line int, f finding.Finding) { c.found = append(c.found, f.At(c.file, line)) }

func knownKeys() []string {
	keys := []string{"LANG", passwordKey}
	for _, v := range required {
		keys = append(keys, v.Name)
	}
	for _, group := range inert {
		keys = append(keys, group.keys...)
	}
	return keys
}

func (c *checker) take(v config.Variable) {
	v.Value = strings.Join(strings.Fields(v.Value), " ")
	if v.Name == typeKey {
		v.Value = strings.ToLower(v.Value)
	}
	switch known := knownKeys(); {
	case !slices.Contains(known, v.Name):
		fix := "remove it; a pack's own variables go to `sluice specops add --var`"
		if closest := finding.Closest(v.Name, known); closest != "" {
			fix = fmt.Sprintf("did you mean %s?", closest)
		}
		c.add(v.Line, finding.Warn("unknown_key", fmt.Sprintf("unknown key %q, which is left out", v.Name), fix))
	case v.Value == "":
	case v.Name == passwordKey:
		c.add(v.Line, finding.Note("no_effect", passwordKey+" is written nowhere, so that it is never committed", ""))
	default:
		if why, fix := objection(v); why != "" {
			c.add(v.Line, finding.Usage("bad_value",
				fmt.Sprintf("%s %s: %q", v.Name, why, finding.Line(v.Value, 80)), fix))
		}
		c.values = append(c.values, v)
	}
}

// objection says what is wrong with a value, if anything.
func objection(v config.Variable) (why, fix string) {
	switch {
	case strings.ContainsFunc(v.Value, unicode.IsControl):
		return "holds a control character", "remove it"
	case spec.Placeholder().MatchString(v.Value):
		return "holds a placeholder that was never filled in", "write the value itself"
	case v.Name == slugKey && !regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,99}$`).MatchString(v.Value):
		return "cannot name a folder and a package", "use up to 100 lower-case letters, digits and dashes, " +
			"and start with no dash"
	case v.Name == typeKey && !slices.Contains([]string{"backend", "frontend", "mobile"}, v.Value):
		return "is not a type of project", "use backend, frontend or mobile"
	}
	return "", ""
}

// require sees to a required key, which may stand empty on a line.
func (c *checker) require(sample config.Variable, line int, fallback string) {
	switch {
	case c.values.get(sample.Name) != "":
	case fallback != "":
		c.values = append(c.values, config.Variable{Name: sample.Name, Value: fallback})
	default:
		c.add(cmp.Or(line, 1), finding.Usage("missing_key", sample.Name+" has no value",
			fmt.Sprintf("give it one, such as %q", sample.Value)))
	}
}

// noteInert says which of the keys ask for something that will not be there.
func (c *checker) noteInert() {
	for _, group := range inert {
		asked := slices.DeleteFunc(slices.Clone(c.values), func(v config.Variable) bool {
			return !slices.Contains(group.keys, v.Name) || strings.EqualFold(v.Value, "false") ||
				strings.EqualFold(v.Value, "none")
		})
		var names []string
		for _, v := range asked {
			names = append(names, v.Name)
		}
		if len(asked) > 0 {
			c.add(asked[0].Line, finding.Note("no_effect",
				strings.Join(names, ", ")+": only recorded in the brief; "+group.why, group.then))
		}
	}
	if lang := c.values.find("LANG"); lang.Value != "" && !strings.HasPrefix(strings.ToLower(lang.Value), "en") {
		c.add(lang.Line, finding.Note("no_effect",
			"LANG: only recorded in the brief; the files are written in English", ""))
	}
}

// saved returns the values as a project.yaml, in which each is text.
func (v values) saved() []byte {
	out := []byte("# What this project was scaffolded from. Packs take their variables from here.\n")
	for _, one := range v {
		quoted := "'" + strings.ReplaceAll(one.Value, "'", "''") + "'"
		if !strings.ContainsAny(one.Value, `"\`) {
			quoted = `"` + one.Value + `"`
		}
		out = fmt.Appendf(out, "%s: %s\n", one.Name, quoted)
	}
	return out
}
