package spec

import (
	"fmt"
	"slices"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// parse reads the file's text with Cucumber's own grammar.
func (f *feature) parse() {
	fail := func(line int, message, fix string) {
		f.scenarios = nil
		f.fault = finding.List{finding.New("gherkin_syntax", message, fix).At(f.name, line)}
	}
	if at := strings.Index(f.text, "<<<<<<< "); at == 0 || at > 0 && f.text[at-1] == '\n' {
		fail(1+strings.Count(f.text[:at], "\n"), "this is a merge conflict marker", "resolve the conflict")
		return
	}
	if line := tooManyTagLines(f.text); line > 0 {
		f.fault = finding.List{document.TooLarge(f.name, line,
			"more than 1,000 lines of tags and comments stand above one scenario", "remove some")}
		return
	}
	lines, c := lineScanner{rest: f.text}, collector{feature: f}
	parser := gherkin.NewParser(&c)
	parser.StopAtFirstError(true)
	err := parser.Parse(&lines, gherkin.NewMatcher(gherkin.DialectsBuiltin()))
	switch {
	case c.tooLarge():
		f.scenarios = nil
		f.fault = finding.List{document.TooLarge(f.name, 1,
			"with the description, background and tags that each inherits, "+
				"the scenarios are over 100 times the size of this file",
			"shorten what they share, or split the file")}
	case len(c.capitalSteps) > 0 && f.capitalsLine == 0:
		f.respell(c.capitalSteps)
		f.parse()
	case err != nil:
		line, message := firstSyntaxError(err)
		fail(min(line, strings.Count(strings.TrimSuffix(f.text, "\n"), "\n")+1), "not valid Gherkin: "+message,
			`start the file with "Feature:", each scenario with "Scenario:" and each step with Given, `+
				`When, Then or And`)
	case c.section == gherkin.TokenTypeNone:
		fail(1, "this file has no Feature", `write "Feature:" and its scenarios, or remove the file`)
	case c.raggedRow > 0:
		fail(c.raggedRow, "not valid Gherkin: inconsistent cell count within the table",
			"give every row as many cells as the first")
	case c.misreadStep > 0:
		fail(c.misreadStep, "this looks like a step, but Gherkin reads it as a description",
			`check the spelling of its first word, that a plain space follows it, and the "Scenario:" line above it`)
	}
}

// tooManyTagLines returns a line far into a run of tags, or 0. The parser looks through the rest of a run at each of
// its lines.
func tooManyTagLines(text string) int {
	const longestRun = 1000
	run, number := 0, 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "@") || run > 0 && (line == "" || line[0] == '#') {
			run++
		} else {
			run = 0
		}
		if run > longestRun {
			return number
		}
	}
	return 0
}

// capitalStep is a step whose keyword is in capitals. Gherkin takes it for a description, and csda's packs are written
// so.
type capitalStep struct {
	line    int
	keyword string
}

func (f *feature) respell(steps []capitalStep) {
	lines := strings.Split(f.text, "\n")
	for _, s := range steps {
		lines[s.line-1] = strings.Replace(lines[s.line-1], strings.ToUpper(s.keyword), s.keyword, 1)
	}
	f.text = strings.Join(lines, "\n")
	f.capitalsLine = steps[0].line
	f.scenarios = nil
}

// ReadGherkin returns a feature file's text with GIVEN respelled as Given, the first line that needed it or 0,
// and what else is wrong with it.
func ReadGherkin(name, text string) (respelled string, capitalsLine int, faults finding.List) {
	f := &feature{name: name, text: strings.ReplaceAll(text, "\r\n", "\n")}
	f.parse()
	return f.text, f.capitalsLine, f.fault
}

// firstSyntaxError reads the parser's "(line:column): expected: …, got '…'", which is all that it exports.
func firstSyntaxError(err error) (line int, message string) {
	first, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "Parser errors:\n"), "\n")
	_, _ = fmt.Sscanf(first, "(%d:", &line)
	_, message, _ = strings.Cut(first, "): ")
	if _, got, ok := strings.Cut(message, ", got '"); ok {
		return line, fmt.Sprintf("%q cannot stand here", finding.Line(strings.TrimSuffix(got, "'"), 80))
	}
	message, _, _ = strings.Cut(message, ", expected:")
	return line, finding.Line(message, 160)
}

// lineScanner feeds the parser from memory. The library's scanner copies every line, and panics on a long one.
type lineScanner struct {
	rest   string
	number int
}

func (s *lineScanner) Scan() (line *gherkin.Line, atEnd bool, err error) {
	text, rest, _ := strings.Cut(s.rest, "\n")
	atEnd, s.rest = s.rest == "", rest
	s.number++
	return &gherkin.Line{
		LineText: text, LineNumber: s.number, TrimmedLineText: strings.TrimLeft(text, " \t"), AtEof: atEnd,
	}, atEnd, nil
}

// collector makes scenarios of the parser's tokens. The library's syntax tree keeps no place for each
// line of a description, where steps in capitals and misspelled ones end up.
type collector struct {
	*feature
	section gherkin.TokenType // the kind of the last title line
	// meaning is what counts for the hash so far: the feature's part, the rule's part, and the open scenario's.
	// The first two end at featureEnd and ruleEnd.
	meaning             []byte
	featureEnd, ruleEnd int

	inRule, inDocString bool
	pending, ruleTags   []tag
	open                *Scenario
	capitalSteps        []capitalStep
	tableWidth          int
	raggedRow           int // the first row with another width than its table

	// given is a line of this description that starts like a first step. It becomes suspect once a Then follows.
	given, suspect int
	// misreadStep is the first suspect of a section that has no real steps.
	misreadStep int
	// inherited counts the bytes that scenarios and rules have copied from above them.
	inherited int
}

const tagWeight = 24 // bytes that a copy of a tag takes

func (c *collector) tooLarge() bool { return c.inherited > 100*len(c.text) }

func (*collector) StartRule(gherkin.RuleType) (bool, error) { return true, nil }
func (*collector) EndRule(gherkin.RuleType) (bool, error)   { return true, nil }
func (*collector) Reset()                                   {}

func (c *collector) Build(token *gherkin.Token) (bool, error) {
	if c.tooLarge() {
		return true, nil
	}
	line := token.Location.Line
	switch token.Type {
	case gherkin.TokenTypeTagLine:
		for _, item := range token.Items {
			c.pending = append(c.pending, tag{strings.TrimPrefix(item.Text, "@"), line})
		}
	case gherkin.TokenTypeFeatureLine, gherkin.TokenTypeRuleLine, gherkin.TokenTypeBackgroundLine,
		gherkin.TokenTypeScenarioLine, gherkin.TokenTypeExamplesLine, gherkin.TokenTypeEOF:
		c.begin(token)
	case gherkin.TokenTypeStepLine:
		c.tableWidth, c.suspect = 0, 0
		c.add("\n", token.Keyword, token.Text)
	case gherkin.TokenTypeDocStringSeparator:
		c.inDocString = !c.inDocString
	case gherkin.TokenTypeTableRow:
		if c.tableWidth > 0 && c.tableWidth != len(token.Items) && c.raggedRow == 0 {
			c.raggedRow = line
		}
		c.tableWidth = len(token.Items)
		c.add("\n")
		for _, cell := range token.Items {
			c.add("\x00", cell.Text)
		}
	case gherkin.TokenTypeOther:
		if c.inDocString {
			c.add("\n\x01", token.Text)
		} else if keyword := c.keywordInCapitals(token); keyword != "" {
			c.capitalSteps = append(c.capitalSteps, capitalStep{line, keyword})
		} else if c.section != gherkin.TokenTypeBackgroundLine && c.section != gherkin.TokenTypeExamplesLine {
			c.describe(token)
		}
	}
	return true, nil
}

// begin ends a section and starts the next.
func (c *collector) begin(token *gherkin.Token) {
	if c.misreadStep == 0 {
		c.misreadStep = c.suspect
	}
	tags, first := c.pending, token.Location.Line
	if len(tags) > 0 {
		first = tags[0].line
	}
	c.pending, c.given, c.suspect, c.tableWidth = nil, 0, 0, 0
	switch {
	case token.Type == gherkin.TokenTypeExamplesLine:
	case c.open != nil:
		c.open.meaning = string(c.meaning)
		c.open.last = first - 1
		c.open = nil
	case c.inRule:
		c.ruleEnd = len(c.meaning)
	default:
		c.featureEnd, c.ruleEnd = len(c.meaning), len(c.meaning)
	}
	switch token.Type {
	case gherkin.TokenTypeEOF:
		return
	case gherkin.TokenTypeFeatureLine:
		c.title, c.tags, c.ruleTags = token.Text, tags, tags
		c.meaning = nil
		c.addWords(token.Text)
	case gherkin.TokenTypeRuleLine:
		c.inherited += tagWeight * len(c.tags)
		c.inRule = true
		c.ruleTags = slices.Concat(c.tags, tags)
		c.meaning = append(c.meaning[:c.featureEnd], '\n')
		c.addWords(token.Text)
	case gherkin.TokenTypeScenarioLine:
		c.inherited += c.ruleEnd + tagWeight*len(c.ruleTags)
		c.open = &Scenario{Name: token.Text, feature: c.feature, tags: slices.Concat(c.ruleTags, tags), first: first}
		c.scenarios = append(c.scenarios, c.open)
		c.meaning = append(c.meaning[:c.ruleEnd], '\n')
		c.addWords(token.Text)
	}
	c.section = token.Type
}

func (c *collector) keywordInCapitals(token *gherkin.Token) (keyword string) {
	if c.section != gherkin.TokenTypeScenarioLine && c.section != gherkin.TokenTypeBackgroundLine {
		return ""
	}
	for _, keyword := range gherkin.DialectsBuiltin().GetDialect(token.GherkinDialect).StepKeywords() {
		if strings.HasPrefix(strings.TrimSpace(token.Text), strings.ToUpper(keyword)) {
			return keyword
		}
	}
	return ""
}

// describe takes a line of a description. After "Scenaro:" the parser takes all that follows for one,
// and reports nothing. One step's keyword alone starts many an honest sentence, so it takes two.
func (c *collector) describe(token *gherkin.Token) {
	c.addWords(token.Text)
	text := strings.ToLower(words(token.Text))
	keywords := gherkin.DialectsBuiltin().GetDialect(token.GherkinDialect).Keywords
	startsWith := func(kind string) bool {
		return slices.ContainsFunc(keywords[kind], func(word string) bool {
			return word != "* " && strings.HasPrefix(text, strings.ToLower(word))
		})
	}
	switch {
	case c.given == 0 && (startsWith("given") || startsWith("when")):
		c.given = token.Location.Line
	case startsWith("then"):
		c.suspect = c.given
	}
}

func (c *collector) add(texts ...string) {
	for _, text := range texts {
		c.meaning = append(c.meaning, text...)
	}
}

// addWords leaves out wrapping and indentation.
func (c *collector) addWords(text string) {
	for word := range strings.FieldsSeq(text) {
		c.add(word, " ")
	}
}
