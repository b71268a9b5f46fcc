// Package pack reads, checks, renders and drafts domain packs: versioned requirements that name no
// stack. A pack is a folder with a pack.yaml and templates, and is treated as someone else's data.
package pack

// File is the name of a pack's description.
const File = "pack.yaml"

// SchemaVersion is the newest format of pack.yaml that can be read.
const SchemaVersion = "1.3.0"

// Pack is a domain pack. Entries refer to each other by id or by name.
type Pack struct {
	origin
	// SchemaVersion is the version of this format, at most 1.3.0.
	SchemaVersion string        `yaml:"schema_version"`
	Metadata      Metadata      `yaml:"metadata,required"`
	Variables     Variables     `yaml:"variables"`
	Requirements  []Requirement `yaml:"requirements"`
	Scenarios     []Scenario    `yaml:"scenarios"`
	Outputs       Outputs       `yaml:"outputs"`
	Rules         Rules         `yaml:"rules"`
	Model

	templates map[string]string // by their names in the pack
	entries   map[key]entry
}

// Metadata says which pack this is.
type Metadata struct {
	origin
	Name    string `yaml:"name,required"`
	Version string `yaml:"version,required"`
	// Language is that of the pack's prose, such as en.
	Language    string      `yaml:"language,required"`
	ProjectType ProjectType `yaml:"project_type,required"`
	Description string      `yaml:"description"`
}

// Variables declares what templates may use as {{NAME}}.
type Variables struct {
	origin
	// Required names the variables that a project must give.
	Required []string `yaml:"required"`
}

// Requirement is something that must be true of a project.
type Requirement struct {
	origin
	// ID is written as REQ-001 or REQ-PAY-001.
	ID       string   `yaml:"id,required"`
	Title    string   `yaml:"title"`
	Priority Priority `yaml:"priority"`
	// Description becomes the requirement's text in spec.md, unless a template defines it there.
	Description string `yaml:"description"`
	Status      Status `yaml:"status"`
}

// Scenario is one feature file and its row in the matrix.
type Scenario struct {
	origin
	ID            string `yaml:"id,required"`
	RequirementID string `yaml:"requirement_id,required"`
	// Target is the feature file's path in the project.
	Target string `yaml:"target,required"`
	// Template is the path of its Gherkin in the pack.
	Template string `yaml:"template,required"`
	// Feature is the feature's title.
	Feature string `yaml:"feature,required"`
	// Scenario is the scenario's title.
	Scenario string `yaml:"scenario,required"`
	// UseCase supplies the command, query, aggregate and events that are not given here.
	UseCase            string   `yaml:"use_case"`
	Command            string   `yaml:"command"`
	Query              string   `yaml:"query"`
	Aggregate          string   `yaml:"aggregate"`
	Events             []string `yaml:"events"`
	TechnicalArtifact  []string `yaml:"technical_artifact"`
	TechnicalArtifacts []string `yaml:"technical_artifacts"`
	TestArtifact       []string `yaml:"test_artifact"`
	TestArtifacts      []string `yaml:"test_artifacts"`
	Status             Status   `yaml:"status"`
	// Seed marks an example. It is rendered like any other scenario.
	Seed bool `yaml:"seed"`
}

// Outputs lists the files other than features.
type Outputs struct {
	origin
	Files []Output `yaml:"files"`
}

// Output is a file rendered from a template.
type Output struct {
	origin
	// Target is the file's path in the project.
	Target string `yaml:"target,required"`
	// Template is a path in the pack.
	Template string `yaml:"template,required"`
}

// Rules steers rendering.
type Rules struct {
	origin
	Traceability Traceability `yaml:"traceability"`
}

// Traceability says how the matrix is written.
type Traceability struct {
	origin
	// Target names a further place for the matrix, besides docs/specs/traceability.md.
	Target string `yaml:"target"`
	// IncludeExistingRows has no effect: a project's own rows always stay.
	IncludeExistingRows bool `yaml:"include_existing_rows"`
	// DefaultStatus is that of scenarios that give none.
	DefaultStatus Status `yaml:"default_status"`
}

// ProjectType is the kind of project that a pack is for.
type ProjectType string

// Choices returns the valid values.
func (ProjectType) Choices() []string { return []string{"backend", "frontend", "mobile", "contracts"} }

// Priority ranks a requirement.
type Priority string

// Choices returns the valid values.
func (Priority) Choices() []string { return []string{"Must", "Should", "Could", "Won't"} }

// Status is where a row of the matrix starts.
type Status string

const (
	draft      Status = "Draft"
	deprecated Status = "Deprecated"
)

// Choices returns the valid values.
func (Status) Choices() []string {
	return []string{
		"Draft", "Needs Clarification", "Domain Reviewed", "Architecture Reviewed", "Ready for Dev",
		"In Dev", "In Review", "Verified", "Released", "Deprecated",
	}
}
