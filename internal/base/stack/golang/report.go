package golang

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"sluice/internal/base/testreport"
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
	out      *testreport.Collector
	packages map[string]*goPackage // those that have not ended
	builds   map[string]*goBuild
}

type goPackage struct {
	running    map[string]*testreport.Excerpt
	output     testreport.Excerpt
	testFailed bool
	// ended waits for the package's end, since a panic is printed after the results of the tests that it failed.
	ended   []testreport.Case
	crashes crashes
}

type goBuild struct {
	output           testreport.Excerpt
	failed, reported bool
}

func readGoJSON(r io.Reader, out *testreport.Collector) error {
	g := goReader{out: out, packages: map[string]*goPackage{}, builds: map[string]*goBuild{}}
	if err := testreport.EachLine(r, g.line); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(g.packages)) {
		g.endPackage(goEvent{Action: "fail", Package: name})
	}
	for _, path := range slices.Sorted(maps.Keys(g.builds)) {
		if build := g.builds[path]; build.failed && !build.reported {
			name, _, _ := strings.Cut(path, " ")
			out.Add(testreport.Case{
				Name: name, Outcome: testreport.Failed, Detail: build.output.String(), Whole: true,
				Cause: testreport.NotBuilt,
			})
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
		build.output.Add(event.Output)
		build.failed = build.failed || event.Action == "build-fail"
	case event.Test != "":
		g.testEvent(event)
	case goOutcome(event.Action) != testreport.Absent:
		g.endPackage(event)
	case event.Package != "":
		pkg := entry(g.packages, event.Package)
		pkg.output.Add(event.Output)
		pkg.crashes.read("", event.Output)
	}
}

func (g *goReader) testEvent(event goEvent) {
	pkg := entry(g.packages, event.Package)
	if pkg.running == nil {
		pkg.running = map[string]*testreport.Excerpt{}
	}
	pkg.crashes.read(event.Test, event.Output)
	switch outcome := goOutcome(event.Action); {
	case event.Action == "run":
		pkg.running[event.Test] = &testreport.Excerpt{}
	case outcome != testreport.Absent:
		detail := entry(pkg.running, event.Test).String()
		delete(pkg.running, event.Test)
		pkg.testFailed = pkg.testFailed || outcome == testreport.Failed
		pkg.ended = append(pkg.ended,
			testreport.Case{Group: event.Package, Name: event.Test, Outcome: outcome, Detail: detail})
	case strings.HasPrefix(event.Output, "=== "): // RUN, PAUSE and CONT say nothing
	case pkg.running[event.Test] != nil:
		pkg.running[event.Test].Add(event.Output)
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
		pkg.ended = append(pkg.ended, testreport.Case{
			Group: event.Package, Name: test, Outcome: testreport.Failed, Detail: detail, Cause: testreport.Crash,
		})
	}
	pkg.crashes.explain(pkg.ended)
	for _, test := range pkg.ended {
		g.out.Add(test)
	}
	if event.Action != "fail" || pkg.testFailed {
		return
	}
	whole := testreport.Case{Name: event.Package, Outcome: testreport.Failed, Detail: pkg.output.String(), Whole: true}
	if build := g.builds[event.FailedBuild]; build != nil {
		whole.Detail, whole.Cause, build.reported = build.output.String(), testreport.NotBuilt, true
	}
	g.out.Add(whole)
}

func goOutcome(action string) testreport.Outcome {
	switch action {
	case "pass":
		return testreport.Passed
	case "skip":
		return testreport.Skipped
	case "fail":
		return testreport.Failed
	}
	return testreport.Absent
}

// entry returns m[key], creating it if need be.
func entry[V goPackage | goBuild | testreport.Excerpt](m map[string]*V, key string) *V {
	if m[key] == nil {
		m[key] = new(V)
	}
	return m[key]
}
