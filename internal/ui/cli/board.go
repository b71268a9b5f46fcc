package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sluice/internal/base/finding"
	"sluice/internal/format/board"
	"sluice/internal/state/project"
	"sluice/internal/work/coordinate"
)

func (a *app) boardCommand() *cobra.Command {
	list := &cobra.Command{
		Use: "list", Short: "Show the tasks, and the changes that Sluice has under way", Args: cobra.NoArgs,
		Run: a.inProject(listBoard),
	}
	command := &cobra.Command{
		Use: "board", Short: "Share tasks, claims and decisions with people and agents, in .csdd/", Args: cobra.NoArgs,
		Run: list.Run,
	}
	command.AddCommand(
		&cobra.Command{
			Use: "init", Short: "Create the board, and have this clone merge it task by task", Args: cobra.NoArgs,
			Run: a.onBoard("", func(ctx context.Context, p *project.Project, _ []string) (coordinate.Outcome, error) {
				return coordinate.Init(ctx, p, a.dir, command.Flag("project-dir").Changed)
			}),
		},
		&cobra.Command{
			Use: "migrate", Short: "Bring an older or damaged board to the current shape", Args: cobra.NoArgs,
			Run: a.onBoard("", func(ctx context.Context, p *project.Project, _ []string) (coordinate.Outcome, error) {
				return coordinate.Migrate(ctx, p)
			}),
		},
		list,
		&cobra.Command{
			Use: "lint", Short: "Report all that breaks the board's rules", Args: cobra.NoArgs,
			Run: a.inProject(lintBoard),
		},
		a.boardContextCommand(),
		&cobra.Command{
			Use: "merge BASE OURS THEIRS", Short: "Merge todo.md task by task; git calls this",
			Args: cobra.ExactArgs(3), Hidden: true,
			Run: func(command *cobra.Command, args []string) {
				a.show(reply{findings: coordinate.Merge(command.Context(), args[0], args[1], args[2])}, nil)
			},
		},
	)
	command.AddCommand(append(a.boardTaskCommands(), a.boardNoteCommands()...)...)
	return command
}

type boardEdit func(context.Context, *project.Project, []string) (coordinate.Outcome, error)

// onBoard runs an edit of the board. said words its outcome, with {id} and {section} in it.
func (a *app) onBoard(said string, edit boardEdit) func(*cobra.Command, []string) {
	return a.inProject(func(ctx context.Context, p *project.Project, args []string) (reply, error) {
		o, err := edit(ctx, p, args)
		if err != nil {
			o = coordinate.Outcome{Shape: o.Shape, Divergence: o.Divergence, Written: []string{}}
			return reply{payload: asJSON(o)}, err
		}
		return reply{payload: asJSON(o), findings: o.Findings, text: func(out io.Writer) {
			if said != "" {
				fmt.Fprintln(out, strings.NewReplacer("{id}", o.ID, "{section}", string(o.Section)).Replace(said))
			}
			if o.Divergence != nil {
				fmt.Fprintf(out, "Other worktrees and branches: %s.\n", o.Divergence)
			}
			for _, entry := range o.Removed {
				first, _, _ := strings.Cut(entry, "\n")
				fmt.Fprintf(out, "Removed: %s\n", finding.Line(first, 100))
			}
			fmt.Fprintf(out, "Changed, for you to commit: %s\n", cmp.Or(strings.Join(o.Written, ", "), "nothing"))
		}}, nil
	})
}

func listBoard(ctx context.Context, p *project.Project, _ []string) (reply, error) {
	listing, err := coordinate.List(ctx, p)
	if err != nil {
		return reply{}, err
	}
	return reply{payload: asJSON(listing), text: func(out io.Writer) {
		if listing.Tracker != "" {
			fmt.Fprintf(out, "The tasks are kept in %s.\n", finding.Line(listing.Tracker, 200))
		} else if len(listing.Tasks) == 0 {
			fmt.Fprintln(out, "There are no tasks.")
		}
		bySection := func(a, b coordinate.Task) int { return a.Section.Rank() - b.Section.Rank() }
		tasks := slices.SortedStableFunc(slices.Values(listing.Tasks), bySection)
		for i, t := range tasks {
			if i == 0 || tasks[i-1].Section != t.Section {
				fmt.Fprintln(out, finding.Line(cmp.Or(string(t.Section), "Under no section"), 80))
			}
			fmt.Fprintf(out, "  %s\n", finding.Line(t.ID+" "+t.Title, 110))
			if t.Elsewhere != "" {
				fmt.Fprintf(out, "    claimed by %s\n", finding.Line(t.Elsewhere, 160))
			}
			if t.Section.Active() {
				claim := cmp.Or(t.Fields[board.Agent], "nobody") + " · " + cmp.Or(t.Fields[board.Scope], "no scope")
				fmt.Fprintf(out, "    %s\n", finding.Line(claim, 160))
			}
		}
	}}, nil
}

func lintBoard(ctx context.Context, p *project.Project, _ []string) (reply, error) {
	found := coordinate.Lint(ctx, p)
	return reply{findings: found, text: func(out io.Writer) {
		if !found.Failed() && p.BoardFolder().Exists(board.Dir) {
			fmt.Fprintln(out, "The board keeps the rules.")
		}
	}}, nil
}

func (a *app) boardContextCommand() *cobra.Command {
	var q board.Query
	command := &cobra.Command{
		Use:   "context [PATH... | TASK]",
		Short: "Show only the claims, handoffs, specifications and decisions that bear on some work",
		Run: a.inProject(func(ctx context.Context, p *project.Project, args []string) (reply, error) {
			if q.Level < board.Direct || q.Level > board.Deep || len(args) == 0 && q.Task+q.Archive == "" {
				const message = "context takes paths or a task, and a level from 0 to 3"
				return reply{}, finding.Usage("usage", message, "sluice board context src/cache --level 2")
			}
			for _, arg := range args {
				if board.ValidID(arg) {
					q.Task = arg
				} else {
					q.Paths = append(q.Paths, a.fromTop(p, arg)...)
				}
			}
			found, err := coordinate.Context(ctx, p, q)
			if err != nil {
				return reply{}, err
			}
			return reply{payload: asJSON(found), text: func(out io.Writer) { fmt.Fprint(out, found.Markdown()) }}, nil
		}),
	}
	command.Flags().IntVar((*int)(&q.Level), "level", int(board.Operational),
		"0 nothing, 1 claims, 2 also what names the work, 3 also what that refers to and what holds everywhere")
	command.Flags().StringVar(&q.Task, "task", "", "a task's `id`, whose scope and references count too")
	command.Flags().StringVar(&q.Archive, "archive", "", "also search the archive for these `words`")
	return command
}

// fromTop turns paths that a person typed, with commas between them, into ones from the checkout's root.
func (a *app) fromTop(p *project.Project, lists ...string) []string {
	here, _ := filepath.Abs(a.dir) // the project was opened from it
	return p.FromTop(here, lists...)
}
