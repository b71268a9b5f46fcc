package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sluice/internal/base/finding"
	"sluice/internal/format/spec"
	"sluice/internal/state/project"
	"sluice/internal/work/author"
	"sluice/internal/work/query"
)

func (a *app) reqCommand() *cobra.Command {
	list := &cobra.Command{
		Use: "list", Short: "Show every requirement and where it stands", Args: cobra.NoArgs,
		Run: a.inProject(listRequirements),
	}
	command := &cobra.Command{Use: "req", Short: "Add, link and list requirements", Args: cobra.NoArgs, Run: list.Run}
	command.AddCommand(a.reqAddCommand(), a.reqLinkCommand(), list, a.doneCommand())
	command.PersistentFlags().Bool("yes", false, "has no effect, as nothing is ever asked")
	command.PersistentFlags().Lookup("yes").Hidden = true
	return command
}

func listRequirements(_ context.Context, p *project.Project, _ []string) (reply, error) {
	all, found := query.Requirements(p)
	return reply{findings: found, payload: withList("requirements", all, nil), text: func(out io.Writer) {
		if len(all) == 0 && !found.Failed() {
			fmt.Fprintln(out, `There are no requirements. Add one: sluice req add "Its title"`)
		}
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		for _, r := range all {
			fmt.Fprintf(table, "%s\t%s\t%s\n", r.Requirement, r.Says(), finding.Line(r.Title, 100))
		}
		table.Flush()
	}}, nil
}

func addCellFlags(flags *pflag.FlagSet) spec.Cells {
	cells := spec.Cells{}
	add := func(name string, column spec.Column, usage string) {
		flags.Func(name, usage, func(text string) error {
			if earlier := cells[column]; earlier != "" {
				if column == spec.ScenarioColumn || column == spec.StatusColumn {
					return errors.New("give it only once")
				}
				text = earlier + ", " + text
			}
			cells[column] = text
			return nil
		})
	}
	flags.SortFlags = false
	add("feature", spec.FeatureColumn, "its Gherkin `file`")
	add("code", spec.CodeColumn, "its source `files`, with commas between them")
	add("test", spec.TestColumn, "its test `files`")
	add("scenario", spec.ScenarioColumn, "its scenario's `id`")
	add("uc", spec.UseCaseColumn, "its use `case`")
	add("cmd", spec.CommandColumn, "its `command` or query")
	add("agg", spec.AggregateColumn, "its `aggregate`")
	add("evt", spec.EventColumn, "its `event`")
	add("status", spec.StatusColumn, "its `status`, short of done")
	return cells
}

func (a *app) reqAddCommand() *cobra.Command {
	var request author.New
	command := &cobra.Command{
		Use: "add TITLE", Short: "Add a requirement, with an id that no branch has", Args: cobra.MinimumNArgs(1),
		Example: `  sluice req add "A driver pays for a stay" --text "The fee is due before the gate opens." ` +
			`--feature features/pay.feature`,
		Run: a.inProject(func(ctx context.Context, p *project.Project, args []string) (reply, error) {
			request.Title = strings.Join(args, " ")
			added, err := author.Add(ctx, p, request)
			return editedReply(added, "Added "+added.ID+".", err)
		}),
	}
	command.Flags().StringVar(&request.Text, "text", "", "what must be true, as `Markdown`")
	command.Flags().StringVar(&request.Prefix, "prefix", "",
		"a `word` for the id, as FE in REQ-FE-001 (default: LOCAL, if packs are installed)")
	command.Flags().StringVar(&request.ID, "id", "", "the whole `id`")
	command.Flags().StringSliceVar(&request.After, "after", nil, "the `ids` of requirements that it builds on")
	request.Cells = addCellFlags(command.Flags())
	command.MarkFlagsMutuallyExclusive("prefix", "id")
	return command
}

func (a *app) reqLinkCommand() *cobra.Command {
	command := &cobra.Command{Use: "link ID", Short: "Fill in cells of a requirement's rows", Args: cobra.ExactArgs(1)}
	cells := addCellFlags(command.Flags())
	command.Run = a.inProject(func(_ context.Context, p *project.Project, args []string) (reply, error) {
		linked, err := author.Link(p, args[0], cells)
		return editedReply(linked, "Linked "+linked.ID+".", err)
	})
	return command
}

func (a *app) doneCommand() *cobra.Command {
	var request author.Closing
	command := &cobra.Command{
		Use: "done ID", Short: "Mark a requirement as done; with no proof, it shows as marked by hand",
		Args: cobra.ExactArgs(1),
		Run: a.inProject(func(ctx context.Context, p *project.Project, args []string) (reply, error) {
			request.ID = args[0]
			closed, err := author.Done(ctx, p, request)
			how := ""
			if closed.ByHand {
				how = ", marked by hand: nothing proves it"
			}
			return editedReply(closed, closed.ID+" is "+closed.Status+how+".", err)
		}),
	}
	command.Flags().StringVar(&request.Status, "status", spec.Implemented,
		"the `status` to set, such as Verified, Deprecated or Draft")
	command.Flags().BoolVar(&request.Check, "check", false, "refuse unless the project validates afterwards")
	command.Flags().BoolVar(&request.Strict, "strict", false, "as --check, with the rules of --strict-tdd")
	return command
}

func editedReply(edited author.Edited, said string, err error) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	return reply{findings: edited.Findings, payload: asJSON(struct {
		Requirement author.Edited `json:"requirement"`
	}{edited}), text: func(out io.Writer) {
		fmt.Fprintln(out, said)
		if len(edited.Written) > 0 {
			fmt.Fprintf(out, "Changed, for you to commit: %s\n", strings.Join(edited.Written, ", "))
		}
	}}, nil
}
