package soaktest

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

var (
	sizes = flag.String("sizes", "1,10,100", "BenchmarkCommands' sizes, in hundreds of requirements")
	keep  = flag.String("keep", "", "a `folder` for copies of BenchmarkCommands' projects, to profile")
)

type cost struct {
	took time.Duration
	mb   float64
}

// table holds each command's cost at each size.
type table struct {
	rows  []string
	costs map[string][]cost
}

func (t *table) add(row string, c cost) {
	if t.costs[row] == nil {
		t.rows = append(t.rows, row)
	}
	t.costs[row] = append(t.costs[row], c)
}

func (t *table) String() string {
	var out strings.Builder
	for _, row := range t.rows {
		costs := t.costs[row]
		fmt.Fprintf(&out, "| %s |", row)
		for _, c := range costs {
			fmt.Fprintf(&out, " %d ms, %.0f MB |", max(c.took.Milliseconds(), 1), c.mb)
		}
		fmt.Fprintf(&out, " %.1fx |\n", costs[len(costs)-1].took.Seconds()/costs[max(len(costs)-2, 0)].took.Seconds())
	}
	return out.String()
}

// best times an action that changes nothing.
func best(action func()) time.Duration {
	return min(timed(action), timed(action), timed(action), timed(action), timed(action))
}

func timed(action func()) time.Duration {
	begun := time.Now()
	action()
	return time.Since(begun)
}

// sized is a project that is being measured. For each unit of size it has 100 requirements, 500 files,
// 10 changes, 10 tasks on its board, a plan of 10 and a pack of 10.
type sized struct {
	*world
	size  int
	table *table
}

// BenchmarkCommands prints the table of docs/performance.md.
func BenchmarkCommands(b *testing.B) {
	t := &table{costs: map[string][]cost{}}
	for size := range strings.SplitSeq(*sizes, ",") {
		n, err := strconv.Atoi(size)
		if err != nil {
			b.Fatal(err)
		}
		p := sized{newWorld(b, "instant.sh", 10*n, realDates), n, t}
		p.deliver("all changes")
		p.grow()
		if *keep != "" {
			p.check(exec.Command("cp", "-a", p.dir, filepath.Join(*keep, size)).Run())
		}
		p.read()
		p.serveAgent()
		p.serveEditor()
		p.servePage()
		p.change()
		sized{newWorld(b, "instant.sh", 0, realDates), n, t}.runPlan()
		sized{newWorld(b, "instant.sh", max(1000, 10*n), realDates), n, t}.deliver("all changes, in a project of one size")
	}
	fmt.Print(t)
}

func realDates(w *world) { w.env = append(w.env, "GIT_AUTHOR_DATE=", "GIT_COMMITTER_DATE=") }

// cli measures command lines. What follows a | is left out of the row's name, and words in capitals before it are not run.
func (p sized) cli(clock func(func()) time.Duration, lines ...string) {
	for _, line := range lines {
		name, more, _ := strings.Cut(line, " | ")
		args := slices.DeleteFunc(strings.Fields(name), func(word string) bool { return word == strings.ToUpper(word) })
		took := clock(func() { p.must("sluice", append(args, strings.Fields(more)...)...) })
		p.table.add("`"+name+"`", cost{took, p.peakMB()})
	}
}

func (p sized) commitAll() {
	p.must("git", "add", "--all")
	p.must("git", "commit", "--quiet", "--message", "Go on")
}

// deliver fills the record.
func (p sized) deliver(row string) {
	run := []string{"run"}
	for n := range 10 * p.size {
		run = append(run, fmt.Sprintf("REQ-%03d", n+1))
	}
	p.table.add("`run`, "+row, cost{timed(func() { p.must("sluice", run...) }), p.peakMB()})
	p.table.add("`land`, "+row, cost{timed(func() { p.must("sluice", "land") }), p.peakMB()})
	if merges := p.must("git", "rev-list", "--count", "--first-parent", "--merges", "main"); merges != fmt.Sprintln(10*p.size) {
		p.t.Fatalf("main has %s merges", merges)
	}
}

// grow adds the other requirements and files, and leaves four changes ready and four that wait for a person.
func (p sized) grow() {
	files := requirementFiles(10*p.size+1, 100*p.size)
	for name := range files {
		if before, err := os.ReadFile(filepath.Join(p.repo, name)); err == nil {
			files[name] = string(before) + files[name]
		}
	}
	for n := range 360 * p.size {
		files[fmt.Sprintf("lib/%d/%d.txt", n/100, n)] = fmt.Sprintln("Line", n)
	}
	p.write(p.repo, files)
	p.write(p.dir, map[string]string{"plan.md": wavesPlan(2*p.size, 5)})
	p.withBoard(10*p.size, 0)
	p.must("git", "gc", "--quiet")
	p.table.add("`run ID`, with no workspace yet", cost{timed(func() { p.must("sluice", "run", p.pending(1)) }), p.peakMB()})
	p.must("sluice", "run", p.pending(2), p.pending(6))
	p.cli(timed, "run ID | "+p.pending(3))
	_ = p.command("sluice", "run", "--min-color", "red", "--type", "docs", p.pending(4), p.pending(5), p.pending(7), p.pending(8)).Run() // they wait, so it exits 1
}

// pending returns the id of a requirement that has not landed.
func (p sized) pending(n int) string { return fmt.Sprintf("REQ-%03d", 10*p.size+n) }

func (p sized) read() {
	p.cli(best, "--version", "status", "plan", "plan PLAN | ../plan.md", "prompt | "+p.pending(9), "validate", "req list", "inbox", "inbox ID | "+p.pending(4),
		"board list", "board lint", "board context | lib/1", "changelog", "release", "report", "upgrade | --json")
}

func (p sized) serveAgent() {
	tool := func(clock func(func()) time.Duration, name, arguments string) {
		s := p.start("mcp")
		defer s.stop()
		s.ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"benchmark","version":"1"}}`)
		s.tell("notifications/initialized", "{}")
		took := clock(func() { s.ask("tools/call", fmt.Sprintf(`{"name":%q,"arguments":{%s}}`, name, arguments)) })
		p.table.add("MCP `"+name+"`", cost{took, s.peakMB()})
	}
	for name := range strings.FieldsSeq("status plan read_spec list_requirements validate inbox board_list") {
		tool(best, name, "")
	}
	tool(best, "prompt", `"id":"`+p.pending(9)+`"`)
	tool(best, "board_context", `"paths":["lib/1"]`)
	tool(timed, "board_claim", `"id":"T-004","scope":["lib/2"]`)
	tool(timed, "done", `"requirement":"REQ-001","status":"Verified"`)
	tool(timed, "update_traceability", `"requirement":"REQ-002","feature":"features/part2.feature","status":"Verified"`)
	p.commitAll()
	tool(timed, "run", `"ids":["`+p.pending(10)+`"]`)
	p.must("sluice", "run", p.pending(10)) // waits for that
	p.write(p.repo, map[string]string{"src/chat.txt": "chat\n", "tests/chat.txt": "chat\n"})
	tool(timed, "check", "")
	p.commitAll()
}

func (p sized) serveEditor() {
	matrix := filepath.Join(p.repo, matrixFile)
	content, err := os.ReadFile(matrix)
	p.check(err)
	s, document := p.start("lsp"), `"textDocument":{"uri":"file://`+matrix+`"`
	defer s.stop()
	s.ask("initialize", `{"processId":null,"rootUri":"file://`+p.repo+`","capabilities":{}}`)
	s.tell("initialized", "{}")
	faulty := func(status string) []byte { return p.quoted(strings.Replace(string(content), "Draft", status, 1)) }
	p.table.add("Editor: open the matrix", cost{timed(func() {
		s.tell("textDocument/didOpen", fmt.Sprintf(`{%s,"languageId":"markdown","version":1,"text":%s}}`, document, faulty("Typo1")))
		s.await("Typo1")
	}), s.peakMB()})
	version := 1
	p.table.add("Editor: edit it", cost{best(func() {
		version++
		s.tell("textDocument/didChange", fmt.Sprintf(`{%s,"version":%d},"contentChanges":[{"text":%s}]}`, document, version, faulty(fmt.Sprint("Typo", version))))
		s.await(fmt.Sprint("Typo", version))
	}), s.peakMB()})
	for _, request := range []string{"hover", "definition", "completion"} {
		took := best(func() { s.ask("textDocument/"+request, `{`+document+`},"position":{"line":2,"character":6}}`) })
		p.table.add("Editor: "+request, cost{took, s.peakMB()})
	}
}

func (p sized) servePage() {
	page := func(clock func(func()) time.Duration, method string, routes ...string) {
		for _, route := range routes {
			s := p.start("ui")
			request := s.signIn()
			name, _, _ := strings.Cut(route, "?")
			p.table.add("Page: "+name, cost{clock(func() { request(method, route) }), s.peakMB()})
			s.stop()
		}
	}
	page(best, "GET", "inbox", "evidence?id="+p.pending(4), "timeline", "requirements", "graphs", "board", "report")
	head := strings.TrimSpace(p.must("git", "rev-parse", "harness/"+p.pending(7)))
	page(timed, "POST", "approve?target="+p.pending(7)+"&head="+head, "answer?text=Shorter&target="+p.pending(8), "land?target="+p.pending(6))
}

func (p sized) change() {
	p.write(p.dir, map[string]string{"agent.sh": `mkdir plans; printf '# Plan: Lid\nOutcome: It shuts.\nVerification: \140test -f lid\140\n' >plans/lid.md`})
	p.provide("mkdir")
	p.cli(timed, "propose | Lid", "approve | "+p.pending(4), "answer | "+p.pending(2)+" Shorter", "reject | "+p.pending(5), "land ID | "+p.pending(1), "doctor", "adopt", "release --yes")
	p.write(p.repo, map[string]string{"src/more.txt": "more\n", "tests/more.txt": "more\n"})
	p.cli(timed, "check", "req add | More", "req link | "+p.pending(9)+" --code src/more.txt", "done | "+p.pending(9), "validate --fix",
		"board add | More", "board claim | T-001 --scope lib/1/**", "board move | T-001 pending", "board done | T-002", "board handoff | T-004 --checkpoint Half --risk None",
		"board decide | Cents --decision Cents --rationale Exact")
	p.commitAll()
	p.must("git", "rm", "--quiet", "sluice.toml")
	p.commitAll()
	p.cli(timed, "init | --agent ../agent.sh<{prompt_file} --test-cmd true")
	p.must("git", "init", "--quiet", "../fresh")
	var features strings.Builder
	for n := range 10 * p.size {
		fmt.Fprintf(&features, "features/part%d.feature ", n+1)
	}
	p.cli(timed, "pack infer | "+features.String()+"--out ../packs/shelf", "pack lint | ../packs/shelf", "specops add | --pack-root ../packs --pack shelf --project-dir ../fresh")
	p.cli(timed, "specops diff | --project-dir ../fresh", "specops sync | --project-dir ../fresh", "specops remove | shelf --project-dir ../fresh")
}

// runPlan has its tasks rework five files, so that the project and its tests stay the same size.
func (p sized) runPlan() {
	plan := regexp.MustCompile(`Files: src/w\d+-(\d).*`).ReplaceAllString(wavesPlan(2*p.size, 5), "Files: src/$1.txt\nType: refactor")
	p.write(p.dir, map[string]string{
		"plan.md":  regexp.MustCompile(`grep (w\d+-(\d)) src/\S+txt`).ReplaceAllString(plan, "grep -v x$1 src/$2.txt"),
		"agent.sh": `if [ "$SLUICE_ROLE" = builder ]; then echo "$SLUICE_TASK" >"src/${SLUICE_TASK#*-}.txt"; else echo 'VERDICT: OK'; fi`,
	})
	p.cli(timed, "run PLAN | ../plan.md", "land PLAN")
}
