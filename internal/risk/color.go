// Package risk says what a path means for a change: its color, and whether it is protected,
// sensitive or a test. Paths are slash-separated and relative to the project.
package risk

import (
	"slices"

	"sluice/internal/config"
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

var prose = []string{"**/*.md", "**/*.markdown", "docs"}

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
		if color == "" && !matchAnyCase(prose, file) {
			color = Yellow
		}
		highest = Highest(highest, color)
	}
	return highest
}
