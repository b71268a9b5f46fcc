package risk

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
)

var (
	ignoreFiles = []string{
		".gitleaksignore", ".gitleaks.toml", "osv-scanner*.toml", ".trivyignore*", ".semgrepignore", ".snyk", ".nsprc",
		".grype.yaml", "deny.toml", "audit.toml", ".bandit", ".secrets.baseline",
	}
	ignoreMarks = []string{
		"gitleaks:allow", "nosec", "nosemgrep", "nolint:gosec", "noqa: S", "trivy:ignore", "allowlist secret",
		"NOSONAR",
	}
)

// SilencesScanner reports whether a file is a security scanner's list of what to overlook.
func SilencesScanner(file string) bool { return matchAnyCase(ignoreFiles, path.Base(file)) }

// MayHoldExceptions reports whether a file is worth giving to [Exceptions]. Few are.
func MayHoldExceptions(file string, content []byte) bool {
	if SilencesScanner(file) {
		return true
	}
	holds := func(mark string) bool { return bytes.Contains(content, []byte(mark)) }
	return !Match(prose, file) && slices.ContainsFunc(ignoreMarks, holds)
}

// Exceptions returns the lines that a change to a file adds to make a security scanner look away.
// A marked line is named by its mark alone, since it may hold the very secret.
func Exceptions(file string, hunks []git.Hunk) []string {
	// A line that only moves, or is indented anew, adds nothing.
	removed := map[string]int{}
	for _, hunk := range hunks {
		for _, line := range hunk.Removed {
			removed[strings.TrimSpace(line)]++
		}
	}
	isIgnoreFile := SilencesScanner(file)
	var added []string
	for _, hunk := range hunks {
		for i, line := range hunk.Added {
			line = strings.TrimSpace(line)
			if removed[line] > 0 {
				removed[line]--
				continue
			}
			exception := ignoreMarkIn(line)
			if isIgnoreFile {
				exception = ignoreEntry(line)
			}
			if exception != "" {
				added = append(added, fmt.Sprintf("%s:%d: %s", file, hunk.Line+i, exception))
			}
		}
	}
	return added
}

// ignoreEntry returns a line of an ignore file, or "" for a comment.
func ignoreEntry(line string) string {
	if strings.HasPrefix(line, "#") {
		return ""
	}
	return finding.Line(line, 160)
}

// ignoreMarkIn returns the mark that stands in a line's comment, or "".
func ignoreMarkIn(line string) string {
	for _, mark := range ignoreMarks {
		before, _, found := strings.Cut(line, mark)
		if found && strings.ContainsAny(before, "#/") && !unicode.IsLetter(rune(before[len(before)-1])) {
			return mark
		}
	}
	return ""
}
