package soaktest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// withBoard commits a board of pending tasks, and returns the folders of some new worktrees.
func (w *world) withBoard(tasks, worktrees int) []string {
	w.must("sluice", "board", "init")
	var pending strings.Builder
	for n := 1; n <= tasks; n++ {
		fmt.Fprintf(&pending, "- [ ] T-%03d — Task %[1]d\n", n)
	}
	w.write(w.repo, map[string]string{
		".csdd/todo.md": "# TODO\n\n## In Progress\n\n## Ready to Land\n\n## Blocked\n\n## Pending\n\n" + pending.String() + "\n## Deferred\n\n## Recently Completed\n\nRetention: 5\n",
	})
	w.must("git", "add", "--all")
	w.must("git", "commit", "--quiet", "--message", "Add a board")
	var dirs []string
	for n := range worktrees {
		dirs = append(dirs, filepath.Join(w.dir, fmt.Sprint("worktree", n)))
		w.must("git", "worktree", "add", "--quiet", dirs[n])
	}
	return dirs
}

func TestOfRacingClaimsOneWinsEachScope(t *testing.T) {
	const processes, worktrees, scopes = 50, 5, 7
	w := newWorld(t, "agent.sh", 0)
	dirs := w.withBoard(processes, worktrees)
	// All spellings of one scope name its file a.go.
	spellings := []string{"lib/%d/**", "lib/%d", "lib/%d/*.go", "*/%d/a.*", "lib/%d/{a,b}.go", "LIB/%d/a.go"}
	var claims []*exec.Cmd
	for n := range processes {
		claim := w.command("sluice", "board", "claim", fmt.Sprintf("T-%03d", n+1), "--agent", fmt.Sprint("agent", n), "--scope",
			fmt.Sprintf(spellings[n%len(spellings)], n%scopes))
		claim.Dir = dirs[n%worktrees]
		w.check(claim.Start())
		claims = append(claims, claim)
	}
	winners := make([]int, scopes)
	for n, claim := range claims {
		if _ = claim.Wait(); claim.ProcessState.ExitCode() == 0 {
			winners[n%scopes]++
		} else if claim.ProcessState.ExitCode() != 1 {
			t.Errorf("claim %d: %v", n, claim.ProcessState)
		}
	}
	written := 0
	for _, dir := range dirs {
		if said := w.must("sluice", "board", "lint", "--project-dir", dir); said != "The board keeps the rules.\n" {
			t.Errorf("%s: %s", dir, said)
		}
		written += strings.Count(w.must("sluice", "board", "list", "--json", "--project-dir", dir), `"In Progress"`)
	}
	if fmt.Sprint(winners) != "[1 1 1 1 1 1 1]" || written != scopes {
		t.Errorf("the scopes were won %v times, and %d claims are written", winners, written)
	}
}

// BenchmarkClaim reports a claim's time as a multiple of one git status in each worktree.
func BenchmarkClaim(b *testing.B) {
	const worktrees, branches = 20, 200
	for _, files := range []int{25, 2000} {
		b.Run(fmt.Sprint(files, "-files"), func(b *testing.B) {
			w := newWorld(b, "agent.sh", 0)
			for n := range files {
				w.write(w.repo, map[string]string{fmt.Sprintf("lib/%d/%d.txt", n/50, n): "text\n"})
			}
			dirs := w.withBoard(worktrees+branches/10+1, worktrees)
			// Every branch has a commit of its own, every tenth a claim, and every worktree an uncommitted claim.
			for n := range branches {
				w.must("git", "checkout", "--quiet", "-b", fmt.Sprint("branch", n), "main")
				if w.write(w.repo, map[string]string{"src/shelf.txt": fmt.Sprint(n)}); n%10 == 0 {
					w.must("sluice", "board", "claim", fmt.Sprintf("T-%03d", 2+worktrees+n/10), "--scope", fmt.Sprint("lib/branch", n))
				}
				w.must("git", "commit", "--quiet", "--all", "--message", "Work")
			}
			w.must("git", "checkout", "--quiet", "main")
			time.Sleep(time.Second) // git reads again whatever is as new as its index
			for n, dir := range dirs {
				w.must("sluice", "board", "claim", fmt.Sprintf("T-%03d", 2+n), "--scope", fmt.Sprint("lib/worktree", n), "--project-dir", dir)
				w.must("git", "-C", dir, "status")
			}
			var claims, statuses time.Duration
			for b.Loop() {
				start := time.Now()
				w.must("sluice", "board", "claim", "T-001", "--scope", "lib/0/**")
				claims += time.Since(start)
				w.must("git", "checkout", "--quiet", "--", ".csdd")
				start = time.Now()
				for _, dir := range dirs {
					w.must("git", "-C", dir, "status")
				}
				statuses += time.Since(start)
			}
			b.ReportMetric(claims.Seconds()*1000/float64(b.N), "ms/claim")
			b.ReportMetric(float64(claims)/float64(statuses), "x-status")
		})
	}
}
