// Package risk says what a path means for a change: its color, and whether it is protected,
// sensitive or a test. Paths are slash-separated and relative to the project.
package risk

import (
	"fmt"
	"slices"
	"strings"

	"sluice/internal/base/config"
)

// Color is how much ceremony a change gets.
type Color string

// Colors, from the least ceremony to the most.
const (
	Green  Color = "green"
	Yellow Color = "yellow"
	Red    Color = "red"
)

// Above reports whether c asks for more ceremony than other. The empty color is the lowest.
func (c Color) Above(other Color) bool {
	order := []Color{Green, Yellow, Red}
	return slices.Index(order, c) > slices.Index(order, other)
}

// Highest returns the color that asks for the most.
func Highest(colors ...Color) Color {
	highest := Green
	for _, color := range colors {
		if color.Above(highest) {
			highest = color
		}
	}
	return highest
}

// prose is what people only read. Anything else under docs, such as a script or the settings of a site, is code.
var prose = []string{
	"**/*.md", "**/*.markdown",
	"docs/**/*.{txt,rst,adoc,asciidoc,org,pdf,png,jpg,jpeg,gif,webp,svg,ico,drawio,puml,mmd}",
}

// IsDocument reports whether a path is prose, whatever zone it is in.
func IsDocument(file string) bool {
	// A list of packages is text too.
	return matchAnyCase(prose, file) && !matchAnyCase([]string{"**/{requirements,constraints,cmakelists}*.txt"}, file)
}

// ColorOf returns the highest color among paths. A path has the highest zone that names it, or
// else its default.
func ColorOf(settings *config.Settings, paths []string) Color {
	highest := Green
	for _, file := range paths {
		var color Color
		for _, zone := range settings.Zones {
			if matchAnyCase(zone.Paths, file) {
				color = Highest(color, Color(zone.Color))
			}
		}
		if color == "" && !IsDocument(file) {
			color = Yellow
		}
		highest = Highest(highest, color)
	}
	return highest
}

// WhyColor says which of the paths gives them their color, and by which rule.
func WhyColor(settings *config.Settings, paths []string) string {
	color := ColorOf(settings, paths)
	at := slices.IndexFunc(paths, func(file string) bool { return ColorOf(settings, []string{file}) == color })
	if at < 0 {
		return ""
	}
	for _, zone := range settings.Zones {
		if Color(zone.Color) == color && matchAnyCase(zone.Paths, paths[at]) {
			return strings.TrimSuffix(fmt.Sprintf("%s is in a %s zone: %s", paths[at], color, zone.Reason), ": ")
		}
	}
	if color == Green {
		return "it touches only documents"
	}
	return paths[at] + " is no document"
}

// Stops words what a change of this color will wait for a person for.
func (c Color) Stops() string {
	if c == Red {
		return "your approval of the diff"
	}
	return "none, but for a question, a sensitive file or a waiver"
}
