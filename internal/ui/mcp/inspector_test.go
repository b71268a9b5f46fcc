package mcp_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestInspector(t *testing.T) {
	inspector := os.Getenv("SLUICE_TEST_INSPECTOR")
	if inspector == "" {
		t.Skip("needs Node, and SLUICE_TEST_INSPECTOR set to the MCP Inspector's program, as in .ci/run")
	}
	node := got(exec.LookPath("node"))(t)
	s := newShelf(t, 2)
	for _, step := range []struct {
		args, want string
		fails      bool
	}{
		{"--method tools/list --strict", `"name": "mark_requirement_done"`, false},
		{"--method tools/call --tool-name plan --tool-arg limit=1", `"nextOffset": 1`, false},
		{"--method tools/call --tool-name validate_project --tool-arg projectDir=.", `"passed": true`, false},
		{"--method tools/call --tool-name status", `"nextCommand": "sluice run"`, false},
		{"--method tools/call --tool-name update_traceability --tool-arg requirement=REQ-001 feature=features/part1.feature status=Approved", `"updated": true`, false},
		{"--method tools/call --tool-name done --tool-arg requirement=REQ-001", `"code": "not_proved"`, true},
	} {
		command := exec.Command(node, append([]string{inspector, "--cli", "sluice", "mcp"}, strings.Fields(step.args)...)...)
		command.Dir = s.Top
		if out, err := command.CombinedOutput(); err != nil != step.fails || !strings.Contains(string(out), step.want) {
			t.Errorf("%s: %v, want %s in\n%s", step.args, err, step.want, out)
		}
	}
}
