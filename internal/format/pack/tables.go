package pack

import (
	"cmp"
	"slices"
	"strings"
)

const (
	modelFile      = "docs/specs/domain-model.md"
	useCasesFile   = "docs/specs/use-cases.md"
	commandsFile   = "docs/specs/commands.md"
	eventsFile     = "docs/specs/events.md"
	aggregatesFile = "docs/specs/aggregates.md"
)

func modelFiles() []string {
	return []string{modelFile, useCasesFile, commandsFile, eventsFile, aggregatesFile}
}

// listed joins the first list that is not empty.
func listed(lists ...[]string) string {
	for _, list := range lists {
		if len(list) > 0 {
			return strings.Join(list, ", ")
		}
	}
	return ""
}

// matrix has a row for each scenario, and one for each requirement without any, which would
// otherwise stand in spec.md and never be planned.
func (r *renderer) matrix() []byte {
	header := []string{
		"Requirement", "Scenario ID", "Feature file", "Use Case", "Command/Query", "Aggregate", "Event",
		"Technical artifact", "Test artifact", "Status",
	}
	text := []byte("# Traceability Matrix\n\n" + r.row(header...) + strings.Repeat("|---", len(header)) + "|\n")
	useCases := map[string]UseCase{}
	for _, u := range r.UseCases {
		useCases[u.ID] = u
	}
	covered := map[string]bool{}
	add := func(s Scenario, feature string) {
		u := useCases[r.entries[key{aUseCase, s.UseCase}].ID]
		covered[s.RequirementID], covered[s.ID] = true, true
		if feature != "" {
			feature = "`" + feature + "`"
		}
		text = append(text, r.row(
			s.RequirementID, s.ID, feature, r.label(aUseCase, s.UseCase),
			r.message(cmp.Or(s.Command, u.Command), cmp.Or(s.Query, u.Query)), r.label(anAggregate,
				cmp.Or(s.Aggregate, u.Aggregate)),
			listed(r.labels(anEvent, s.Events), r.labels(anEvent, u.Emits)), listed(s.TechnicalArtifacts,
				s.TechnicalArtifact),
			listed(s.TestArtifacts, s.TestArtifact, []string{"TBD"}),
			string(cmp.Or(s.Status, r.Rules.Traceability.DefaultStatus, draft)),
		)...)
	}
	for _, s := range r.Scenarios {
		add(s, s.Target)
	}
	tagged := r.taggedFeatures()
	for _, requirement := range r.Requirements {
		if covered[requirement.ID] {
			continue
		}
		s := Scenario{RequirementID: requirement.ID, Status: draft}
		if requirement.Status == deprecated {
			s.Status = deprecated
		}
		if i := slices.IndexFunc(r.UseCases, func(u UseCase) bool { return u.Requirement == requirement.ID }); i >= 0 {
			s.UseCase = r.UseCases[i].ID
		}
		in := tagged[requirement.ID]
		s.ID = taggedScenario(r.templates[in.Template], requirement.ID, func(id string) bool { return !covered[id] })
		add(s, in.Target)
	}
	return text
}

// taggedFeatures returns, for each requirement that a feature names in a tag, the first such file.
func (p *Pack) taggedFeatures() map[string]Scenario {
	targets := map[string]Scenario{}
	for _, s := range slices.Backward(p.Scenarios) {
		for _, id := range taggedIDs(p.templates[s.Template]) {
			targets[id] = s
		}
	}
	return targets
}

func (p *Pack) message(command, query string) string {
	return cmp.Or(p.label(aCommand, command), p.label(aQuery, query))
}

func table[T interface{ named() Named }](r *renderer, columns string, list []T, cells func(T) []string) string {
	header := strings.Split("ID, "+columns, ", ")
	var text strings.Builder
	text.WriteString(r.row(header...) + strings.Repeat("| --- ", len(header)) + "|\n")
	for _, item := range list {
		text.WriteString(r.row(append([]string{item.named().ID, item.named().Name}, cells(item)...)...))
	}
	return text.String()
}

func (r *renderer) modelDocuments() map[string][]byte {
	contexts := table(r, "Name, Type, Responsibility, Aggregates", r.BoundedContexts, func(c BoundedContext) []string {
		return []string{c.Type, c.Responsibility, listed(r.labels(anAggregate, c.Aggregates))}
	})
	aggregates := table(r, "Aggregate, Context, Invariants", r.Aggregates, func(a Aggregate) []string {
		return []string{a.Context, listed(a.Invariants)}
	})
	values := table(r, "Value Object, Fields, Invariants", r.ValueObjects, func(v ValueObject) []string {
		return []string{listed(v.Fields), listed(v.Invariants)}
	})
	events := table(r, "Event, Producer, Consumers, Payload", r.Events, func(e Event) []string {
		return []string{e.Producer, listed(e.Consumers), listed(e.Payload)}
	})
	useCases := table(r, "Use Case, Actor, Requirement, Command/Query, Aggregate, Emits, Status", r.UseCases,
		func(u UseCase) []string {
			return []string{
				u.Actor, u.Requirement, r.message(u.Command, u.Query), u.Aggregate, listed(r.labels(anEvent, u.Emits)),
				string(cmp.Or(u.Status, draft)),
			}
		})
	commands := table(r, "Command, Use Case, Fields", r.Commands, func(c Message) []string {
		return []string{c.UseCase, listed(c.Fields)}
	})
	queries := table(r, "Query, Use Case, Returns", r.Queries, func(q Message) []string {
		return []string{q.UseCase, listed(q.Returns, q.Fields)}
	})
	return map[string][]byte{
		modelFile: []byte("# Domain Model\n\n## Bounded Contexts\n\n" + contexts + "\n## Aggregates\n\n" + aggregates +
			"\n## Value Objects\n\n" + values + "\n## Domain Events\n\n" + events),
		useCasesFile:   []byte("# Use Cases\n\n" + useCases),
		commandsFile:   []byte("# Commands and Queries\n\n## Commands\n\n" + commands + "\n## Queries\n\n" + queries),
		eventsFile:     []byte("# Domain Events\n\n" + events),
		aggregatesFile: []byte("# Aggregates\n\n" + aggregates),
	}
}
