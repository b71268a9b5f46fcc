package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// LoosenedSince words every way in which the settings guard less than earlier ones, red zones first.
// It compares what is written, so a pattern that was only reworded is named too.
func (s *Settings) LoosenedSince(before *Settings) []string {
	var found []string
	say := func(format string, items []string) {
		for _, item := range items {
			found = append(found, fmt.Sprintf(format, item))
		}
	}
	say("%s is no longer a red zone", without(before.zonePaths("red"), s.zonePaths("red")))
	say("%s is now a green zone", without(s.zonePaths("green"), before.zonePaths("green")))
	atLeastYellow := append(s.zonePaths("yellow"), s.zonePaths("red")...)
	say("%s is no longer a yellow zone", without(before.zonePaths("yellow"), atLeastYellow))
	say("%s is no longer protected", without(before.Protect.Paths, slices.Concat(s.Protect.Paths, s.Protect.Hidden)))
	say("%s is no longer hidden", without(before.Protect.Hidden, s.Protect.Hidden))
	was, is := before.GateCommands(), s.GateCommands()
	for _, key := range slices.Sorted(maps.Keys(was)) {
		if is[key] == "" && !strings.HasSuffix(key, ".focus") && key != "workspace.setup" {
			found = append(found, key+" was removed")
		} else if is[key] != was[key] && key != "workspace.setup" {
			found = append(found, fmt.Sprintf("%s was changed from `%s`", key, was[key]))
		}
	}
	say("jobs may now write to %s", without(s.Sandbox.Writable, before.Sandbox.Writable))
	say("jobs may now read %s", without(s.Sandbox.Readable, before.Sandbox.Readable))
	say("the hook %s is now skipped", without(s.Hooks.Skip, before.Hooks.Skip))
	say("jobs now get the secret %s", without(s.Sandbox.PassEnv, before.Sandbox.PassEnv))
	allowance, oldAllowance := s.TaskAllowance(), before.TaskAllowance()
	budget, oldBudget := s.Limits.BudgetUSD, before.Limits.BudgetUSD
	for _, rule := range []struct {
		loosened bool
		what     string
	}{
		{s.Sandbox.Off() && !before.Sandbox.Off(), "the sandbox was switched off"},
		{s.Test.Report == "" && before.Test.Report != "", "tests are no longer judged one by one"},
		{s.depthRank() < before.depthRank(), "the review depth was lowered"},
		{s.Publish.Push && !before.Publish.Push, "ready changes are now pushed"},
		{s.Attempts() > before.Attempts(), "a task gets more attempts"},
		{allowance.USD > oldAllowance.USD || allowance.Tokens > oldAllowance.Tokens, "a task may consume more"},
		{oldBudget > 0 && (budget == 0 || budget > oldBudget), "a run may cost more"},
	} {
		if rule.loosened {
			found = append(found, rule.what)
		}
	}
	return found
}

func (s *Settings) depthRank() int {
	return slices.Index([]Depth{Light, Usual, Thorough}, cmp.Or(s.Review.Depth, Usual))
}

func (s *Settings) zonePaths(color string) []string {
	var paths []string
	for _, zone := range s.Zones {
		if zone.Color == color {
			paths = append(paths, zone.Paths...)
		}
	}
	return paths
}

func without(items, others []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(others, item) })
}
