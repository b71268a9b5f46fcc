package plan

// ProposalsDir is where a planner puts its plans.
const ProposalsDir = "plans"
