package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"sluice/internal/base/finding"
	"sluice/internal/format/board"
	"sluice/internal/model/change"
	"sluice/internal/model/inbox"
	"sluice/internal/state/project"
	"sluice/internal/work/decide"
	"sluice/internal/work/query"
	"sluice/internal/work/release"
)

func (a *app) inboxCommand() *cobra.Command {
	return &cobra.Command{
		Use: "inbox [ID]", Short: "List what waits for you, or show one change in full", Args: cobra.MaximumNArgs(1),
		Run: a.inProject(func(ctx context.Context, p *project.Project, args []string) (reply, error) {
			items, err := query.Inbox(ctx, p, append(args, "")[0])
			if err != nil {
				return reply{}, err
			}
			payload := asJSON(struct {
				Items []query.InboxItem `json:"items"`
			}{items})
			text := func(out io.Writer) { writeInbox(out, items, len(args) > 0) }
			return reply{payload: payload, findings: release.Unfinished(p), text: text}, nil
		}),
	}
}

func writeInbox(out io.Writer, items []query.InboxItem, inFull bool) {
	if inFull {
		// The commands stay last, where the eye ends up.
		text := items[0].Text
		next := ""
		at := strings.LastIndex(text, "\n## Next\n")
		if at >= 0 {
			text, next = text[:at], text[at:]
		}
		diff := items[0].Diff
		if diff != "" {
			indented := strings.ReplaceAll(strings.TrimSpace(finding.Plain(diff)), "\n", "\n    ")
			text += "\n## Diff\n    " + indented + "\n"
		}
		fmt.Fprint(out, text+next)
		return
	}
	if len(items) == 0 {
		fmt.Fprintln(out, "Nothing waits for you.")
		return
	}
	var waiting []query.Result
	for _, item := range items {
		waiting = append(waiting, item.Result)
	}
	writeGroup(out, "Needs you", waiting, true)
	fmt.Fprintln(out, "\n`sluice inbox ID` shows one in full.")
}

// decideEach applies a decision to each id. One that is refused does not hold up the others.
func decideEach(ids []string, decision func(id string) (*change.Change, error)) reply {
	var r reply
	var changes []*change.Change
	var decided []string
	for _, id := range ids {
		c, err := decision(id)
		r.findings = append(r.findings, finding.From(err)...)
		if err == nil {
			changes, decided = append(changes, c), append(decided, id)
		}
	}
	r.payload, r.text = asJSON(results{query.Results(changes)}), func(out io.Writer) {
		for i, c := range changes {
			switch {
			case decide.NamesOffer(decided[i]):
				fmt.Fprintf(out, "%s is settled. What is accepted goes to %s when the change lands, "+
					"or now, for you to commit, if it has.\n", decided[i], board.DecisionsFile)
			case c.State == change.Rejected:
				fmt.Fprintf(out, "%s is rejected. Its work stays on %s.\n", c.ID, c.Branch())
			case c.State == change.Landed:
				fmt.Fprintf(out, "The drafts of %s are committed on %s. Next:\n", c.ID, c.Target)
				writeChoices(out, inbox.Choices(c))
			default:
				next := inbox.Choices(c)[0]
				fmt.Fprintf(out, "%s is %s. Next: %s  # %s\n", c.ID, c.State, next.Command, next.Effect)
			}
		}
	}
	return r
}

func (a *app) approveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "approve ID...", Short: "Approve what changes wait for: sensitive files, waivers, a red zone",
		Args: cobra.MinimumNArgs(1),
		Run: a.inProject(func(ctx context.Context, p *project.Project, ids []string) (reply, error) {
			return decideEach(ids, func(id string) (*change.Change, error) { return decide.Approve(ctx, p, id) }), nil
		}),
	}
}

func (a *app) rejectCommand() *cobra.Command {
	var reason string
	command := &cobra.Command{
		Use: "reject ID...", Short: "Drop changes; their branches stay", Args: cobra.MinimumNArgs(1),
		Run: a.inProject(func(ctx context.Context, p *project.Project, ids []string) (reply, error) {
			reject := func(id string) (*change.Change, error) { return decide.Reject(ctx, p, id, reason) }
			return decideEach(ids, reject), nil
		}),
	}
	command.Flags().StringVar(&reason, "reason", "", "why, for the record")
	return command
}

func (a *app) answerCommand() *cobra.Command {
	return &cobra.Command{
		Use: "answer ID TEXT", Short: "Answer a builder's question, or tell it what to do differently",
		Args: cobra.MinimumNArgs(2),
		Run: a.inProject(func(ctx context.Context, p *project.Project, args []string) (reply, error) {
			text := strings.Join(args[1:], " ")
			answer := func(id string) (*change.Change, error) { return decide.Answer(ctx, p, id, text) }
			return decideEach(args[:1], answer), nil
		}),
	}
}
