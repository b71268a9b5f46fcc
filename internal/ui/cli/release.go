package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"sluice/internal/base/finding"
	"sluice/internal/state/project"
	"sluice/internal/work/release"
)

func (a *app) releaseCommand() *cobra.Command {
	var request release.Request
	command := &cobra.Command{
		Use: "release [VERSION]", Short: "Preview the next version; with --yes, write its changelog and tag it",
		Args: cobra.MaximumNArgs(1),
		Run: a.inProject(func(ctx context.Context, p *project.Project, args []string) (reply, error) {
			request.Version = append(args, "")[0]
			tell := func(line string) { fmt.Fprintln(a.stderr, finding.Plain(line)) }
			o, err := release.Release(ctx, p, request, tell)
			notBegun := err != nil && (o.State == "nothing" || finding.From(err)[0].Code == "cannot_roll_back")
			if o.State == "" || notBegun {
				return reply{}, err
			}
			return reply{
				payload: asJSON(o), findings: o.Findings,
				incomplete: o.Hotfix != "" && !request.Rollback && !request.Abandon,
				text:       func(out io.Writer) { writeRelease(out, o, err == nil) },
			}, err
		}),
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&request.Go, "yes", false, "release, or go on with a release; with a demo step, stop after that")
	flags.BoolVar(&request.Promote, "promote", false, "as --yes, and go on after the demo")
	const promotionUsage = "`what` to make of a promotion that failed or was cut off: done or repeat"
	flags.Func("promotion", promotionUsage, func(word string) error {
		request.Promotion = word
		if word != release.PromotionDone && word != release.PromotionRepeat {
			return errors.New("use done or repeat")
		}
		return nil
	})
	flags.BoolVar(&request.Rollback, "rollback", false, "run the rollback step for the last release")
	flags.BoolVar(&request.Abandon, "abandon", false,
		"give up a release that is not finished, and leave production as it is")
	flags.StringVar(&request.Branch, "base-branch", "", "the `branch` to release (default: the one checked out)")
	command.MarkFlagsMutuallyExclusive("promotion", "rollback", "abandon")
	return command
}

func writeRelease(out io.Writer, o release.Outcome, fine bool) {
	switch o.State {
	case "nothing":
		fmt.Fprintln(out, "Nothing that users would notice is unreleased. To release all the same, name a version.")
		return
	case "preview":
		if !fine {
			return
		}
		notes := strings.TrimSpace(finding.Plain(o.Notes))
		fmt.Fprintf(out, "%s would follow %s.\n\n%s\n\n", o.Tag, cmp.Or(o.Previous, "no version"), notes)
	default:
		fmt.Fprintf(out, "%s is %s.\n", o.Tag, o.State)
	}
	var steps []string
	for _, step := range o.Steps {
		steps = append(steps, strings.TrimSpace(step.Name+" "+step.Result))
	}
	if len(steps) > 0 {
		fmt.Fprintf(out, "Steps: %s\n", strings.Join(steps, ", "))
	}
	if o.NextCommand != "" {
		fmt.Fprintf(out, "Next: %s\n", o.NextCommand)
	}
}
