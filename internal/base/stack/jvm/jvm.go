// Package jvm describes the tests that Maven and Gradle run.
package jvm

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/base/stack/kit"
)

// Files are the names of sources in the JVM's languages.
var Files = []string{"*.java", "*.kt", "*.groovy", "*.scala", "*.clj"}

var (
	sources = []string{".java", ".kt", ".groovy", ".scala"}
	// With a wrapper script, either build tool needs only java.
	downloaders = []string{"java", "mvn", "gradle"}

	jvmTest = kit.Pattern(`(?s)@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest)\b` +
		`.*?\b(?:void|fun)\s+\x60?(\w+)`)
	jvmClass    = kit.Pattern(`\bclass\s+([A-Z]\w*)`)
	jvmBase     = kit.Pattern(`\b(?:abstract\s+(?:\w+\s+)?class|interface)\s+\w`)
	displayName = kit.Pattern(`@DisplayName\(\s*"([^"]+)"`)
)

func wrapper(p *kit.Project, script, program string) string {
	if p.Has(script) {
		return "./" + script
	}
	return program
}

func missed(p *kit.Project, file string, ran *kit.Executed) bool {
	isReadable := slices.Contains([]string{".java", ".kt"}, path.Ext(file))
	if !isReadable || !kit.Under(file, "test", "tests", "integrationTest") || ran.HasFile(file) {
		return false
	}
	content := kit.WithoutComments(p.Read(file))
	if jvmBase().MatchString(content) || !ran.HasNoneOf(kit.Captures(jvmTest(), content)) {
		return false
	}
	classes := append(kit.Captures(jvmClass(), content), strings.TrimSuffix(path.Base(file), path.Ext(file)))
	return !slices.ContainsFunc(classes, ran.HasGroupWord) &&
		!slices.ContainsFunc(kit.Captures(displayName(), content), ran.HasTitle)
}
