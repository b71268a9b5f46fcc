package risk

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Match reports whether a file, or a folder that holds it, matches one of the patterns.
func Match(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimPrefix(path.Clean(pattern), "/")
		return pattern == file || doublestar.MatchUnvalidated(pattern, file) ||
			doublestar.MatchUnvalidated(pattern+"/**", file)
	})
}

// matchAnyCase is Match for rules that another letter case must not get around, since macOS and
// Windows take both spellings for one file.
func matchAnyCase(patterns []string, file string) bool {
	lower := make([]string, len(patterns))
	for i, pattern := range patterns {
		lower[i] = strings.ToLower(pattern)
	}
	return Match(lower, strings.ToLower(file))
}

// Outside reports whether a path lies beyond the project's folder.
func Outside(file string) bool { return file == ".." || strings.HasPrefix(file, "../") }
