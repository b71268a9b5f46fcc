package report

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"sluice/internal/state/record"
)

// writeLongLog writes ten lines for each change, with six changes under way at once.
func writeLongLog(b *testing.B, lines int) string {
	const atOnce = 6
	life := []struct {
		role, agent, gate, result, more string
		seconds                         int
	}{
		{"machine", "state", "-", "draft", "", 0},
		{"machine", "state", "-", "building", "", 0},
		{"builder", "claude", "-", "ok", "", 90},
		{"machine", "gate", "merge", "ko", `,"refusals":["kept: failing: TestCart"]`, 12},
		{"builder", "claude", "-", "ok", "", 60},
		{"machine", "gate", "merge", "ok", "", 12},
		{"reviewer", "codex", "general", "ok", `,"findings":["cart.go:12 the error of WORD is dropped"]`, 30},
		{"machine", "state", "-", "ready", "", 0},
		{"machine", "state", "-", "landed", "", 0},
		{"machine", "gate", "land", "ok", "", 5},
	}
	file, err := os.Create(filepath.Join(b.TempDir(), "log.jsonl"))
	if err != nil {
		b.Fatal(err)
	}
	out := bufio.NewWriter(file)
	for i := range lines {
		change, step := i/(atOnce*len(life))*atOnce+i%atOnce, life[i/atOnce%len(life)]
		tokens, phase := 0, record.PhaseBuild
		if step.role != "machine" {
			tokens = 1000 + i*7919%50_000
		} else if step.gate == "land" {
			phase = record.PhaseIntegrate
		}
		// No two changes get the same finding.
		word := strings.Map(func(digit rune) rune { return digit - '0' + 'p' }, fmt.Sprint(change))
		fmt.Fprint(out, logLine(10*i, fmt.Sprintf("REQ-%06d", change), fmt.Sprintf(
			`"phase":%q,"gate":%q,"role":%q,"agent":%q,"model":"-","tokens_in":%d,"tokens_cache":%d,"tokens_out":%d,"cost_usd":%g,"duration_s":%d,"result":%q,"retry":0,"note":""%s`,
			phase, step.gate, step.role, step.agent, tokens, 9*tokens, tokens/8, float64(tokens)/1e5, step.seconds, step.result, strings.Replace(step.more, "WORD", word, 1))))
	}
	if err := errors.Join(out.Flush(), file.Close()); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}

// BenchmarkReport measures whole processes on a million lines, and how many times as long they
// take as on a tenth of that, by the least processor time of each, which other programs disturb little.
func BenchmarkReport(b *testing.B) {
	program := filepath.Join(b.TempDir(), "sluice")
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", program, "sluice/cmd/sluice").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	logs := [2]string{writeLongLog(b, 100_000), writeLongLog(b, 1_000_000)}
	for _, arguments := range []string{"--by=role", "--by=change --csv", "--by=change,role,model,gate --json"} {
		b.Run(arguments, func(b *testing.B) {
			best, peak := [2]time.Duration{time.Hour, time.Hour}, 0.0
			for b.Loop() {
				for i, log := range logs {
					command := exec.CommandContext(b.Context(), program, append([]string{"report", "--log", log}, strings.Fields(arguments)...)...)
					command.Dir, command.Stderr = filepath.Dir(log), os.Stderr
					if err := command.Run(); err != nil {
						b.Fatal(err)
					}
					best[i] = min(best[i], command.ProcessState.UserTime()+command.ProcessState.SystemTime())
					peak = max(peak, float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024)
				}
			}
			b.ReportMetric(best[0].Seconds(), "cpu-s/100k")
			b.ReportMetric(best[1].Seconds(), "cpu-s/million")
			b.ReportMetric(best[1].Seconds()/best[0].Seconds(), "x-time")
			b.ReportMetric(peak, "peak-MB")
		})
	}
}
