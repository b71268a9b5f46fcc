package plan

import (
	"cmp"
	"fmt"
	"html"
	"path"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

var (
	taskElement    = pattern(`^(?:<tasks>\s*)?<task[\s>]`)
	checkpointType = pattern(`\btype\s*=\s*\W?(?:checkpoint|manual|human)`)
	nameAttribute  = pattern(`\b(?:name|title)\s*=\s*"([^"]*)"`)
	taskPrefix     = pattern(`^\W*task\s*[\d.-]*\d[a-z]?\b`)
	planWord       = pattern(`^(.*)(plan)(.*)$`)
	planNumber     = pattern(`^\d+[a-z]?(?:\.\d+)?(?:-\d+[a-z]?\b)?`)
	endsRed        = pattern(`(?-i:\bRED\b)|\b(?:tests?|specs?|they|all|suite) (?:\w+ ){0,3}fail(?:ing)?\b|` +
		`\bfailing tests?\b|\bexpected to fail`)
	endsGreen = pattern(`\b(?:green|pass(?:es|ing)?)\b`)
)

// gsdPlan is what ties one GSD plan to the others of its phase.
type gsdPlan struct {
	id    string
	wave  string
	needs []string
}

func isTaskElement(line document.Line) bool {
	return strings.HasPrefix(line.Content, "<") && taskElement().MatchString(line.Content+" ")
}

func isFeatureElement(line document.Line) bool {
	return strings.HasPrefix(strings.ToLower(line.Content), "<feature>")
}

func hasGSDFrontMatter(f *file) bool {
	front := document.FrontMatter(f.lines)
	return front["phase"] != nil &&
		(front["wave"] != nil || front["files_modified"] != nil || front["plan"] != nil && isGSDName(f.name))
}

// readGSD reads one of GSD's plans. Its tasks run in order, and are done when it has a summary.
func readGSD(f *file) *Plan {
	front := document.FrontMatter(f.lines)
	p, rest := readElements(f)
	p.gsd = gsdPlan{gsdID(f.name), strings.Join(front["wave"], ""), front["depends_on"]}
	objective := cmp.Or(inner(rest, "objective"), p.Goal)
	p.Goal = ""
	p.Title = cmp.Or(titleOf(document.Lines(rest)),
		p.gsd.id+": "+finding.Line(strings.SplitN(objective, "\n", 2)[0], 80))
	if truths := front["must_haves.truths"]; len(truths) > 0 {
		p.Criteria = paragraphs(p.Criteria, "- "+strings.Join(truths, "\n- "))
	}
	verification := inner(rest, "verification")
	constraints := inner(rest, "constraints")
	p.Criteria = paragraphs(p.Criteria, inner(rest, "success_criteria"), verification)
	p.Verify = append(p.Verify, gsdCommands(verification)...)
	p.Constraints = paragraphs(p.Constraints, constraints)
	p.Forbidden = append(p.Forbidden, forbiddenIn(document.Lines(constraints))...)

	const longestContext = 6000
	cites := []citation{
		{"The plan's objective", bounded(objective, longestCitation, f.name)},
		{"Context", bounded(p.readContext(f, rest), longestContext, f.name)},
	}
	var claims []string
	for _, word := range front["files_modified"] {
		claims = append(claims, listedPaths(word)...)
	}
	summary := summaryName(f.name)
	done := f.source.Exists(summary)
	for i, t := range p.Tasks {
		t.label = fmt.Sprintf("%s.%d", p.gsd.id, i+1)
		t.summary = summary
		t.Done = done
		t.boxes = nil
		t.cites = cites
		t.claims = claims
		t.lane = path.Dir(f.name)
		t.needs, t.parent, t.children = nil, nil, nil
		t.inOrder = len(claims) == 0 && front["depends_on"] == nil && p.gsd.wave == ""
		if len(t.Paths) == 0 && !t.Manual {
			t.Paths = claims
		}
		if i > 0 {
			t.after = []*Task{p.Tasks[i-1]}
		}
	}
	return p
}

// readElements returns the tasks, and the text around them. A test-first plan has a feature in
// their place, and some plans have headings.
func readElements(f *file) (*Plan, string) {
	elements := document.Elements(f.text, "task")
	if len(elements) == 0 {
		elements = document.Elements(f.text, "feature")
	}
	if len(elements) == 0 {
		return readHeadings(f), f.text
	}
	p := &Plan{}
	var rest strings.Builder
	from, line := 0, 1
	for _, element := range elements {
		height := strings.Count(f.text[element.Start:element.End], "\n")
		rest.WriteString(f.text[from:element.Start] + strings.Repeat("\n", height))
		line += strings.Count(f.text[from:element.Start], "\n")
		p.Tasks = append(p.Tasks, gsdTask(element, line))
		from, line = element.End, line+height
	}
	rest.WriteString(f.text[from:])
	f.lines = document.Lines(rest.String()) // a fence inside a task hides no other
	return p, rest.String()
}

func gsdTask(element document.Element, line int) *Task {
	body := element.Inner
	t := &Task{Line: line, Manual: checkpointType().MatchString(element.Attributes)}
	for _, tag := range []string{"name", "title"} {
		if names := document.Elements(body, tag); len(names) > 0 && t.Title == "" {
			t.Title = names[0].Inner
			body = body[:names[0].Start] + body[names[0].End:]
		}
	}
	if match := nameAttribute().FindStringSubmatch(element.Attributes); match != nil {
		t.Title = cmp.Or(t.Title, match[1])
	}
	t.text = document.Join(document.Lines(body))
	t.Title = cmp.Or(t.Title, inner(body, "what-built"), inner(body, "decision"), inner(body, "action"), t.text)
	title := html.UnescapeString(strings.TrimSpace(t.Title))
	t.Title = finding.Line(plainTitle(taskPrefix().ReplaceAllString(title, "")), 120)

	t.Paths, t.Creates = declaredPaths(document.Lines(inner(body, "files")))
	t.readOwnLimits(document.Lines(inner(body, "action")))
	verify := cmp.Or(inner(body, "verify"), inner(body, "verification"))
	t.hasCheck = verify != "" || inner(body, "acceptance_criteria") != ""
	// GSD's test-first tasks name the command here and say only there that it fails.
	done := inner(body, "done")
	red := testsFirst().MatchString(t.Title) ||
		endsRed().MatchString(harmless().ReplaceAllString(done, "")) && !endsGreen().MatchString(done) ||
		endsRed().MatchString(t.Title) && !endsGreen().MatchString(t.Title+done)
	if !t.Manual && !red {
		t.Verify = gsdCommands(verify)
	}
	return t
}

var entities = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">", "&quot;", `"`, "&apos;", "'", "<![CDATA[",
	"", "]]>", "")

func gsdCommands(verify string) []string {
	automated := document.Elements(verify, "automated")
	if len(automated) == 0 {
		verify, _, _ = strings.Cut(verify, "<manual>")
		return commandsIn(document.Lines(entities.Replace(verify)), inVerification)
	}
	var commands []string
	for _, element := range automated {
		text := strings.TrimSpace(entities.Replace(strings.ReplaceAll(element.Inner, "\r\n", "\n")))
		var found []string
		if !strings.HasPrefix(text, "`") {
			found = commandsInScript(strings.Split(text, "\n"), inVerification)
		}
		if len(found) == 0 && (strings.Contains(text, "`") || !strings.Contains(text, "\n")) {
			found = commandsIn(document.Lines(text), inVerification)
		}
		commands = append(commands, found...)
	}
	return commands
}

// inner returns the text of the first element of a name.
func inner(text, name string) string {
	if elements := document.Elements(text, name); len(elements) > 0 {
		return document.Join(document.Lines(elements[0].Inner))
	}
	return ""
}

// readContext returns the plan's context without the files that only its author has, and lists the
// phase's notes among the plan's files.
func (p *Plan) readContext(f *file, rest string) string {
	context := inner(rest, "context")
	if !strings.Contains(context, "<interfaces>") {
		context = paragraphs(context, inner(rest, "interfaces"))
	}
	return strings.Join(slices.DeleteFunc(strings.Split(context, "\n"), func(line string) bool {
		name, cited := strings.CutPrefix(strings.TrimSpace(line), "@")
		if cited && path.Dir(name) == path.Dir(f.name) && strings.HasPrefix(name, ".planning/") &&
			!strings.HasSuffix(name, "SUMMARY.md") && f.source.Exists(name) {
			p.Files = append(p.Files, name)
		}
		return cited && strings.IndexAny(name, "/~$") == 0
	}), "\n")
}

// gsdID returns "03-02" for 03-02-PLAN.md.
func gsdID(name string) string {
	if id := planNumber().FindString(stem(name)); id != "" {
		return id
	}
	return cmp.Or(strings.TrimSuffix(slug(stem(name)), "-plan"), "plan")
}

func summaryName(name string) string {
	match := planWord().FindStringSubmatch(path.Base(name))
	switch {
	case match == nil:
		return strings.TrimSuffix(name, path.Ext(name)) + "-SUMMARY.md"
	case match[2] == "plan":
		return path.Join(path.Dir(name), match[1]+"summary"+match[3])
	}
	return path.Join(path.Dir(name), match[1]+"SUMMARY"+match[3])
}
