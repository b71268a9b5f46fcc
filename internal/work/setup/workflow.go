package setup

import (
	"cmp"
	_ "embed"
	"strconv"
	"strings"

	"sluice/internal/state/project"
)

//go:embed workflow.yml
var workflow string

// renderWorkflow returns a GitHub workflow that runs the gates on pull requests, by its name from the project.
func renderWorkflow(p *project.Project) map[string]string {
	stem := strings.TrimSuffix("sluice-"+strings.ReplaceAll(p.Dir, "/", "-"), "-") + ".yml"
	name := p.FromRepo(".github/workflows/" + stem)
	return map[string]string{name: strings.Replace(workflow, "PROJECT_DIR", strconv.Quote(cmp.Or(p.Dir, ".")), 1)}
}
