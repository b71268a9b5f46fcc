package stack

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/testreport"
)

var (
	jvmExtensions = []string{".java", ".kt", ".groovy", ".scala"}

	jvmTest     = pattern(`(?s)@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest)\b.*?\b(?:void|fun)\s+` + "`?" + `(\w+)`)
	jvmClass    = pattern(`\bclass\s+([A-Z]\w*)`)
	jvmBase     = pattern(`\b(?:abstract\s+(?:\w+\s+)?class|interface)\s+\w`)
	displayName = pattern(`@DisplayName\(\s*"([^"]+)"`)
)

func maven(t *tree) *candidate {
	if !t.has("pom.xml") {
		return nil
	}
	return &candidate{sources: t.count(jvmExtensions...), Stack: Stack{
		Name: "maven",
		// Ignoring failures lets the modules that depend on a failing one run. Without clean, the
		// classes and resources of the commit tested before would linger.
		Run:         wrapper(t, "mvnw", "mvn") + " --batch-mode --fail-at-end -Dmaven.test.failure.ignore=true clean test",
		Report:      testreport.JUnit,
		ReportFiles: []string{"**/target/surefire-reports/TEST-*.xml"},
		Paths:       []string{"**/src/test/**"},
	}}
}

func gradle(t *tree) *candidate {
	if !t.has("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts") {
		return nil
	}
	return &candidate{sources: t.count(jvmExtensions...), Stack: Stack{
		Name:        "gradle",
		Run:         wrapper(t, "gradlew", "gradle") + " --no-daemon --console=plain --continue cleanTest test",
		Report:      testreport.JUnit,
		ReportFiles: []string{"**/build/test-results/**/TEST-*.xml"},
		Paths:       []string{"**/src/{test,testFixtures,*Test}/**"},
	}}
}

func wrapper(t *tree, script, program string) string {
	if t.has(script) {
		return "./" + script
	}
	return program
}

func jvmMissed(t *tree, file string, ran *executed) bool {
	if !under(file, "test", "tests", "integrationTest") {
		return false
	}
	content := withoutComments(t.read(file))
	if jvmBase().MatchString(content) || !ran.noneOf(captures(jvmTest(), content)) {
		return false
	}
	classes := append(captures(jvmClass(), content), strings.TrimSuffix(path.Base(file), path.Ext(file)))
	return !slices.ContainsFunc(classes, func(class string) bool { return ran.groupWords[class] }) &&
		!slices.ContainsFunc(captures(displayName(), content), ran.hasTitle)
}
