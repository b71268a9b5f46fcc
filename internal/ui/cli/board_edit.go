package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sluice/internal/format/board"
	"sluice/internal/state/project"
	"sluice/internal/work/coordinate"
)

// addFieldFlags adds a flag for each field, named after it, and returns those that get set.
func addFieldFlags(flags *pflag.FlagSet, names ...string) *[]board.Field {
	var fields []board.Field
	for _, name := range names {
		flag := strings.ToLower(strings.ReplaceAll(name, " ", "-"))
		flags.Func(flag, "the `text` of the field "+name, func(text string) error {
			fields = append(fields, board.Set(name, text))
			return nil
		})
	}
	return &fields
}

// oneTitle refuses further words, which are often the files that a shell made of a glob.
func oneTitle(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("give one title, and put it and any glob in quotes")
	}
	return nil
}

func addScopeFlag(flags *pflag.FlagSet, into *[]string, usage string) {
	flags.StringArrayVar(into, "scope", nil, "the paths or `globs` "+usage)
}

func addClaimFlags(flags *pflag.FlagSet, into *coordinate.Claiming) {
	addScopeFlag(flags, &into.Scope, "that the work writes to")
	flags.StringVar(&into.Agent, "agent", "", "`who` does the work (default: the calling agent, or you)")
	flags.StringVar(&into.Despite, "despite", "", "claim despite an overlap or a divergence, and note `why`")
}

func (a *app) boardTaskCommands() []*cobra.Command {
	var claiming coordinate.Claiming
	var namespace, landed string
	var release bool
	add := &cobra.Command{
		Use: "add TITLE", Short: "Add a pending task, or with --scope add and claim it", Args: oneTitle,
	}
	claim := &cobra.Command{
		Use: "claim ID", Short: "Take a task, unless its scope overlaps work anywhere in the repository",
		Args: cobra.ExactArgs(1),
	}
	move := &cobra.Command{
		Use: "move ID SECTION", Short: "Move a task to in-progress, ready, blocked, pending or deferred",
		Args: cobra.ExactArgs(2),
	}
	set := &cobra.Command{
		Use: "set ID", Short: "Set a task's fields; an empty text removes one", Args: cobra.ExactArgs(1),
	}
	done := &cobra.Command{
		Use: "done ID", Short: "Complete a task: release its scope, apply retention, clear its handoff",
		Args: cobra.ExactArgs(1),
	}
	cancel := &cobra.Command{Use: "cancel ID", Short: "Delete a task that will not be done", Args: cobra.ExactArgs(1)}

	general := []string{board.Owner, board.Target, board.DependsOn, board.Workstream, board.Issue, board.Note}
	ofSections := []string{board.Landing, board.Verification, board.BlockedBy, board.Reason, board.ResumeWhen}
	added := addFieldFlags(add.Flags(), general...)
	add.Flags().StringVar(&namespace, "namespace", "", "a `word` for the id, as cache in T-cache-001")
	addClaimFlags(add.Flags(), &claiming)
	addTask := func(ctx context.Context, p *project.Project, args []string) (coordinate.Outcome, error) {
		request := coordinate.NewTask{Title: args[0], Namespace: namespace, Fields: *added}
		claiming.Scope = a.fromTop(p, claiming.Scope...)
		if len(claiming.Scope) > 0 || claiming.Agent != "" {
			request.Claim = &claiming
		}
		return coordinate.Add(ctx, p, request)
	}
	add.Run = a.onBoard("{id} is in {section}.", addTask)

	addClaimFlags(claim.Flags(), &claiming)
	claim.Flags().StringVar(&claiming.Owner, "owner", "", "`who` answers for it (default: its owner, or you)")
	claim.Flags().StringVar(&claiming.Target, "target", "", "the `branch` that it must reach to be done")
	claim.Flags().StringVar(&claiming.Note, "note", "", "`text` to add to its Note")
	claim.Flags().BoolVar(&claiming.Reclaim, "reclaim", false,
		"take over a task that is claimed, or change its scope; the owner stays")
	claimTask := func(ctx context.Context, p *project.Project, args []string) (coordinate.Outcome, error) {
		claiming.Scope = a.fromTop(p, claiming.Scope...)
		return coordinate.Claim(ctx, p, args[0], claiming)
	}
	claim.Run = a.onBoard("{id} is claimed, in {section}.", claimTask)

	for _, command := range []*cobra.Command{move, set} {
		fields := addFieldFlags(command.Flags(), append(ofSections, general...)...)
		command.Flags().BoolVar(&release, "release", false, "give up its scope")
		moveTask := func(_ context.Context, p *project.Project, args []string) (o coordinate.Outcome, err error) {
			var to board.Section
			if len(args) > 1 {
				to, err = board.ParseSection(args[1])
				if err != nil {
					return o, err
				}
			}
			if release {
				*fields = append(*fields, board.Set(board.Scope, board.Released))
			}
			return coordinate.Move(p, args[0], to, *fields)
		}
		command.Run = a.onBoard("{id} is in {section}.", moveTask)
	}

	closing := addFieldFlags(done.Flags(), board.Note, board.Verification)
	done.Flags().StringVar(&landed, "landed", "", "the `commit` that brought the work to its target")
	completeTask := func(ctx context.Context, p *project.Project, args []string) (coordinate.Outcome, error) {
		return coordinate.Done(ctx, p, args[0], landed, *closing)
	}
	done.Run = a.onBoard("{id} is completed.", completeTask)
	cancelTask := func(_ context.Context, p *project.Project, args []string) (coordinate.Outcome, error) {
		return coordinate.Cancel(p, args[0])
	}
	cancel.Run = a.onBoard("{id} is cancelled.", cancelTask)
	return []*cobra.Command{add, claim, move, set, done, cancel}
}

func (a *app) boardNoteCommands() []*cobra.Command {
	var scope []string
	var d board.Decision
	recordDecision := func(ctx context.Context, p *project.Project, args []string) (coordinate.Outcome, error) {
		d.Title = args[0]
		return coordinate.Decide(ctx, p, d, a.fromTop(p, scope...))
	}
	decide := &cobra.Command{
		Use: "decide TITLE", Short: "Record a decision", Args: oneTitle,
		Run: a.onBoard("Recorded {id}.", recordDecision),
	}
	headings := map[string]*string{
		"context": &d.Context, "decision": &d.Decision, "rationale": &d.Rationale,
		"consequences": &d.Consequences, "alternatives": &d.Alternatives,
	}
	for name, into := range headings {
		decide.Flags().StringVar(into, name, "", "the `text` under its heading for the "+name)
	}
	decide.Flags().StringVar(&d.Status, "status", "accepted", "accepted, proposed or rejected")
	decide.Flags().StringSliceVar(&d.Supersedes, "supersedes", nil, "the `ids` of the decisions that it replaces")
	addScopeFlag(decide.Flags(), &scope, "that it bears on")

	var s board.Specification
	recordSpec := func(ctx context.Context, p *project.Project, args []string) (coordinate.Outcome, error) {
		s.Title = args[0]
		return coordinate.Specify(ctx, p, s, a.fromTop(p, scope...))
	}
	specify := &cobra.Command{
		Use: "spec TITLE", Short: "Record something that must stay true", Args: oneTitle,
		Run: a.onBoard("Recorded {id}.", recordSpec),
	}
	specify.Flags().StringVar(&s.Text, "text", "", "its `text`")
	specify.Flags().StringVar(&s.Section, "section", "Requirements", "its `heading`, such as Constraints or Invariants")
	addScopeFlag(specify.Flags(), &scope, "that it bears on")

	var h board.Handoff
	var remove bool
	handoff := &cobra.Command{
		Use: "handoff ID", Short: "Record what the next one on a task would get wrong", Args: cobra.ExactArgs(1),
		Run: a.onBoard("", func(_ context.Context, p *project.Project, args []string) (coordinate.Outcome, error) {
			if remove {
				return coordinate.ClearHandoff(p, args[0])
			}
			return coordinate.Handoff(p, args[0], h)
		}),
	}
	handoff.Flags().StringVar(&h.Checkpoint, "checkpoint", "", "`where` the work stopped")
	handoff.Flags().StringVar(&h.Risk, "risk", "", "`what` could go wrong in resuming it")
	handoff.Flags().StringVar(&h.Next, "next", "", "`what` to do next")
	handoff.Flags().BoolVar(&remove, "clear", false, "remove the handoff")
	return []*cobra.Command{decide, specify, handoff}
}
