package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"sluice/internal/base/finding"
	"sluice/internal/base/risk"
	"sluice/internal/model/change"
	"sluice/internal/model/inbox"
	"sluice/internal/work/query"
)

// writeDigest says what is ready, what needs a person, and the command for each.
func writeDigest(out io.Writer, results []query.Result) {
	in := func(states ...change.State) []query.Result {
		inOtherState := func(r query.Result) bool { return !slices.Contains(states, r.State) }
		return slices.DeleteFunc(slices.Clone(results), inOtherState)
	}
	for _, state := range []change.State{change.Released, change.RolledBack, change.Landed} {
		var ids []string
		for _, r := range in(state) {
			ids = append(ids, r.ID+caveats(r))
		}
		if len(ids) > 0 {
			heading := strings.ToUpper(string(state[:1])) + string(state[1:])
			fmt.Fprintf(out, "\n%s (%d): %s\n", heading, len(ids), finding.Some(ids, 12))
		}
		targets := query.Targets(results, state)
		if targets != "" && state == change.Landed {
			fmt.Fprintf(out, "    on %s\n", targets)
		}
	}
	ready := in(change.Ready)
	if len(ready) > 0 {
		fmt.Fprintf(out, "\nReady (%d):\n", len(ready))
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		for _, r := range ready {
			effort := finding.Count(r.Attempts, "attempt") + caveats(r)
			if r.Color != risk.Green {
				effort += " · " + finding.Line(r.Strength, 300)
			}
			fmt.Fprintf(table, "  %s\t%s\t%s\n", r.ID, finding.Line(r.Title, 72), effort)
		}
		_ = table.Flush() // out reports its own errors
		fmt.Fprintf(out, "    sluice land  # merge into %s\n", query.Targets(ready, change.Ready))
	}
	writeGroup(out, "Needs you", in(change.Waiting, change.Parked), true)
	writeGroup(out, "Unfinished", in(change.Building, change.Draft), false)
	writeGroup(out, "Rejected", in(change.Rejected), true)
	var noted []string
	for _, r := range in(change.Ready, change.Landed) {
		if r.Notes > 0 {
			noted = append(noted, r.ID)
		}
	}
	if len(noted) > 0 {
		some := finding.Some(noted, 12)
		fmt.Fprintf(out, "\nDecided or left out without you, in %s:\n    sluice inbox %s\n", some, noted[0])
	}
	var usage change.Usage
	for _, r := range results {
		usage.Add(r.Usage)
	}
	if usage.Calls > 0 {
		fmt.Fprintf(out, "\nThese changes so far: %s", finding.Count(usage.Calls, "agent call"))
		tokens := usage.TokensIn + usage.TokensOut
		if tokens > 0 {
			fmt.Fprintf(out, " · %d tokens and %d cached", tokens, usage.TokensCache)
		}
		fmt.Fprintf(out, " · cost %s\n", usage.Cost())
	}
}

// writeGroup lists changes with their reasons. Without own, one command serves them all.
func writeGroup(out io.Writer, title string, results []query.Result, own bool) {
	if len(results) == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s (%d):\n", title, len(results))
	for _, r := range results {
		fmt.Fprintf(out, "  %s  %s  [%s]\n", r.ID, finding.Line(r.Title, 72), r.State)
		for _, reason := range slices.Compact(append([]string{r.Reason}, r.Waits...)) {
			if reason != "" {
				fmt.Fprintf(out, "    %s\n", finding.Line(reason, 240))
			}
		}
		if own {
			writeChoices(out, r.Next)
		}
	}
	if !own {
		fmt.Fprintln(out, "    sluice run")
	}
}

func writeChoices(out io.Writer, choices []inbox.Choice) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, choice := range choices {
		fmt.Fprintf(table, "    %s\t# %s\n", choice.Command, choice.Effect)
	}
	_ = table.Flush() // out reports its own errors
}

// caveats says what a change's proof does not show.
func caveats(r query.Result) string {
	var all []string
	switch {
	case r.Color != risk.Green || r.Attempts == 0:
	case r.Reviewed:
		all = append(all, "green: documents only")
	default:
		all = append(all, "green: documents only, not reviewed")
	}
	if r.LeftOut != "" {
		all = append(all, "left out of the proof: "+r.LeftOut)
	}
	if len(all) == 0 {
		return ""
	}
	return " (" + strings.Join(all, "; ") + ")"
}
