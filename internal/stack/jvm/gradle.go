package jvm

import (
	"sluice/internal/stack/kit"
	"sluice/internal/testreport"
)

// Gradle is the stack of Gradle.
var Gradle = kit.Stack{
	Name: "gradle", Title: "Gradle", Sources: sources,
	Detect: detectGradle,
	Missed: missed,

	Manifests: kit.Patterns{
		Names: []string{"*.gradle", "*.gradle.kts", "gradle.properties", "gradle.lockfile", "*.versions.toml"},
	},
	Settings: kit.Patterns{
		Names: []string{"gradlew", "gradlew.bat"},
		Paths: []string{"**/gradle/wrapper", "buildSrc"},
	},
	RootFiles: []string{"build.gradle", "build.gradle.kts"},

	Folders:  kit.Folders{Junk: []string{".gradle"}, Volatile: []string{".gradle"}, Caches: []string{".gradle"}},
	Programs: kit.Programs{Launchers: []string{"gradle", "gradlew"}},
}

func detectGradle(p *kit.Project, _ kit.OnPath) (kit.Suite, kit.Confidence) {
	if !p.Has("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts") {
		return kit.Suite{}, kit.Absent
	}
	return kit.Suite{
		Run:         wrapper(p, "gradlew", "gradle") + " --no-daemon --console=plain --continue cleanTest test",
		Report:      testreport.JUnit,
		ReportFiles: []string{"**/build/test-results/**/TEST-*.xml"},
		Paths:       []string{"**/src/{test,testFixtures,*Test}/**"},
	}, kit.Certain
}
