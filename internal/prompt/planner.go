package prompt

import (
	"slices"

	"sluice/internal/finding"
)

type proposalData struct {
	builderData
	HasMatrix bool
	LastID    string
}

func proposal(s Subject, data builderData) (string, error) {
	requirements := s.View.Spec()
	return render("propose.md", proposalData{data, requirements.Matrix != nil, slices.Max(append(requirements.IDs(), ""))})
}

// Replan returns the prompt that has a planner rethink a task whose attempts are used up.
func Replan(s Subject) (string, error) {
	b, err := s.brief()
	if err != nil {
		return "", err
	}
	return render("replan.md", builderData{brief: b, Failure: finding.Head(s.Task.Failure, maxFailure)})
}

// PlanReview returns the prompt and the files for a reviewer who reads a plan before it is built.
func PlanReview(s Subject) (string, map[string]string, error) {
	b, err := s.brief()
	if err != nil {
		return "", nil, err
	}
	text, err := render("plan-review.md", reviewerData{brief: b, Criteria: s.Change.Plan.Criteria})
	return text, s.Files(), err
}

// Login is the prompt of a call that only shows that an agent answers.
const Login = "Answer with the one word OK."
