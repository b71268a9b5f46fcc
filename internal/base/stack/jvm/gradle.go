package jvm

import (
	"cmp"
	"os"

	"sluice/internal/base/sandbox"
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

// Gradle is the stack of Gradle.
var Gradle = kit.Stack{
	Name: "gradle", Title: "Gradle", Sources: sources,
	Detect: detectGradle,
	Missed: missed,
	Narrow: narrowGradle,

	Manifests: kit.Patterns{
		Names: []string{"*.gradle", "*.gradle.kts", "gradle.properties", "gradle.lockfile", "*.versions.toml"},
	},
	Settings: kit.Patterns{
		Names: []string{"gradlew", "gradlew.bat"},
		Paths: []string{"**/gradle/wrapper", "buildSrc"},
	},
	RootFiles: []string{"build.gradle", "build.gradle.kts"},

	Folders:  kit.Folders{Junk: []string{".gradle"}, Volatile: []string{".gradle"}, Caches: []string{".gradle"}},
	Stores:   gradleStores,
	Programs: kit.Programs{Downloaders: downloaders, Launchers: []string{"gradle", "gradlew"}},
}

var gradleFiles = []string{"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"}

func detectGradle(p *kit.Project, _ kit.OnPath) (kit.Suite, kit.Confidence) {
	if !p.Has(gradleFiles...) {
		return kit.Suite{}, kit.Absent
	}
	return kit.Suite{
		Run:         wrapper(p, "gradlew", "gradle") + " --no-daemon --console=plain --continue cleanTest test",
		Report:      testreport.JUnit,
		ReportFiles: []string{"**/build/test-results/**/TEST-*.xml"},
		Paths:       []string{"**/src/{test,testFixtures,*Test}/**"},
	}, kit.Certain
}

func gradleStores() []sandbox.Store {
	return []sandbox.Store{{
		Name: "gradle", User: cmp.Or(os.Getenv("GRADLE_USER_HOME"), "~/.gradle"),
		Variables: []string{"GRADLE_USER_HOME"},
		Scratch: []string{
			"{daemon,workers,native,notifications,.tmp}",
			"caches/{[0-9]*,jars-*,transforms-*,journal-*,build-cache-*}",
		},
		Packages:  []string{"caches/modules-2/files-2.1/*/*/*/*", "wrapper/dists/*/*/gradle-*[0-9]", "jdks/*[0-9]"},
		Manifests: gradleFiles,
	}}
}
