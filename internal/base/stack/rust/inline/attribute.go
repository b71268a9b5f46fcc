package inline

import (
	"slices"
	"strings"
)

// marksTest reports whether an attribute, given as the tokens between its brackets, confines an
// item to test builds.
func marksTest(attribute []string) bool {
	path := attribute
	if i := slices.IndexFunc(attribute, func(word string) bool { return word == "(" || word == "=" }); i >= 0 {
		path = attribute[:i]
	}
	if len(path) == 0 {
		return false
	}
	switch name := path[len(path)-1]; name {
	case "cfg":
		const longest = 2000 // tokens; each level of a predicate is read again by those around it
		return len(attribute) <= longest && slices.ContainsFunc(arguments(attribute), needsTest)
	case "test", "bench", "rstest", "test_case", "test_matrix", "quickcheck", "proptest":
		return true
	default:
		return strings.HasSuffix(name, "_test") // wasm_bindgen_test and the like
	}
}

// needsTest reports whether a cfg predicate can hold only in a test build.
func needsTest(predicate []string) bool {
	if len(predicate) == 0 {
		return false
	}
	parts := arguments(predicate)
	switch predicate[0] {
	case "test":
		return len(predicate) == 1
	case "all":
		return slices.ContainsFunc(parts, needsTest)
	case "any":
		return len(parts) > 0 && !slices.ContainsFunc(parts, func(part []string) bool { return !needsTest(part) })
	}
	return false
}

// arguments splits name(a, b) into a and b.
func arguments(call []string) [][]string {
	var parts [][]string
	depth, start := 0, 0
	for i, word := range call {
		if depth == 1 && (word == "," || word == ")") {
			if i > start {
				parts = append(parts, call[start:i])
			}
			start = i + 1
		}
		switch word {
		case "(":
			if depth++; depth == 1 {
				start = i + 1
			}
		case ")":
			depth--
		}
	}
	return parts
}
