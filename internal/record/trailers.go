package record

import (
	"strings"

	"sluice/internal/changelog"
	"sluice/internal/finding"
	"sluice/internal/risk"
	"sluice/internal/spec"
)

// Trailers ends the messages of its proof and of its merge, so that the changelog finds it however it reached main.
func (c *Change) Trailers() string {
	line := c.Title
	if c.Conventional {
		line = finding.Line(line, 80) // their checkers allow 100 characters a line
	}
	return changelog.Entry{Section: c.changelogSection(), Line: line, Breaking: c.Breaking}.Trailers(c.Project)
}

// changelogSection returns the Keep a Changelog section, or "" for what users do not notice.
func (c *Change) changelogSection() string {
	switch {
	case c.Type == spec.Fix, c.Type == "" && c.Color != risk.Green && strings.HasPrefix(strings.ToLower(c.Ask), "fix "):
		return "Fixed"
	case c.Breaking || c.Type.AddsBehaviour() && c.Redone:
		return "Changed"
	case c.Type.AddsBehaviour() && c.Color != risk.Green:
		return "Added"
	}
	return ""
}
