package setup

import (
	"cmp"
	"context"
	_ "embed"
	"strconv"
	"strings"

	"sluice/internal/project"
)

//go:embed workflow.yml
var workflow string

// WriteWorkflow commits a GitHub workflow that runs the gates on pull requests, and returns its
// path. One that is there stays as it is, and gives "".
func WriteWorkflow(ctx context.Context, p *project.Project) (string, error) {
	name := p.FromRepo(".github/workflows/" + strings.TrimSuffix("sluice-"+strings.ReplaceAll(p.Dir, "/", "-"), "-") + ".yml")
	if p.OnDisk().Files.Exists(name) {
		return "", nil
	}
	text := strings.Replace(workflow, "PROJECT_DIR", strconv.Quote(cmp.Or(p.Dir, ".")), 1)
	return name, commitFiles(ctx, p, "Run Sluice's gates on pull requests\n", map[string]string{name: text}, false)
}
