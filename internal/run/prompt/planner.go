package prompt

import "sluice/internal/base/finding"

// Replan returns the prompt that has a planner rethink a task whose attempts are used up.
func Replan(s Subject) (Prompt, error) {
	b, err := s.brief()
	if err != nil {
		return Prompt{}, err
	}
	return render("replan", builderData{brief: b, Failure: finding.Head(s.Task.Feedback.String(), maxFailure)}, b.Files)
}

// PlanReview returns the prompt for a reviewer who reads a plan before it is built.
func PlanReview(s Subject) (Prompt, error) {
	b, err := s.brief()
	if err != nil {
		return Prompt{}, err
	}
	return render("plan-review", reviewerData{brief: b, Criteria: s.Change.Criteria}, b.Files)
}

// Login is the prompt of a call that only shows that an agent answers.
const Login = "Answer with the one word OK."
