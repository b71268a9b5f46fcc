package node

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/base/stack/kit"
)

var (
	scriptTestName = kit.Pattern(`[._-](?:test|spec)\.\w+$`)
	// scriptTest and scriptSuite capture only titles that reach the report as they are written.
	scriptTest = kit.Pattern(`(?m)(?:^|[^\w.'"\x60])` +
		`(?:test|it|require\(["']node:test["']\))(?:\.(?:only|skip|todo|concurrent|serial))*` + literalTitle)
	scriptSuite = kit.Pattern(`\b(?:describe|suite)(?:\.\w+)*` + literalTitle)
)

const literalTitle = `\(\s*(?:'([^'\\\n]+)'|"([^"\\\n]+)"|` + "`([^`$\\\\\\n]+)`" + `)\s*[,)]`

func mayBeScriptTest(file string) bool {
	return slices.Contains(scriptExtensions, path.Ext(file)) &&
		(scriptTestName().MatchString(file) || kit.Under(file, "test", "tests", "__tests__"))
}

func usesNodeTest(p *kit.Project, file string) bool {
	return mayBeScriptTest(file) && strings.Contains(p.Read(file), "node:test")
}

func missed(p *kit.Project, file string, ran *kit.Executed) bool {
	if !mayBeScriptTest(file) || ran.HasFile(file) {
		return false
	}
	content := kit.WithoutComments(p.Read(file))
	titles := kit.Captures(scriptTest(), content)
	if titles == nil {
		return false
	}
	// A file with no test's name may lend its tests to others, under whose path they then appear.
	appears := ran.HasTitle
	if scriptTestName().MatchString(file) {
		appears = ran.HasUnplacedTitle
	} else if strings.Contains(content, "export") {
		return false
	}
	return !slices.ContainsFunc(append(titles, kit.Captures(scriptSuite(), content)...), appears)
}
