package pack

import (
	"fmt"
	"slices"
	"strings"
)

// kind is one of the lists in pack.yaml, as messages call its entries.
type kind string

const (
	aRequirement  kind = "requirement"
	aScenario     kind = "scenario"
	aContext      kind = "bounded context"
	aUseCase      kind = "use case"
	aCommand      kind = "command"
	aQuery        kind = "query"
	anAggregate   kind = "aggregate"
	anEvent       kind = "event"
	aValueObject  kind = "value object"
	aBusinessRule kind = "business rule"
	aContract     kind = "API contract"
	aConsumerTest kind = "consumer test"
)

// key is an id or a name within a list.
type key struct {
	kind kind
	text string
}

// entry is an element of any list.
type entry struct {
	Named
	kind kind
}

func (n Named) named() Named { return n }

func entriesOf[T interface{ named() Named }](kind kind, list []T) []entry {
	entries := make([]entry, len(list))
	for i, item := range list {
		entries[i] = entry{item.named(), kind}
	}
	return entries
}

func (r Requirement) named() Named { return Named{origin: r.origin, ID: r.ID} }
func (s Scenario) named() Named    { return Named{origin: s.origin, ID: s.ID} }

func (p *Pack) allEntries() []entry {
	return slices.Concat(
		entriesOf(aRequirement, p.Requirements), entriesOf(aScenario, p.Scenarios), entriesOf(aContext,
			p.BoundedContexts),
		entriesOf(aUseCase, p.UseCases), entriesOf(aCommand, p.Commands), entriesOf(aQuery, p.Queries),
		entriesOf(anAggregate, p.Aggregates), entriesOf(anEvent, p.Events), entriesOf(aValueObject, p.ValueObjects),
		entriesOf(aBusinessRule, p.BusinessRules), entriesOf(aContract, p.APIContracts), entriesOf(aConsumerTest,
			p.ConsumerDrivenTests),
	)
}

func (p *Pack) index(r *report) {
	p.entries = map[key]entry{}
	for _, e := range p.allEntries() {
		for _, text := range slices.Compact([]string{e.ID, e.Name}) {
			if earlier, twice := p.entries[key{e.kind, text}]; twice {
				r.fail(e.Line(), "pack_duplicate_id",
					fmt.Sprintf("%s is also the %s on line %d", text, e.kind, earlier.Line()),
					"give each its own id and name")
			} else if text != "" {
				p.entries[key{e.kind, text}] = e
			}
		}
	}
}

// label returns the id and name of what a reference means.
func (p *Pack) label(kind kind, reference string) string {
	if e, ok := p.entries[key{kind, reference}]; ok {
		return strings.TrimSpace(e.ID + " " + e.Name)
	}
	return reference
}

func (p *Pack) labels(kind kind, references []string) []string {
	labels := make([]string, len(references))
	for i, reference := range references {
		labels[i] = p.label(kind, reference)
	}
	return labels
}

const danglingCode = "pack_dangling_reference"

// reference is one entry naming another.
type reference struct {
	from, to key
	line     int
	// needed says that the pack cannot be installed if it dangles.
	needed bool
}

func (p *Pack) references() []reference {
	var all []reference
	var from entry
	link := func(needed bool) func(string, kind, ...string) {
		return func(field string, to kind, texts ...string) {
			for i, text := range texts {
				if text != "" {
					all = append(all, reference{
						key{from.kind, from.ID}, key{to, text}, from.lineOfItem(field, i), needed,
					})
				}
			}
		}
	}
	needs, mentions := link(true), link(false)
	for _, s := range p.Scenarios {
		from = entry{s.named(), aScenario}
		needs("requirement_id", aRequirement, s.RequirementID)
		needs("use_case", aUseCase, s.UseCase)
		needs("command", aCommand, s.Command)
		needs("query", aQuery, s.Query)
		needs("aggregate", anAggregate, s.Aggregate)
		needs("events", anEvent, s.Events...)
	}
	for _, u := range p.UseCases {
		from = entry{u.Named, aUseCase}
		needs("requirement", aRequirement, u.Requirement)
		mentions("requirements", aRequirement, u.Requirements...)
		needs("command", aCommand, u.Command)
		needs("query", aQuery, u.Query)
		needs("aggregate", anAggregate, u.Aggregate)
		needs("emits", anEvent, u.Emits...)
		mentions("scenarios", aScenario, u.Scenarios...)
	}
	for _, c := range p.BoundedContexts {
		from = entry{c.Named, aContext}
		needs("aggregates", anAggregate, c.Aggregates...)
	}
	for _, a := range p.Aggregates {
		from = entry{a.Named, anAggregate}
		needs("context", aContext, a.Context)
		mentions("bounded_context", aContext, a.BoundedContext)
		mentions("commands", aCommand, a.Commands...)
		mentions("events", anEvent, a.Events...)
	}
	for _, c := range p.Commands {
		from = entry{c.Named, aCommand}
		mentions("use_case", aUseCase, c.UseCase)
	}
	for _, q := range p.Queries {
		from = entry{q.Named, aQuery}
		mentions("use_case", aUseCase, q.UseCase)
	}
	for _, e := range p.Events {
		from = entry{e.Named, anEvent}
		mentions("aggregate", anAggregate, e.Aggregate)
		// A producer may also be another system.
		if _, known := p.entries[key{anAggregate, e.Producer}]; known {
			mentions("producer", anAggregate, e.Producer)
		}
	}
	for _, b := range p.BusinessRules {
		from = entry{b.Named, aBusinessRule}
		mentions("context", aContext, b.Context)
	}
	for _, c := range p.APIContracts {
		from = entry{c.Named, aContract}
		mentions("requirement", aRequirement, c.Requirement)
	}
	for _, t := range p.ConsumerDrivenTests {
		from = entry{t.Named, aConsumerTest}
		mentions("requirement", aRequirement, t.Requirement)
	}
	for _, b := range p.BreakingChangeRules {
		from = entry{Named{origin: b.origin, ID: b.ContractID}, aContract}
		mentions("contract_id", aContract, b.ContractID)
		mentions("requirement", aRequirement, b.Requirement)
	}
	return all
}

func (p *Pack) checkReferences(r *report) {
	const mostSuggestions = 50 // each is compared with every name
	known := map[kind][]string{}
	for _, e := range p.allEntries() {
		if e.Name != "" {
			known[e.kind] = append(known[e.kind], e.Name)
		}
	}
	for _, ref := range p.references() {
		if _, ok := p.entries[ref.to]; ok {
			continue
		}
		say := r.warn
		fix := fmt.Sprintf("declare that %s, or name one that exists", ref.to.kind)
		if ref.needed {
			say = r.fail
		}
		if len(r.List) < mostSuggestions {
			fix = suggest(ref.to.text, known[ref.to.kind], fix)
		}
		say(ref.line, danglingCode,
			fmt.Sprintf("%s names the %s %q, which the pack does not declare", ref.from.text, ref.to.kind,
				ref.to.text), fix)
	}
}
