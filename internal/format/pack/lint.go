package pack

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
)

// Lint returns all that is wrong with a pack, by file and line; files are relative to the pack.
// Weak scenarios, TODOs and stack-specific text are warnings, and with strict errors.
func Lint(source document.Source, strict bool) finding.List {
	p, r := read(source)
	if p == nil {
		return r.List
	}
	l := linter{p, r.failDangling(), strict}
	l.requirements()
	l.scenarios()
	l.outputs()
	l.values(p.node)
	return l.sorted()
}

// failDangling makes an error of every dangling reference, also of those that Load lets pass.
func (r *report) failDangling() *report {
	for i, f := range r.List {
		if f.Code == danglingCode {
			r.List[i].Severity = finding.Error
		}
	}
	return r
}

type linter struct {
	*Pack
	*report
	strict bool
}

func (l linter) add(f finding.Finding) { l.List = append(l.List, f) }

// weak reports what would install, but make for poor work.
func (l linter) weak(file string, line int, code, message, fix string) {
	f := finding.Warn(code, message, fix).At(file, line)
	if l.strict {
		f.Severity = finding.Error
	}
	l.add(f)
}

func (l linter) requirements() {
	covered := l.taggedFeatures()
	used := map[key]bool{}
	for _, s := range l.Scenarios {
		covered[s.RequirementID] = s
		if s.Status == "Verified" || s.Status == "Released" {
			l.warn(s.lineOf("status"), "pack_starts_done",
				s.ID+" would count as done in a project that has not built it", "set its status to Draft")
		}
	}
	for _, ref := range l.references() {
		used[ref.to] = true
	}
	for _, r := range l.Requirements {
		_, hasScenario := covered[r.ID]
		message := r.ID + " has no scenario, so nothing says when it is met"
		fix := "add an entry to scenarios with requirement_id: " + r.ID
		switch {
		case r.ID == "":
		case !isRequirementID(r.ID):
			l.fail(r.Line(), "bad_requirement_id",
				fmt.Sprintf("%q is not a requirement's id, so it would never be built", r.ID),
				"write it as REQ-001 or REQ-PAY-001")
		case r.Title == "":
			l.weak(File, r.Line(), "pack_requirement_untitled", r.ID+" has no title",
				"say in a title what must be true")
		case hasScenario || r.Status == deprecated:
		case used[key{aRequirement, r.ID}]:
			l.warn(r.Line(), "pack_requirement_uncovered", message, fix)
		default:
			l.weak(File, r.Line(), "pack_requirement_uncovered", message, fix)
		}
	}
}

func (l linter) outputs() {
	for _, file := range l.files() {
		if file.Target == spec.MatrixFile || slices.Contains(modelFiles(), file.Target) {
			l.warn(file.lineOf("target"), "pack_output_replaced",
				file.Target+" is generated from pack.yaml, so this template is not used", "choose another target")
		}
		if ofBuild(file.Target) {
			l.weak(File, file.lineOf("target"), "pack_stack_specific", file.Target+" belongs to one stack's build",
				"leave it to the project")
		}
		line := 0
		for text := range strings.Lines(l.templates[file.Template]) {
			line++
			l.text(path.Clean(file.Template), line, text, file.Target != spec.RulesFile)
		}
	}
}

// values checks the text in pack.yaml, but not its comments.
func (l linter) values(node *document.Node) {
	l.text(File, node.Line(), node.Text(), true)
	for _, item := range node.Items() {
		l.values(item)
	}
	for _, field := range node.Fields() {
		l.values(field.Value)
	}
}

var (
	todo = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(TODO|FIXME)\b`) })
	// stackWord leaves out names that are also plain words, such as Go, React, Rust and Spring.
	stackWord = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{(STACK|TESTING)\}\}|\b(Spring (Boot|Data|MVC|Security)|Quarkus|Micronaut|` +
			`Hibernate|JPA|JUnit|Mockito|Maven|Gradle|` +
			`Kotlin|Java \d+|TypeScript|Node\.js|NestJS|Next\.js|Express\.js|Vitest|Django|FastAPI|SQLAlchemy|` +
			`[Pp]ytest|Golang|godog|` +
			`Ruby on Rails|RSpec|Laravel|PHPUnit|ASP\.NET|Entity Framework)\b|@(Autowired|RestController|` +
			`Transactional)\b|` +
			"```(java|kotlin|go|python|ts|typescript|js|javascript|csharp|ruby|rust|php)\\b")
	})
	nearPlaceholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{ *[A-Za-z]\w* *\}\}`) })
)

func (l linter) text(file string, line int, text string, neutral bool) {
	if word := todo().FindString(text); word != "" {
		l.weak(file, line, "pack_todo", "a "+word+" is left here", "replace it with the real text")
	}
	if word := stackWord().FindString(text); neutral && word != "" {
		l.weak(file, line, "pack_stack_specific", fmt.Sprintf("%q ties the specs to one stack", word),
			"move it to the template of "+spec.RulesFile)
	}
	for _, written := range nearPlaceholder().FindAllString(text, -1) {
		name := strings.ToUpper(strings.Trim(written, "{ }"))
		switch exact, declared := written == "{{"+name+"}}", slices.Contains(l.Variables.Required, name); {
		case exact && !declared:
			l.add(finding.Warn("pack_variable_undeclared", written+" is used but not declared",
				"add "+name+" to variables.required").At(file, line))
		case !exact && declared:
			l.weak(file, line, "pack_variable_misspelled", written+" is never filled in", "write {{"+name+"}}")
		}
	}
}
