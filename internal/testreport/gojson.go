package testreport

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
)

// goEvent is a line of `go test -json`; see `go doc test2json` and `go help buildjson`.
type goEvent struct {
	Action      string `json:"Action"`
	Package     string `json:"Package"`
	Test        string `json:"Test"`
	Output      string `json:"Output"`
	ImportPath  string `json:"ImportPath"`
	FailedBuild string `json:"FailedBuild"`
}

type goReader struct {
	out      *collector
	packages map[string]*goPackage // those that have not ended
	builds   map[string]*goBuild
}

type goPackage struct {
	running    map[string]*excerpt
	output     excerpt
	testFailed bool
}

type goBuild struct {
	output           excerpt
	failed, reported bool
}

func readGoJSON(r io.Reader, out *collector) error {
	g := goReader{out: out, packages: map[string]*goPackage{}, builds: map[string]*goBuild{}}
	if err := eachLine(r, g.line); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(g.packages)) {
		g.endPackage(goEvent{Action: "fail", Package: name})
	}
	for _, path := range slices.Sorted(maps.Keys(g.builds)) {
		if build := g.builds[path]; build.failed && !build.reported {
			name, _, _ := strings.Cut(path, " ")
			out.add(Case{Name: name, Outcome: Failed, Detail: build.output.String(), Whole: true})
		}
	}
	return nil
}

func (g *goReader) line(line []byte) {
	// An unfinished line of stderr may come before the event.
	start := bytes.Index(line, []byte(`{"`))
	var event goEvent
	if start < 0 || json.Unmarshal(line[start:], &event) != nil || event.Action == "" {
		return
	}
	switch {
	case event.ImportPath != "":
		build := entry(g.builds, event.ImportPath)
		build.output.add(event.Output)
		build.failed = build.failed || event.Action == "build-fail"
	case event.Test != "":
		g.testEvent(event)
	case goOutcome(event.Action) != Absent:
		g.endPackage(event)
	case event.Package != "":
		entry(g.packages, event.Package).output.add(event.Output)
	}
}

func (g *goReader) testEvent(event goEvent) {
	pkg := entry(g.packages, event.Package)
	if pkg.running == nil {
		pkg.running = map[string]*excerpt{}
	}
	switch outcome := goOutcome(event.Action); {
	case event.Action == "run":
		pkg.running[event.Test] = &excerpt{}
	case outcome != Absent:
		detail := entry(pkg.running, event.Test).String()
		delete(pkg.running, event.Test)
		pkg.testFailed = pkg.testFailed || outcome == Failed
		g.out.add(Case{Group: event.Package, Name: event.Test, Outcome: outcome, Detail: detail})
	case strings.HasPrefix(event.Output, "=== "): // RUN, PAUSE and CONT say nothing
	case pkg.running[event.Test] != nil:
		pkg.running[event.Test].add(event.Output)
	}
}

func (g *goReader) endPackage(event goEvent) {
	pkg := entry(g.packages, event.Package)
	delete(g.packages, event.Package)
	for _, test := range slices.Sorted(maps.Keys(pkg.running)) {
		if strings.HasPrefix(test, "Benchmark") {
			continue // a benchmark that passes has no closing event
		}
		pkg.testFailed = true
		detail := "The test did not finish.\n" + pkg.running[test].String() + pkg.output.String()
		g.out.add(Case{Group: event.Package, Name: test, Outcome: Failed, Detail: detail})
	}
	if event.Action != "fail" || pkg.testFailed {
		return
	}
	detail := pkg.output.String()
	if build := g.builds[event.FailedBuild]; build != nil {
		detail, build.reported = build.output.String(), true
	}
	g.out.add(Case{Name: event.Package, Outcome: Failed, Detail: detail, Whole: true})
}

func goOutcome(action string) Outcome {
	switch action {
	case "pass":
		return Passed
	case "skip":
		return Skipped
	case "fail":
		return Failed
	}
	return Absent
}

// entry returns m[key], creating it if need be.
func entry[V goPackage | goBuild | excerpt](m map[string]*V, key string) *V {
	if m[key] == nil {
		m[key] = new(V)
	}
	return m[key]
}
