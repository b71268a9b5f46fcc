package jvm

import (
	"cmp"
	"os"
	"strings"

	"sluice/internal/base/sandbox"
	"sluice/internal/base/stack/kit"
	"sluice/internal/base/testreport"
)

// Maven is the stack of Maven with Surefire.
var Maven = kit.Stack{
	Name: "maven", Title: "Maven", Sources: sources,
	Detect: detectMaven,
	Missed: missed,

	Failures: failures, // they are Gradle's too, and need reading only once
	Narrow:   narrowMaven,

	Manifests: kit.Patterns{Names: []string{"pom.xml"}},
	Settings: kit.Patterns{
		Names: []string{"mvnw", "mvnw.cmd", "junit-platform.properties"},
		Paths: []string{"**/.mvn"},
	},
	RootFiles: []string{"pom.xml"},

	Stores:    mavenStores,
	Toolchain: []string{"$JAVA_HOME/{release,bin/java}", "~/.m2/{settings,toolchains}.xml"},
	Programs:  kit.Programs{Downloaders: downloaders, Launchers: []string{"mvn", "mvnw"}},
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

func mavenStores() []sandbox.Store {
	return []sandbox.Store{{
		Name: "maven", User: localRepository(), Variables: []string{repositoryProperty},
		// A snapshot is written over in place.
		Packages: []string{"**/*[!T].{jar,war,pom,zip}", "**/*[!T].{jar,war,pom,zip}.sha1"},
		Scratch:  []string{"**/*.lastUpdated"}, Manifests: append([]string{"pom.xml"}, gradleFiles...),
	}, {
		Name: "maven-home", User: cmp.Or(os.Getenv("MAVEN_USER_HOME"), "~/.m2"),
		Variables: []string{"MAVEN_USER_HOME"},
		Only:      []string{"wrapper"}, Packages: []string{"wrapper/dists/*/*"},
	}}
}

const repositoryProperty = "-Dmaven.repo.local"

var repositoryOption = kit.Pattern(repositoryProperty + `=([^\s"]+)`)

// localRepository returns the folder in which the user's Maven keeps its downloads.
func localRepository() string {
	named := kit.Captures(repositoryOption(), os.Getenv("MAVEN_OPTS")+" "+os.Getenv(sandbox.JavaOptions))
	if len(named) > 0 {
		return named[0]
	}
	inSettings := sandbox.SettingIn("~/.m2/settings.xml", `<localRepository>\s*([^<]+?)\s*<`)
	return cmp.Or(strings.Replace(inSettings, "${user.home}", "~", 1), "~/.m2/repository")
}
