package risk

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"sluice/internal/finding"
)

var (
	ignoreFiles = []string{
		".gitleaksignore", ".gitleaks.toml", "osv-scanner*.toml", ".trivyignore*", ".semgrepignore", ".snyk", ".nsprc",
		".grype.yaml", "deny.toml", "audit.toml", ".bandit", ".secrets.baseline",
	}
	ignoreMarks = []string{"gitleaks:allow", "nosec", "nosemgrep", "nolint:gosec", "noqa: S", "trivy:ignore", "allowlist secret", "NOSONAR"}
)

// SilencesScanner reports whether a file is a security scanner's list of what to overlook.
func SilencesScanner(file string) bool { return matchAnyCase(ignoreFiles, path.Base(file)) }

// Exceptions returns the lines that a change to a file adds to make a security scanner look away.
// A marked line is named by its mark alone, since it may hold the very secret.
func Exceptions(file string, before, after []byte) []string {
	whole := SilencesScanner(file)
	if !whole && (Match(prose, file) || !slices.ContainsFunc(ignoreMarks, func(mark string) bool { return bytes.Contains(after, []byte(mark)) })) {
		return nil
	}
	known := map[string]int{}
	for line := range strings.Lines(string(before)) {
		known[strings.TrimSpace(line)]++
	}
	var added []string
	for i, line := range strings.Split(string(after), "\n") {
		line = strings.TrimSpace(line)
		if known[line]--; known[line] >= 0 || line == "" {
			continue
		}
		mark := slices.IndexFunc(ignoreMarks, func(mark string) bool {
			before, _, found := strings.Cut(line, mark)
			return found && strings.ContainsAny(before, "#/") && !unicode.IsLetter(rune(before[len(before)-1]))
		})
		if whole && line[0] != '#' {
			added = append(added, fmt.Sprintf("%s:%d: %s", file, i+1, finding.Line(line, 160)))
		} else if !whole && mark >= 0 {
			added = append(added, fmt.Sprintf("%s:%d: %s", file, i+1, ignoreMarks[mark]))
		}
	}
	return added
}
