package source

import (
	"regexp"
	"strings"

	"sluice/internal/format/spec"
)

// prefix is what the start of an ask says in the manner of Conventional Commits, as in "fix(parser)!: …".
type prefix struct {
	kind     spec.Type
	breaking bool
	// rest is the ask without it, but for the scope.
	rest string
}

var (
	prefixPattern = regexp.MustCompile(`^([A-Za-z]+)(?:\(([^()\n]+)\))?(!?):[ \t]+(\S)`)
	// otherPrefixes are those that are not the name of a type.
	otherPrefixes = map[string]spec.Type{
		"bugfix": spec.Fix, "hotfix": spec.Fix, "perf": spec.Refactor, "style": spec.Chore,
		"build": spec.Chore, "ci": spec.Chore, "doc": spec.Docs, "tests": spec.Test,
	}
)

func readPrefix(ask string) prefix {
	match := prefixPattern.FindStringSubmatch(ask)
	if match == nil {
		return prefix{rest: ask}
	}
	whole, word, scope, mark, first := match[0], match[1], match[2], match[3], match[4]
	kind, err := spec.ParseType(word)
	if err != nil {
		kind = otherPrefixes[strings.ToLower(word)]
	}
	if kind == "" {
		return prefix{rest: ask}
	}
	rest := first + ask[len(whole):]
	if scope != "" {
		rest = scope + ": " + rest
	}
	return prefix{kind: kind, breaking: mark != "", rest: rest}
}
