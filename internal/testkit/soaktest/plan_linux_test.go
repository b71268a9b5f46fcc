package soaktest

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// wavesPlan returns a plan whose every task waits for the whole wave before it.
func wavesPlan(waves, width int) string {
	var plan strings.Builder
	before := []string{"none"}
	for wave := range waves {
		var names []string
		for i := range width {
			name := fmt.Sprintf("w%d-%d", wave, i)
			names = append(names, name)
			fmt.Fprintf(&plan, "# Plan: %s\n\nDepends on: %s\nFiles: src/%[1]s.txt, tests/%[1]s.txt\n\n## Outcome\nIt is there.\n\n## Verification\n- `grep %[1]s src/%[1]s.txt`\n\n",
				name, strings.Join(before, ", "))
		}
		before = names
	}
	return plan.String()
}

// BenchmarkPlanCriticalPath measures how close a plan comes to the time that its builders need.
func BenchmarkPlanCriticalPath(b *testing.B) {
	const waves, width, builder = 3, 4, 5 * time.Second
	var took time.Duration
	for b.Loop() {
		w := newWorld(b, "instant.sh", 0)
		w.write(w.dir, map[string]string{
			"agent.sh": fmt.Sprintf("[ \"$SLUICE_ROLE\" != builder ] || sleep %g\n%s", builder.Seconds(), w.script("instant.sh")),
			"plan.md":  wavesPlan(waves, width),
		})
		begun := time.Now()
		w.must("sluice", "run", "../plan.md")
		took += time.Since(begun)
	}
	b.ReportMetric(took.Seconds()/float64(b.N), "s/run")
	b.ReportMetric(took.Seconds()/float64(b.N)/(waves*builder.Seconds()), "x-critical-path")
}

func TestALateTasksPromptIsNoLonger(t *testing.T) {
	w := newWorld(t, "instant.sh", 0)
	var plan strings.Builder
	for n := 1; n <= 50; n++ {
		fmt.Fprintf(&plan, "### Task %d: Add part %02[1]d\n\n%s\n\n- [ ] Do it\n\n", n, strings.Repeat("Describe the part at length. ", 40))
	}
	w.write(w.dir, map[string]string{
		"agent.sh": w.script("instant.sh") + "[ \"$SLUICE_ROLE\" != builder ] || printf '### For the next plan\\n- Mind the gap.\\n'\n",
		"plan.md":  "# Parts Implementation Plan\n\n" + plan.String(),
	})
	w.must("sluice", "run", "../plan.md", "--no-review")
	second, fiftieth := w.must("sluice", "prompt", "../plan.md", "2"), w.must("sluice", "prompt", "../plan.md", "50")
	if len(fiftieth) > len(second) || !strings.Contains(fiftieth, "Add part 50") || strings.Count(fiftieth, "Mind the gap") != 1 {
		t.Errorf("task 2 was told:\n%s\ntask 50 was told:\n%s", second, fiftieth)
	}
}
