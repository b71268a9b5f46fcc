package soaktest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestPeopleUseGitMeanwhile interleaves runs and landings with what people do in git. SLUICE_TEST_HISTORIES raises
// the number of seeds.
func TestPeopleUseGitMeanwhile(t *testing.T) {
	const requirements, steps = 6, 45
	seeds, _ := strconv.Atoi(os.Getenv("SLUICE_TEST_HISTORIES"))
	for seed := range max(seeds, 4) {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			p := &person{
				world: newWorld(t, "instant.sh", requirements), random: rand.New(rand.NewPCG(uint64(seed), 0)),
				requirements: requirements, removed: map[string]bool{},
			}
			p.write(p.repo, map[string]string{".git/info/exclude": "private/\n", "private/notes": "mine\n"})
			for p.step = range steps {
				p.env = []string{fmt.Sprintf("GIT_COMMITTER_DATE=%d +0000", 1700000000+p.step), "GIT_EDITOR=true"}
				if p.random.IntN(5) < 2 {
					p.useSluice()
				} else {
					p.useGit()
				}
			}
			p.finish()
		})
	}
}

// person works in the checkout, and keeps track of what must hold afterwards.
type person struct {
	*world
	random             *rand.Rand
	requirements, step int
	// removed holds the commits and the person's own files that they took out of main.
	removed map[string]bool
	story   []string
}

// try runs a program that may refuse, as git does in many states.
func (p *person) try(program string, args ...string) (string, bool) {
	out, err := p.command(program, args...).CombinedOutput()
	p.story = append(p.story, fmt.Sprintf("%s %s (%v)", program, strings.Join(args, " "), err))
	return string(out), err == nil
}

func (p *person) git(line string) bool {
	_, ok := p.try("git", strings.Fields(line)...)
	return ok
}

func (p *person) lines(line string) []string {
	return strings.Fields(p.must("git", strings.Fields(line)...))
}

func (p *person) fail(format string, args ...string) {
	p.t.Helper()
	graph := p.must("git", "log", "--graph", "--oneline", "--decorate", "--branches")
	p.t.Fatalf("%s %q\n\n%s\n\n%s", format, args, strings.Join(p.story, "\n"), graph)
}

func (p *person) anyID() string { return fmt.Sprintf("REQ-%03d", 1+p.random.IntN(p.requirements)) }

// onMain returns main's commits, and the person's own files in it.
func (p *person) onMain() []string {
	return append(p.lines("rev-list main"), p.lines("ls-tree -r --name-only main -- mine")...)
}

func (p *person) commitOwnFile(folder string) {
	name := fmt.Sprintf("%s/%d.txt", folder, p.step)
	p.write(p.repo, map[string]string{name: name})
	_ = p.git("add "+name) && p.git("commit -q -m Mine -- "+name)
}

func (p *person) useGit() {
	before := p.onMain()
	habits := []func(){
		func() { p.commitOwnFile("mine") },
		func() { p.commitOwnFile("mine") },
		func() { p.git("commit -q --amend --only -m Reworded") },
		func() { _ = p.git("rm -qr mine") && p.git("commit -q --amend --allow-empty --no-edit") },
		func() { p.git("reset -q --keep HEAD~1") },
		func() { _ = p.git("reset -q --soft HEAD~2") && p.git("commit -q --allow-empty -m Squashed") },
		func() { _ = p.git("rebase -q --force-rebase HEAD~2") || p.git("rebase --abort") },
		func() { _ = p.git("rebase --abort") || p.git("rebase -q --force-rebase --exec false HEAD~1") },
		func() { _ = p.git("merge -q --squash harness/"+p.anyID()) && p.git("commit -q -m Squash") },
		func() { _ = p.git("switch -q side") || p.git("switch -q -c side") },
		func() { _, _ = p.git("rebase --abort"), p.git("switch -q main") },
		func() { _, _ = p.git("rebase --abort"), p.git("switch -q main") },
		func() { p.git("stash -q --include-untracked") },
		func() { p.stage(fmt.Sprintf("staged/%d.txt", p.step)) },
		func() { p.stage("src/" + p.anyID() + ".txt") },
		func() {
			if p.git("switch -q harness/" + p.anyID()) {
				p.commitOwnFile("tweaks")
				p.git("switch -q -")
			}
		},
	}
	habits[p.random.IntN(len(habits))]()
	after := p.onMain()
	for _, thing := range before {
		p.removed[thing] = true
	}
	for _, thing := range after {
		delete(p.removed, thing)
	}
}

// stage leaves content that only the index holds, and other content that only the file holds.
func (p *person) stage(name string) {
	p.write(p.repo, map[string]string{name: "staged\n"})
	p.git("add " + name)
	p.write(p.repo, map[string]string{name: "edited\n"})
}

// own returns all that is the person's and in no commit of main, each by a name.
func (p *person) own() map[string]string {
	own := map[string]string{
		"stashes": p.must("git", "stash", "list", "--format=%H"),
		"staged":  p.must("git", "diff", "--cached"),
		"edited":  p.must("git", "diff"),
		"status":  p.must("git", "status", "--porcelain", "--ignored", "--branch"),
		"side":    p.must("git", "for-each-ref", "refs/heads/side"),
	}
	notes, err := os.ReadFile(filepath.Join(p.repo, "private", "notes"))
	p.check(err)
	own["ignored"] = string(notes)
	return own
}

// tweaks returns the files that the person has committed on changes' branches, and that some branch still has.
func (p *person) tweaks() []string {
	var files []string
	for _, branch := range p.lines("for-each-ref --format=%(refname) refs/heads") {
		files = append(files, p.lines("ls-tree -r --name-only "+branch+" -- tweaks")...)
	}
	return files
}

func (p *person) useSluice() {
	commands := []string{
		"run --base-branch main " + p.anyID(), "run --base-branch main " + p.anyID(), "run --base-branch main REQ-004",
		"run --land --base-branch main " + p.anyID(), "land", "land " + p.anyID(),
	}
	p.checked(commands[p.random.IntN(len(commands))])
}

var landedLine = regexp.MustCompile(`Landed on main: (REQ-\d+)`)

// checked runs Sluice, which may refuse, and holds it to the three promises.
func (p *person) checked(command string) {
	own, tweaks, before := p.own(), p.tweaks(), p.onMain()
	everOnMain := p.lines("log --format= --name-only --first-parent -m --walk-reflogs main -- tweaks")
	_, rebasing := os.Stat(filepath.Join(p.repo, ".git", "rebase-merge"))
	rebased, _ := os.ReadFile(filepath.Join(p.repo, ".git", "rebase-merge", "head-name"))
	out, _ := p.try("sluice", strings.Fields(command)...)
	p.story = append(p.story, out)
	now := p.onMain()
	if after := p.own(); !maps.Equal(own, after) {
		p.fail("the person's own work changed", fmt.Sprint(own), fmt.Sprint(after))
	}
	if rebasing == nil && string(rebased) == "refs/heads/main\n" && !slices.Equal(before, now) {
		p.fail("main moved under a rebase")
	}
	kept := append(p.tweaks(), everOnMain...)
	for _, file := range tweaks {
		if !slices.Contains(kept, file) {
			p.fail("no branch has a commit of the person's any more", file)
		}
	}
	for _, thing := range before {
		if !slices.Contains(now, thing) {
			p.fail("main has lost", thing)
		}
	}
	for _, thing := range now {
		if p.removed[thing] {
			p.fail("what the person removed is back on main", thing)
		}
	}
	if !slices.Equal(before, now) {
		p.checkLanded(out, before[0])
	}
}

// checkLanded looks on main for the files of each change whose commits have come there.
func (p *person) checkLanded(said, earlierTip string) {
	files := p.lines("ls-tree -r --name-only main")
	ids := regexp.MustCompile(`REQ-\d+`).FindAllString(p.must("git", "log", "--format=%s", earlierTip+"..main"), -1)
	for _, match := range landedLine.FindAllStringSubmatch(said, -1) {
		ids = append(ids, match[1])
	}
	for _, id := range ids {
		for _, file := range []string{"src/" + id + ".txt", "tests/" + id + ".txt", ".sluice/proofs/" + id + ".json"} {
			if !slices.Contains(files, file) {
				p.fail("a change has landed, and main lacks its file", file)
			}
		}
	}
}

// finish shows that holding back is not all that Sluice does: once the person is done, everything lands.
func (p *person) finish() {
	p.git("rebase --abort")
	p.must("git", "reset", "-q", "--hard")
	p.must("git", "clean", "-qfd")
	p.must("git", "switch", "-q", "main")
	for round := range 3 {
		p.env = []string{fmt.Sprintf("GIT_COMMITTER_DATE=%d +0000", 1800000000+round)}
		p.checked("run --land --retry")
	}
	files := p.lines("ls-tree -r --name-only main")
	for n := 1; n <= p.requirements; n++ {
		if file := fmt.Sprintf("src/REQ-%03d.txt", n); !slices.Contains(files, file) {
			p.fail("in the end main still lacks", file)
		}
	}
}
