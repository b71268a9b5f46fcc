package testreport

// Merge returns one case per ID and file, in the order first seen. Among namesakes in one file, the first with the
// highest outcome wins, and counts them all.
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
	id := c.ID() + "\x00" + c.File
	if i, seen := m.index[id]; seen {
		before, added := m.cases[i].Counts(), c.Counts()
		if c.Outcome > m.cases[i].Outcome {
			m.cases[i] = c
		}
		if c.Cause == Assertion {
			m.cases[i].Cause = Assertion
		}
		if !c.Whole {
			m.cases[i].Namesakes = Namesakes{before.Passed + added.Passed, before.Failed + added.Failed}
		}
		return
	}
	if m.index == nil {
		m.index = map[string]int{}
	}
	m.index[id] = len(m.cases)
	m.cases = append(m.cases, c)
}
