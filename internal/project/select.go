package project

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"sluice/internal/config"
	"sluice/internal/finding"
	"sluice/internal/record"
	"sluice/internal/risk"
	"sluice/internal/spec"
)

// Selection is the work that a person names. With neither IDs nor Ask it is all that is pending.
type Selection struct {
	IDs      []string  `json:"ids,omitempty"`
	Ask      string    `json:"ask,omitempty"`
	Type     spec.Type `json:"type,omitempty"`
	Breaking bool      `json:"breaking,omitempty"`
}

// Item is one change that a selection asks for.
type Item struct {
	ID     string
	Origin record.Origin
	Order  record.Order
	// Standing is set for a requirement.
	Standing *Standing
	// Named says that the person asked for this very one.
	Named bool
}

// Select resolves a selection, parents first. It brings in the pending requirements that named
// ones depend on. A named requirement is returned even if it is done.
func (v *View) Select(selection Selection, settings *config.Settings, changes []*record.Change) ([]Item, error) {
	if selection.Ask != "" {
		return []Item{askItem(selection)}, nil
	}
	standings, faults := v.Standings()
	if err := append(slices.Clone(v.Spec().Faults), faults...).Err(); err != nil {
		return nil, err
	}
	s := selector{selection: selection, settings: settings, standings: map[string]*Standing{}, at: map[string]int{}}
	for i, standing := range standings {
		s.standings[standing.ID] = &standings[i]
	}
	if len(selection.IDs) == 0 {
		for _, standing := range standings {
			s.addPending(standing.ID)
		}
	}
	asks := map[string]*record.Change{}
	for _, c := range changes {
		if c.Origin != record.FromRequirement {
			asks[c.ID] = c
			if len(selection.IDs) == 0 && c.Open() {
				s.add(Item{ID: c.ID, Origin: c.Origin, Order: c.Order})
			}
		}
	}
	for _, id := range selection.IDs {
		if c := asks[id]; c != nil {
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
	fix := "`sluice plan` lists the requirements"
	if closest := finding.Closest(id, v.Spec().IDs()); closest != "" {
		fix = fmt.Sprintf("did you mean %s? %s", closest, fix)
	}
	return finding.Usage("unknown_requirement", fmt.Sprintf("there is no requirement %q", id), fix)
}

type selector struct {
	selection Selection
	settings  *config.Settings
	standings map[string]*Standing
	items     []Item
	at        map[string]int
}

func (s *selector) add(item Item) {
	if _, added := s.at[item.ID]; !added {
		s.at[item.ID] = len(s.items)
		s.items = append(s.items, item)
	}
}

func (s *selector) addPending(id string) {
	if s.standings[id].Category != spec.Done {
		s.addRequirement(id)
	}
}

func (s *selector) addRequirement(id string) {
	if _, added := s.at[id]; added {
		return
	}
	r := s.standings[id]
	order := record.Order{
		Title: r.Title, Type: r.Type, Breaking: r.Breaking || s.selection.Breaking, Hash: r.Hash(), Redone: r.Category == spec.Stale,
		MinColor: risk.Highest(risk.Yellow, risk.ColorOf(s.settings, append(r.CodeFiles(), r.TestFiles()...))),
	}
	if s.selection.Type != "" && (len(s.selection.IDs) == 0 || slices.ContainsFunc(s.selection.IDs, func(named string) bool { return strings.EqualFold(named, id) })) {
		order.Type = s.selection.Type
	}
	for _, parent := range r.After {
		if r.Category != spec.Done && s.standings[parent].Category != spec.Done {
			s.addRequirement(parent)
			order.After = append(order.After, parent)
		}
	}
	s.add(Item{ID: id, Origin: record.FromRequirement, Order: order, Standing: r})
}

// askItem names the change after its text, so that asking again resumes it.
func askItem(selection Selection) Item {
	const idWords, idLength = 4, 32
	text := strings.TrimSpace(selection.Ask)
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slug := strings.Join(append([]string{"ask"}, words[:min(len(words), idWords)]...), "-")
	sum := sha256.Sum256([]byte(text))
	first, _, _ := strings.Cut(text, "\n")
	order := record.Order{Title: finding.Line(first, 72), Type: selection.Type, Breaking: selection.Breaking, Ask: text, MinColor: risk.Green}
	if selection.Type != "" && selection.Type.AddsBehaviour() {
		order.MinColor = risk.Yellow // new behaviour is not delivered by prose alone
	}
	return Item{ID: fmt.Sprintf("%s-%x", strings.TrimSuffix(slug[:min(len(slug), idLength)], "-"), sum[:3]), Origin: record.FromAsk, Order: order, Named: true}
}
