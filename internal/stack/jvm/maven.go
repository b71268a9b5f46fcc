package jvm

import (
	"sluice/internal/stack/kit"
	"sluice/internal/testreport"
)

// Maven is the stack of Maven with Surefire.
var Maven = kit.Stack{
	Name: "maven", Title: "Maven", Sources: sources,
	Detect: detectMaven,
	Missed: missed,

	Manifests: kit.Patterns{Names: []string{"pom.xml"}},
	Settings: kit.Patterns{
		Names: []string{"mvnw", "mvnw.cmd", "junit-platform.properties"},
		Paths: []string{"**/.mvn"},
	},
	RootFiles: []string{"pom.xml"},

	Programs: kit.Programs{Launchers: []string{"mvn", "mvnw"}},
}

func detectMaven(p *kit.Project, _ kit.OnPath) (kit.Suite, kit.Confidence) {
	if !p.Has("pom.xml") {
		return kit.Suite{}, kit.Absent
	}
	// Ignoring failures lets the modules that depend on a failing one run. Without clean, the
	// classes and resources of the commit tested before would linger.
	const arguments = " --batch-mode --fail-at-end -Dmaven.test.failure.ignore=true clean test"
	return kit.Suite{
		Run:         wrapper(p, "mvnw", "mvn") + arguments,
		Report:      testreport.JUnit,
		ReportFiles: []string{"**/target/surefire-reports/TEST-*.xml"},
		Paths:       []string{"**/src/test/**"},
	}, kit.Certain
}
