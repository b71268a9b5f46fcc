package project

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"sluice/internal/board"
	"sluice/internal/config"
	"sluice/internal/finding"
	"sluice/internal/plan"
	"sluice/internal/record"
	"sluice/internal/risk"
	"sluice/internal/secret"
	"sluice/internal/shell"
	"sluice/internal/spec"
)

// Selection is the work that a person names. With none of IDs, Ask, Plan and Goal it is all that is pending.
type Selection struct {
	IDs []string `json:"ids,omitempty"`
	Ask string   `json:"ask,omitempty"`
	// Plan is the absolute path of a plan file or folder, and Goal what a planner is to draft for.
	Plan string `json:"plan,omitempty"`
	Goal string `json:"goal,omitempty"`
	// Spike is a question, and Variants what each builder is to try; an empty one is free to choose.
	Spike    string     `json:"spike,omitempty"`
	Variants []string   `json:"variants,omitempty"`
	MinColor risk.Color `json:"minColor,omitempty"`
	Type     spec.Type  `json:"type,omitempty"`
	// Looking spares the hashes of requirements that have no change to compare them with.
	Looking  bool `json:"-"`
	Breaking bool `json:"breaking,omitempty"`
}

// Redacted returns the selection without the secrets that a person may have pasted into its texts.
func (s Selection) Redacted(secrets *secret.Known) Selection {
	for _, text := range []*string{&s.Ask, &s.Goal, &s.Spike} {
		if *text != "" {
			*text = secrets.Redact(*text)
		}
	}
	return s
}

// Item is one change that a selection asks for.
type Item struct {
	ID     string
	Origin record.Origin
	Order  record.Order
	// Standing is set for a requirement.
	Standing *Standing
	// Plan is set for a plan that was just read, and Warnings for what its pre-flight found.
	Plan     *plan.Plan
	Warnings finding.List
	// Done says that there is nothing to do.
	Done bool
	// Named says that the person asked for this very one.
	Named bool
}

// Select resolves a selection, parents first. It brings in the pending requirements that named
// ones depend on. A named requirement is returned even if it is done.
func (p *Project) Select(v *View, selection Selection, settings *config.Settings, changes []*record.Change) ([]Item, error) {
	if p.Repo != nil {
		selection = selection.Redacted(p.Repo.Secrets)
	}
	items, err := p.items(v, selection, settings, changes)
	for i := range items {
		if order := &items[i].Order; selection.MinColor.Above(order.MinColor) {
			order.MinColor, order.Why = selection.MinColor, "--min-color raised it"
		}
	}
	return items, err
}

func (p *Project) items(v *View, selection Selection, settings *config.Settings, changes []*record.Change) ([]Item, error) {
	switch {
	case selection.Spike != "":
		question := strings.TrimSpace(selection.Spike)
		order := record.Order{Title: firstLine(question), Ask: question, Type: spec.Docs, MinColor: risk.Green, Variants: selection.Variants}
		return []Item{{ID: changeID("spike", question, fmt.Sprint(question, selection.Variants)), Origin: record.FromSpike, Order: order, Named: true}}, nil
	case selection.Ask != "":
		return []Item{askItem(selection)}, nil
	case selection.Goal != "":
		goal := strings.TrimSpace(selection.Goal)
		order := record.Order{Title: firstLine(goal), Ask: goal, MinColor: risk.Yellow}
		return []Item{{ID: changeID("propose", goal, goal), Origin: record.FromGoal, Order: order, Named: true}}, nil
	case selection.Plan != "":
		item, err := p.planItem(v, selection, settings, changes)
		return []Item{item}, err
	}
	standings, faults := v.Standings()
	if err := append(slices.Clone(v.Spec().Faults), faults...).Err(); err != nil {
		return nil, err
	}
	s := selector{selection: selection, settings: settings, standings: make(map[string]*Standing, len(standings)), at: make(map[string]int, len(standings)), items: make([]Item, 0, len(standings)), inPlan: map[string]string{}, started: map[string]bool{}}
	for i, standing := range standings {
		s.standings[standing.ID] = &standings[i]
	}
	asks := map[string]*record.Change{}
	for _, c := range changes {
		if s.started[c.ID] = true; c.Origin == record.FromRequirement {
			continue
		}
		asks[c.ID] = c
		if len(selection.IDs) == 0 && c.Open() {
			s.add(Item{ID: c.ID, Origin: c.Origin, Order: c.Order})
			for id := range c.Requirements() {
				s.inPlan[id] = c.ID
			}
		}
	}
	if len(selection.IDs) == 0 {
		for _, standing := range standings {
			s.addPending(standing.ID)
		}
	}
	for _, id := range selection.IDs {
		c := asks[id]
		task := id
		if c != nil {
			task = c.BoardTask
		}
		if t := v.Board().Task(task); t != nil && v.Spec().Get(id) == nil && (c == nil || c.Open() && t.Section == board.Pending || !c.Open()) {
			var err error
			if id, err = s.addBoardTask(v.Board(), t, nil); err != nil {
				return nil, err
			}
		} else if c != nil {
			s.add(Item{ID: c.ID, Origin: c.Origin, Order: c.Order})
		} else if r := v.Spec().Get(id); r != nil {
			id = r.ID
			s.addRequirement(id)
		} else {
			return nil, v.Unknown(id)
		}
		s.items[s.at[id]].Named = true
	}
	return s.items, nil
}

// Unknown is the error for an id that names nothing.
func (v *View) Unknown(id string) error {
	fix := "`sluice req list` lists the requirements"
	if closest := finding.Closest(id, v.Spec().IDs()); closest != "" {
		fix = fmt.Sprintf("did you mean %s? %s", closest, fix)
	}
	if board.ValidID(id) {
		return finding.Usage("unknown_task", fmt.Sprintf("the board has no task %q", id), "a run reads the last commit, so commit "+board.TodoFile+" first")
	}
	if strings.Contains(id, " ") {
		fix = "to deliver a text, use --ask " + shell.Quote(id)
	}
	return finding.Usage("unknown_requirement", fmt.Sprintf("there is no requirement %q", id), fix)
}

type selector struct {
	selection Selection
	settings  *config.Settings
	standings map[string]*Standing
	items     []Item
	at        map[string]int
	// inPlan names the open change that delivers a requirement as part of its plan.
	inPlan  map[string]string
	started map[string]bool
}

func (s *selector) add(item Item) {
	if _, added := s.at[item.ID]; !added {
		s.at[item.ID] = len(s.items)
		s.items = append(s.items, item)
	}
}

func (s *selector) addPending(id string) {
	if s.standings[id].Category != spec.Done && s.inPlan[id] == "" {
		s.addRequirement(id)
	}
}

func (s *selector) addRequirement(id string) {
	if _, added := s.at[id]; added {
		return
	}
	r := s.standings[id]
	order := record.Order{
		Title: r.Title, Type: r.Type, Breaking: r.Breaking || s.selection.Breaking, Redone: r.Category == spec.Stale,
		Planned: append(r.CodeFiles(), r.TestFiles()...), MinColor: risk.Yellow, Why: "a requirement is at least yellow",
	}
	if !s.selection.Looking || s.started[id] {
		order.Hash = r.Hash()
	}
	if len(s.settings.Zones) > 0 && risk.ColorOf(s.settings, order.Planned) == risk.Red {
		order.MinColor, order.Why = risk.Red, risk.WhyColor(s.settings, order.Planned)
	}
	if s.selection.Type != "" && (len(s.selection.IDs) == 0 || slices.ContainsFunc(s.selection.IDs, func(named string) bool { return strings.EqualFold(named, id) })) {
		order.Type = s.selection.Type
	}
	for _, parent := range r.After {
		if r.Category != spec.Done && s.standings[parent].Category != spec.Done {
			s.addPending(parent)
			order.After = append(order.After, cmp.Or(s.inPlan[parent], parent))
		}
	}
	s.add(Item{ID: id, Origin: record.FromRequirement, Order: order, Standing: r, Done: r.Category == spec.Done})
}

func askItem(selection Selection) Item {
	text := strings.TrimSpace(selection.Ask)
	order := record.Order{Title: firstLine(text), Type: selection.Type, Breaking: selection.Breaking, Ask: text, MinColor: leastColor(selection.Type)}
	return Item{ID: changeID("ask", text, text), Origin: record.FromAsk, Order: order, Named: true}
}

// leastColor keeps what is declared to be new behaviour from being delivered by prose alone.
func leastColor(declared spec.Type) risk.Color {
	if declared != "" && declared.AddsBehaviour() {
		return risk.Yellow
	}
	return risk.Green
}

func firstLine(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	return finding.Line(first, 72)
}

// changeID names a change after the first words of a text. The same identity gives the same id,
// so that asking again resumes.
func changeID(kind, text, identity string) string {
	const idWords, idLength = 4, 32
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slug := strings.Join(append([]string{kind}, words[:min(len(words), idWords)]...), "-")
	sum := sha256.Sum256([]byte(identity))
	return fmt.Sprintf("%s-%x", strings.TrimSuffix(slug[:min(len(slug), idLength)], "-"), sum[:3])
}
