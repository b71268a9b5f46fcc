package testreport

// Merge returns one case per ID, in the order first seen. Among namesakes, the first with the
// highest outcome wins.
func Merge(cases []Case) []Case {
	var m merger
	for _, c := range cases {
		m.add(c)
	}
	return m.cases
}

type merger struct {
	cases []Case
	index map[string]int
}

func (m *merger) add(c Case) {
	id := c.ID()
	if i, seen := m.index[id]; seen {
		if c.Outcome > m.cases[i].Outcome {
			m.cases[i] = c
		}
		return
	}
	if m.index == nil {
		m.index = map[string]int{}
	}
	m.index[id] = len(m.cases)
	m.cases = append(m.cases, c)
}
