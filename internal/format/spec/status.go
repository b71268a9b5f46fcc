package spec

import (
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/finding"
)

// Implemented is the status that landing gives a row.
const Implemented = "Implemented"

var statuses = []string{
	"Draft", "Needs Clarification", "Domain Reviewed", "Architecture Reviewed", "Ready for Dev", "Approved",
	"In Dev", "In Review", Implemented, "Verified", "Released", "Deprecated",
}

// ParseStatus returns a status as it is spelled, whatever its letter case.
func ParseStatus(text string) (string, error) {
	for _, status := range statuses {
		if fold(status) == fold(text) {
			return status, nil
		}
	}
	fix := "use one of " + strings.Join(statuses, ", ")
	if closest := finding.Closest(text, statuses); closest != "" {
		fix = fmt.Sprintf("did you mean %q?", closest)
	}
	return "", finding.New("invalid_status", fmt.Sprintf("%q is not a status", text), fix)
}

// Finished reports whether a status says that the work was done.
func Finished(status string) bool {
	return slices.Contains([]string{"implemented", "verified", "released"}, fold(status))
}
