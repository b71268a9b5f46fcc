package git

import (
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Hunk is a run of lines that an edit replaces, with no unchanged line among them.
type Hunk struct {
	// Line is where the added lines start in the new text, counted from 1.
	Line int
	// Removed and Added hold lines without their line feeds.
	Removed, Added []string
}

// Hunks compares two texts line by line, in memory. Among lines that all occur several times, a hunk
// may be larger than it needs to be.
func Hunks(before, after []byte) []Hunk {
	const headerLines = 3
	patch := strings.Split(string(diff.Diff("old", before, "new", after)), "\n")
	var hunks []Hunk
	next := 0 // the number of the new text's next line
	inHunk := false
	for _, line := range patch[min(headerLines, len(patch)):] {
		switch {
		case line == "" || line[0] == '\\': // "\ No newline at end of file"
		case line[0] == '@':
			_, newRange, _ := strings.Cut(line, "+")
			_, _ = fmt.Sscanf(newRange, "%d", &next) // the library always writes a number here
			next = max(next, 1)                      // an empty text starts at 0
			inHunk = false
		case line[0] == ' ':
			next++
			inHunk = false
		default:
			if !inHunk {
				hunks = append(hunks, Hunk{Line: next})
				inHunk = true
			}
			hunk := &hunks[len(hunks)-1]
			if line[0] == '-' {
				hunk.Removed = append(hunk.Removed, line[1:])
			} else {
				hunk.Added = append(hunk.Added, line[1:])
				next++
			}
		}
	}
	return hunks
}
