package change

// Recipe is how a change is delivered. Its source chooses it once, at admission. The zero value of each field is
// right for ordinary work on code.
type Recipe struct {
	// Source names who briefs its agents and hears of its landing.
	Source string `json:"source"`
	// Tasks is how the tasks of the graph are done, and Closing how the closing task is.
	Tasks   Method `json:"tasks,omitzero"`
	Closing Method `json:"closing,omitzero"`
	// Graph says that the tasks of the graph do the work, so that the closing task only mends it.
	Graph bool `json:"graph,omitempty"`
	// Competing says that those tasks are alternatives, of which a person chooses one.
	Competing bool `json:"competing,omitempty"`
	// NoTester spares a red change its tester.
	NoTester bool `json:"noTester,omitempty"`
	// TrustsPlanned says that a person has seen the planned paths, so that sensitive ones need no further approval.
	TrustsPlanned bool         `json:"trustsPlanned,omitempty"`
	Reviews       ReviewPolicy `json:"reviews,omitempty"`
	Ending        Ending       `json:"ending,omitempty"`
}

// Method is how one task is done and judged.
type Method struct {
	// ByPlanner has a planner do the work in place of a builder. It may write specs, and nobody replans for it.
	ByPlanner bool `json:"byPlanner,omitempty"`
	// Prompt names the template that the agent is prompted with, if not the builder's.
	Prompt string `json:"prompt,omitempty"`
	Rules  Rules  `json:"rules,omitempty"`
}

// Rules names the list of rules that a gate holds a task's work to.
type Rules string

// Lists of rules.
const (
	ProofRules Rules = ""      // the proof: tests kept, gained and owed, and the checks
	DraftRules Rules = "draft" // requirements and plans that can be read and run
	SpikeRules Rules = "spike" // a decision record
)

// ReviewPolicy says which changes get reviewers.
type ReviewPolicy string

// Policies.
const (
	ReviewByColor ReviewPolicy = ""
	ReviewAlways  ReviewPolicy = "always" // also if only documents changed
	ReviewIfRed   ReviewPolicy = "red"
	ReviewNever   ReviewPolicy = "never"
)

// Ending is how finished work reaches its target branch.
type Ending string

// Endings.
const (
	// ProofAndMerge commits a proof, after which the change is ready to land.
	ProofAndMerge Ending = ""
	// CommitOnApproval puts the files on the target as soon as a person has approved them.
	CommitOnApproval Ending = "commit"
)

// MethodOf returns how a task is done.
func (c *Change) MethodOf(t *Task) Method {
	if c.IsClosing(t) {
		return c.Recipe.Closing
	}
	return c.Recipe.Tasks
}
