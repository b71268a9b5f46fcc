package live

import (
	"strings"
	"testing"

	"sluice/internal/base/finding"
	"sluice/internal/model/change"
	"sluice/internal/work/deliver"
)

func TestOnlyTheViewsOwnEscapesAreWritten(t *testing.T) {
	const hostile = "a\x1b[31m\x1b]0;x\a\u009b\r\u202eb"
	var out strings.Builder
	v := New(&out, finding.Finding.Error)
	v.size = func() (int, int) { return 200, 24 }
	v.Progress(deliver.Progress{ID: "plan", Task: hostile, Title: hostile, State: change.Building})
	v.Progress(deliver.Progress{ID: "plan", Task: hostile, Title: hostile, State: change.Building, Reason: hostile})
	v.Notice(finding.Warn("code", hostile, ""))
	v.draw()

	rest := strings.NewReplacer("\x1b[?7l", "", "\x1b[?7h", "").Replace(out.String())
	if rest == out.String() || strings.ContainsFunc(rest, finding.IsControl) || !strings.Contains(rest, "sent back") {
		t.Errorf("it wrote %q", out.String())
	}
}
