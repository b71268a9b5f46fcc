package report

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"sluice/internal/base/finding"
)

// Trouble is a kind of thing that goes wrong.
type Trouble string

// Troubles.
const (
	Finding Trouble = "finding" // of a reviewer
	Refusal Trouble = "refusal" // by a gate
	Flaky   Trouble = "flaky"
)

// Recurring is something that went wrong in several changes.
type Recurring struct {
	Kind Trouble `json:"kind"`
	// Text is one of its wordings.
	Text    string `json:"text"`
	Times   int    `json:"times"`
	Changes int    `json:"changes"`
	// Examples names the first few changes.
	Examples []string `json:"examples"`
}

// troubleKey is the same for all wordings of one trouble.
type troubleKey struct {
	kind Trouble
	gist string
}

// occurrence says that a change had a trouble.
type occurrence struct {
	trouble *Recurring
	change  *history
}

// troubles counts all that went wrong, also in one change only.
type troubles struct {
	all      []*Recurring // in the order of the log
	byKey    map[troubleKey]*Recurring
	occurred map[occurrence]bool
}

func newTroubles() *troubles {
	return &troubles{byKey: map[troubleKey]*Recurring{}, occurred: map[occurrence]bool{}}
}

func (t *troubles) add(c *history, e *entry) {
	if c.id == None {
		return
	}
	for _, text := range e.Findings {
		t.note(c, Finding, gist(text), text)
	}
	for _, test := range e.Flaky {
		t.note(c, Flaky, test, test)
	}
	for _, text := range refusalsIn(e) {
		// After the rule and its message come the files or the tests of this one change.
		if rule, message, found := strings.Cut(text, ": "); found {
			message, _, _ = strings.Cut(message, ": ")
			text = text[:len(rule)+len(": ")+len(message)]
		}
		t.note(c, Refusal, text, text)
	}
}

func refusalsIn(e *entry) []string {
	switch {
	case len(e.Refusals) > 0 || !e.refused() || !e.byMachine():
		return e.Refusals
	case e.Agent == "gate":
		return []string{e.Note}
	case e.inRelease():
		return []string{"release step " + e.Agent}
	case e.Agent == "checks": // gdd's sum of the lines before it
		return nil
	}
	return []string{e.Gate + ": " + e.Agent}
}

func (t *troubles) note(c *history, kind Trouble, gist, text string) {
	const mostExamples = 5
	if gist == "" {
		return
	}
	key := troubleKey{kind, gist}
	trouble := t.byKey[key]
	if trouble == nil {
		trouble = &Recurring{Kind: kind}
		t.byKey[key] = trouble
		t.all = append(t.all, trouble)
	}
	trouble.Times++
	if t.occurred[occurrence{trouble, c}] {
		return
	}
	t.occurred[occurrence{trouble, c}] = true
	trouble.Changes++
	if trouble.Changes == 2 {
		trouble.Text = finding.Line(text, 300)
	}
	if len(trouble.Examples) < mostExamples {
		trouble.Examples = append(trouble.Examples, c.id)
	}
}

// recurring returns the troubles of several changes, the most widespread first.
func (t *troubles) recurring() []*Recurring {
	list := []*Recurring{}
	for _, trouble := range t.all {
		if trouble.Changes > 1 {
			list = append(list, trouble)
		}
	}
	slices.SortStableFunc(list, func(a, b *Recurring) int { return cmp.Or(b.Changes-a.Changes, b.Times-a.Times) })
	return list
}

// filler holds the words that two wordings of one finding may differ in.
var filler = strings.Fields("a an the is are was were be of in on at to for it its this that here there line lines")

// gist returns a finding's words in order of the alphabet, without its places, code and numbers.
func gist(text string) string {
	var words []string
	for i, prose := range strings.Split(strings.ToLower(text), "`") {
		if i%2 == 1 {
			continue
		}
		for word := range strings.FieldsSeq(prose) {
			word = strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
			if word != "" && !strings.ContainsAny(word, `/\._0123456789`) && !slices.Contains(filler, word) {
				words = append(words, word)
			}
		}
	}
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}
