package changelog

import (
	"cmp"
	"fmt"
	"strings"
)

// Version is a release's number. The zero Version stands for what is not released.
type Version struct{ Major, Minor, Patch int }

// ParseVersion reads "1.2.3" or "v1.2.3". A pre-release is none.
func ParseVersion(text string) (v Version, ok bool) {
	text = strings.TrimPrefix(text, "v")
	_, err := fmt.Sscanf(text, "%d.%d.%d", &v.Major, &v.Minor, &v.Patch)
	return v, err == nil && v.String() == text && min(v.Major, v.Minor, v.Patch) >= 0 && v != Version{}
}

func (v Version) String() string { return fmt.Sprintf("%d.%d.%d", v.Major, v.Minor, v.Patch) }

// Compare orders versions by their numbers.
func (v Version) Compare(other Version) int {
	return cmp.Or(v.Major-other.Major, v.Minor-other.Minor, v.Patch-other.Patch)
}

// Next returns the version after this one for some entries. Before 1.0.0, a breaking change raises the minor number.
func (v Version) Next(entries []Entry) Version {
	breaking, onlyFixes := false, v != Version{}
	for _, e := range entries {
		breaking = breaking || e.Breaking
		onlyFixes = onlyFixes && (e.Section == "Fixed" || e.Section == "Security")
	}
	switch {
	case breaking && v.Major > 0:
		return Version{v.Major + 1, 0, 0}
	case breaking || !onlyFixes:
		return Version{v.Major, v.Minor + 1, 0}
	}
	return Version{v.Major, v.Minor, v.Patch + 1}
}
