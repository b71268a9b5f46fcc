package pack

// Model is a pack's optional description of its domain.
type Model struct {
	BoundedContexts     []BoundedContext  `yaml:"bounded_contexts"`
	UseCases            []UseCase         `yaml:"use_cases"`
	Commands            []Message         `yaml:"commands"`
	Queries             []Message         `yaml:"queries"`
	Aggregates          []Aggregate       `yaml:"aggregates"`
	Events              []Event           `yaml:"events"`
	ValueObjects        []ValueObject     `yaml:"value_objects"`
	BusinessRules       []BusinessRule    `yaml:"business_rules"`
	APIContracts        []APIContract     `yaml:"api_contracts"`
	ConsumerDrivenTests []ConsumerTest    `yaml:"consumer_driven_tests"`
	BreakingChangeRules []BreakingChanges `yaml:"breaking_change_rules"`
}

// Named is an entry that others can refer to by its id or by its name.
type Named struct {
	origin
	ID          string `yaml:"id,required"`
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
}

// BoundedContext is a part of the domain with a language of its own.
type BoundedContext struct {
	Named
	// Type is Core, Supporting or Generic.
	Type           string   `yaml:"type"`
	Responsibility string   `yaml:"responsibility"`
	Aggregates     []string `yaml:"aggregates"`
}

// UseCase is something that an actor does.
type UseCase struct {
	Named
	Actor       string `yaml:"actor"`
	Requirement string `yaml:"requirement"`
	// Requirements names further requirements that it serves.
	Requirements []string `yaml:"requirements"`
	Command      string   `yaml:"command"`
	Query        string   `yaml:"query"`
	Aggregate    string   `yaml:"aggregate"`
	// Emits names events.
	Emits     []string `yaml:"emits"`
	Scenarios []string `yaml:"scenarios"`
	Status    Status   `yaml:"status"`
}

// Message is a command or a query.
type Message struct {
	Named
	UseCase string   `yaml:"use_case"`
	Fields  []string `yaml:"fields"`
	// Returns lists what a query answers with.
	Returns []string `yaml:"returns"`
}

// Aggregate is a unit whose invariants hold after every command.
type Aggregate struct {
	Named
	// Context names its bounded context.
	Context          string   `yaml:"context"`
	BoundedContext   string   `yaml:"bounded_context"`
	Invariants       []string `yaml:"invariants"`
	Responsibilities []string `yaml:"responsibilities"`
	Commands         []string `yaml:"commands"`
	Events           []string `yaml:"events"`
}

// Event is something that has happened.
type Event struct {
	Named
	// Type is domain or integration.
	Type      string   `yaml:"type"`
	Producer  string   `yaml:"producer"`
	Aggregate string   `yaml:"aggregate"`
	Consumers []string `yaml:"consumers"`
	Payload   []string `yaml:"payload"`
}

// ValueObject is a value without an identity.
type ValueObject struct {
	Named
	Fields     []string `yaml:"fields"`
	Invariants []string `yaml:"invariants"`
}

// BusinessRule is a constraint that holds across scenarios.
type BusinessRule struct {
	Named
	Title string `yaml:"title,required"`
	// Context names its bounded context.
	Context string `yaml:"context"`
}

// APIContract is an interface between a provider and its consumers.
type APIContract struct {
	Named
	Title string `yaml:"title"`
	// Type is REST, GraphQL, AsyncAPI or gRPC.
	Type        string   `yaml:"type"`
	Provider    string   `yaml:"provider"`
	Consumers   []string `yaml:"consumers"`
	SchemaRef   string   `yaml:"schema_ref"`
	Requirement string   `yaml:"requirement"`
}

// ConsumerTest is what a consumer expects of a provider.
type ConsumerTest struct {
	Named
	Consumer    string `yaml:"consumer"`
	Provider    string `yaml:"provider"`
	PactFile    string `yaml:"pact_file"`
	Requirement string `yaml:"requirement"`
}

// BreakingChanges lists the changes that break a contract.
type BreakingChanges struct {
	origin
	ContractID  string   `yaml:"contract_id"`
	Requirement string   `yaml:"requirement"`
	Rules       []string `yaml:"rules"`
}
