package testreport

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sluice/internal/base/finding"
)

// Collector takes cases from a format's reader and removes what differs from run to run.
type Collector struct {
	roots     rootSet
	explainer Explainer
	// explained counts the bytes that the explainer has read.
	explained int
	merged    merger
}

// Add takes one case.
func (o *Collector) Add(c Case) {
	c.Group = o.label(c.Group)
	c.Name = o.label(c.Name)
	c.File = filepath.ToSlash(o.roots.strip(c.File))
	if c.Outcome == Failed {
		if c.Cause == Unknown {
			c.Cause, c.Trace = o.explain(c.Detail)
		}
		c.Detail = finding.Head(o.roots.strip(finding.Plain(c.Detail)), detailLimit)
		c.Trace = finding.Head(o.roots.strip(finding.Plain(c.Trace)), detailLimit)
	} else {
		c.Detail, c.Cause, c.Trace = "", Unknown, ""
	}
	o.merged.add(c)
}

// explains turns false in a report of very many failures, whose causes are then left to be read from their details.
func (o *Collector) explains() bool { return o.explainer != nil && o.explained < explainedInAll }

func (o *Collector) explain(text string) (cause Cause, trace string) {
	if !o.explains() {
		return Unknown, ""
	}
	if extra := len(text) - explainedLimit; extra > 0 {
		text = text[:explainedLimit/2] + "\n…\n" + text[explainedLimit/2+extra:]
	}
	o.explained += len(text)
	return o.explainer(o.roots.strip(finding.Plain(text)))
}

// objectAddress matches how Java and Python print an object that has no text of its own, which
// ends up in the names of parameterized tests.
var objectAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\b[A-Z][\w$]*;?)@[0-9a-f]{5,8}\b| at 0x[0-9a-fA-F]{8,16}\b`)
})

func (o *Collector) label(text string) string {
	text = o.roots.strip(finding.Plain(text))
	if strings.Contains(text, "@") || strings.Contains(text, " at 0x") {
		text = objectAddress().ReplaceAllString(text, "$1")
	}
	// The copy lets go of the long line that the name may be a slice of.
	return strings.Clone(strings.TrimSpace(text))
}

// rootSet holds every spelling of the folders to strip, longest first so that a folder inside
// another wins.
type rootSet []string

func newRootSet(folders []string) rootSet {
	var roots rootSet
	for _, folder := range folders {
		folder = strings.TrimRight(folder, `/\`)
		if folder == "" {
			continue
		}
		slashed := filepath.ToSlash(folder)
		roots = append(roots, folder, slashed,
			"file://"+strings.ReplaceAll(slashed, " ", "%20"),
			strings.ReplaceAll(folder, " ", "_")) // as in the name of a Go subtest
	}
	slices.SortStableFunc(roots, func(a, b string) int { return len(b) - len(a) })
	return slices.Compact(roots)
}

func (roots rootSet) strip(text string) string {
	for _, root := range roots {
		if strings.Contains(text, root) {
			text = stripRoot(text, root)
		}
	}
	return text
}

// stripRoot makes paths under root relative. It leaves /var/tmp and /tmp2 alone when root is /tmp.
func stripRoot(text, root string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, root)
		out.WriteString(before)
		switch {
		case !found:
			return out.String()
		case before != "" && isAlphanumeric(before[len(before)-1]),
			after != "" && (isAlphanumeric(after[0]) || after[0] == '-' || after[0] == '_'):
			out.WriteString(root)
		case after != "" && (after[0] == '/' || after[0] == '\\'):
			after = after[1:]
		default:
			out.WriteByte('.')
		}
		text = after
	}
}

func isAlphanumeric(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9'
}
