package gate

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"sluice/internal/base/risk"
	"sluice/internal/format/spec"
)

const (
	// mostFaults bounds each round of probing where tests take no time.
	mostFaults = 40
	// fewestFaults is how many must have said something before time may end the search for a first catch.
	fewestFaults = 4
	// longestSearch ends that search in any case, once the budget is spent.
	longestSearch = 10 * time.Minute
	// faultsAtOnce is fixed, so that the same faults are tried on any number of cores.
	faultsAtOnce = 4
)

// probe puts faults into a change's lines and runs tests on them. It goes by the times that the runs are stored with,
// so that judging the same files again tries the same faults and runs nothing.
type probe struct {
	evidence *Evidence
	faults   []*planted
	// bare holds the changed files that yield no fault, and whyBare the reason for the first.
	bare    []*File
	whyBare error
	sets    []testSet
	// others holds the whole suites, if they have tests besides the gained ones that may catch a survivor.
	others []testSet
	// proved says that some fault has provers. It changes only between batches.
	proved bool
	// baseIsCaught says that the one fault which proves the change is all its old code at once.
	baseIsCaught bool
	spent        atomic.Int64
}

// probe probes the change, once.
func (e *Evidence) probe(ctx context.Context) (*probe, error) {
	e.probed.once.Do(func() {
		e.probed.result = &probe{evidence: e}
		e.probed.err = e.probed.result.do(ctx)
	})
	return e.probed.result, e.probed.err
}

// needsCatch reports whether a change is refused if its tests catch no fault.
func needsCatch(e *Evidence) bool { return needsGain(e) || e.Type == spec.Refactor }

func (p *probe) do(ctx context.Context) error {
	e := p.evidence
	p.faults, p.bare, p.whyBare = plant(e)
	if len(p.faults) == 0 {
		return nil
	}
	if err := p.findSets(ctx); err != nil || len(p.sets) == 0 {
		return err
	}
	if needsCatch(e) {
		if err := p.findFirstCatch(ctx); err != nil {
			return err
		}
		p.baseIsCaught = !p.proved && p.catchesBase()
		p.proved = p.proved || p.baseIsCaught
		if !p.proved {
			return nil
		}
	}
	if e.Color == risk.Red {
		if err := p.tryEachFunction(ctx); err != nil {
			return err
		}
	}
	return p.survey(ctx)
}

// findSets takes the gained tests, or all the tests where none need be gained.
func (p *probe) findSets(ctx context.Context) error {
	e := p.evidence
	if !needsGain(e) {
		var err error
		p.sets, err = wholeSets(ctx, e)
		return err
	}
	all, err := e.gains(ctx)
	if err != nil {
		return err
	}
	nothingElse := len(all.tests()) == 0
	for _, g := range all {
		tests := g.tests
		if nothingElse {
			tests = g.unbuilt
		}
		if len(tests) == 0 {
			continue
		}
		set, err := gainedSet(ctx, g, tests)
		if err != nil {
			return err
		}
		p.sets = append(p.sets, set)
	}
	return nil
}

func wholeSets(ctx context.Context, e *Evidence) ([]testSet, error) {
	var all []testSet
	for _, suite := range e.Suites {
		set, err := wholeSet(ctx, suite)
		if err != nil {
			return nil, err
		}
		if len(set.tests) > 0 {
			all = append(all, set)
		}
	}
	return all, nil
}

// findFirstCatch may go beyond the budget, since a refusal costs far more.
func (p *probe) findFirstCatch(ctx context.Context) error {
	limit := 2 * p.evidence.Settings.ProbeBudget()
	faults := likeliestFirst(p.faults, p.evidence.Diff)
	faults = faults[:min(len(faults), mostFaults)]
	for len(faults) > 0 && !p.proved {
		size := p.affordable(limit, p.sets)
		hasSeenEnough := p.concluded() >= fewestFaults
		if size == 0 && (hasSeenEnough || p.took() > longestSearch) {
			break
		}
		size = min(max(size, 1), len(faults))
		if err := p.tryBatch(ctx, faults[:size], p.sets); err != nil {
			return err
		}
		faults = faults[size:]
	}
	return nil
}

// tryEachFunction looks for a catch in every changed function.
func (p *probe) tryEachFunction(ctx context.Context) error {
	limit := 3 * p.evidence.Settings.ProbeBudget()
	faults := likeliestFirst(p.faults, p.evidence.Diff)
	for {
		held := p.functionsWith(func(f *planted) bool { return f.verdict == caught })
		faults = slices.DeleteFunc(faults, func(f *planted) bool { return f.verdict != untried || held[f.function()] })
		size := min(p.affordable(limit, p.sets), len(faults))
		if size == 0 {
			return nil
		}
		if err := p.tryBatch(ctx, faults[:size], p.sets); err != nil {
			return err
		}
	}
}

// survey tries each function once, and then the faults that matter most.
func (p *probe) survey(ctx context.Context) error {
	seen := p.functionsWith(func(f *planted) bool { return f.verdict != untried })
	var first, rest []*planted
	for _, f := range likeliestFirst(p.faults, p.evidence.Diff) {
		switch {
		case f.verdict != untried, !f.IsTelling():
		case seen[f.function()]:
			rest = append(rest, f)
		default:
			seen[f.function()] = true
			first = append(first, f)
		}
	}
	faults := slices.Concat(first, weightiestFirst(rest))
	faults = faults[:min(len(faults), mostFaults)]
	if e := p.evidence; needsGain(e) && slices.ContainsFunc(e.Suites, p.oldTestsReachFaults) {
		var err error
		if p.others, err = wholeSets(ctx, e); err != nil {
			return err
		}
	}
	for {
		if err := p.tryOtherTests(ctx); err != nil {
			return err
		}
		size := min(p.affordable(p.budget(), p.sets), len(faults))
		if size == 0 {
			return nil
		}
		if err := p.tryBatch(ctx, faults[:size], p.sets); err != nil {
			return err
		}
		faults = faults[size:]
	}
}

// tryOtherTests runs the whole suites on what the gained tests have missed: a fault that an old test catches is no gap.
// A few sure survivors are worth more than many doubtful ones, so this may use the budget of a large change.
func (p *probe) tryOtherTests(ctx context.Context) error {
	for {
		doubtful := only(p.survivors(), p.isDoubtful)
		batch := doubtful[:min(p.affordable(p.evidence.Settings.ProbeBudget(), p.others), len(doubtful))]
		if len(batch) == 0 {
			return nil
		}
		for _, f := range batch {
			f.triedOnAll = true
		}
		if err := p.tryBatch(ctx, batch, p.others); err != nil {
			return err
		}
	}
}

// isDoubtful reports whether a test that has not been run on a survivor may catch it.
func (p *probe) isDoubtful(f *planted) bool { return len(p.others) > 0 && !f.triedOnAll }

func (p *probe) tryBatch(ctx context.Context, faults []*planted, all []testSet) error {
	var work errgroup.Group
	for _, f := range faults {
		work.Go(func() error { return p.try(ctx, f, all) })
	}
	err := work.Wait()
	p.proved = p.proved || len(p.provers()) > 0
	return err
}

// budget is smaller for a change with few faults.
func (p *probe) budget() time.Duration {
	const fewest = mostFaults / 3
	share := min(max(len(p.faults), fewest), mostFaults)
	return p.evidence.Settings.ProbeBudget() * time.Duration(share) / mostFaults
}

// affordable returns how many faults the next batch may hold.
func (p *probe) affordable(limit time.Duration, all []testSet) int {
	each := time.Millisecond
	for _, set := range all {
		each += set.usual
	}
	return min(max(int((limit-p.took())/each), 0), faultsAtOnce)
}

func (p *probe) spend(took time.Duration) { p.spent.Add(int64(took)) }

func (p *probe) took() time.Duration { return time.Duration(p.spent.Load()) }

func (p *probe) where(wanted func(*planted) bool) []*planted { return only(p.faults, wanted) }

func (p *probe) count(v verdict) int {
	return len(p.where(func(f *planted) bool { return f.verdict == v }))
}

// concluded counts the faults that built and ran to their end.
func (p *probe) concluded() int { return p.count(survived) + p.count(crashed) + p.count(caught) }

func (p *probe) functionsWith(wanted func(*planted) bool) map[string]bool {
	functions := map[string]bool{}
	for _, f := range p.where(wanted) {
		functions[f.function()] = true
	}
	return functions
}

// survivors returns the faults that no test noticed, the weightiest first. A refusal accounts for the slight ones too.
func (p *probe) survivors() []*planted {
	isRefused := !p.proved && needsGain(p.evidence)
	isShown := func(f *planted) bool { return f.verdict == survived && (f.IsTelling() || isRefused) }
	return weightiestFirst(p.where(isShown))
}

// provers returns the tests that caught some fault, and did not before the change.
func (p *probe) provers() Tests {
	var tests Tests
	listed := map[string]bool{}
	for _, f := range p.faults {
		for _, test := range f.provers {
			if !listed[test.Label] {
				listed[test.Label] = true
				tests = append(tests, test)
			}
		}
	}
	return tests
}
