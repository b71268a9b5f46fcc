package spec

// DecisionRecords matches the files that record decisions, the one kind of file that a spike lands.
const DecisionRecords = "docs/adr/*.md"
