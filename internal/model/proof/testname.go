package proof

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// nameParts matches what runners put between a test's file, its groups and its own name.
	nameParts = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s[>›»▶]\s|::?|[/#.\\]`) })
	// parameters matches the end of `test_fee[50-0]`, `fee(int)[1]` and `Fee(total: 50)`.
	parameters = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\S(\(.*\))?(\[.*\])?$`) })
	// unittestName matches `test_fee (tests.test_cart.Fee.test_fee)`, and the older form without the last part.
	unittestName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\w+) \((\w+(?:\.\w+)+)\)$`) })
)

// NamesTest reports whether a name, as some runner prints it, means the test with a label. Without parameters it
// means the test with any. The test's file may be unknown.
func NamesTest(printed, label, file string) bool {
	if match := unittestName().FindStringSubmatch(printed); match != nil {
		printed = strings.TrimSuffix(match[2], "."+match[1]) + "." + match[1]
	}
	asked, askedParameters := splitTestName(printed)
	test, testParameters := splitTestName(label)
	if len(asked) == 0 || len(test) == 0 || askedParameters != "" && askedParameters != testParameters {
		return false
	}
	if asked[len(asked)-1] != test[len(test)-1] {
		return false
	}
	// Jest's report joins the groups and the name with spaces, and pytest's lacks the file's extension.
	around, _ := splitTestName(file + "/" + label)
	known := " " + strings.Join(around, " ") + " py "
	return !slices.ContainsFunc(asked, func(part string) bool { return !strings.Contains(known, " "+part+" ") })
}

// splitTestName returns the parts of a name in one spelling, and its parameters.
func splitTestName(name string) (parts []string, given string) {
	name = strings.TrimSpace(name)
	if at := parameters().FindStringIndex(name); at != nil {
		given = strings.TrimPrefix(name[at[0]+1:], "()")
		name = name[:at[0]+1]
	}
	for _, part := range nameParts().Split(name, -1) {
		// Go writes the spaces in a subtest's name as underscores.
		words := strings.Fields(strings.ToLower(strings.ReplaceAll(part, "_", " ")))
		if len(words) > 0 {
			parts = append(parts, strings.Join(words, " "))
		}
	}
	return parts, given
}
