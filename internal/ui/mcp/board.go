package mcp

import (
	"cmp"
	"context"
	"slices"

	"sluice/internal/format/board"
	"sluice/internal/work/coordinate"
)

func (s server) addBoardTools() {
	add(s, reads, "List the board's tasks, and the changes that Sluice has under way.", listBoard, "board_list")
	add(s, reads,
		"Show the claims, handoffs, specifications and decisions that bear on some paths or a task. "+
			"Read it before you edit.", boardContext, "board_context")
	add(s, edits, "Add a pending task, or with a scope add and claim it.", addTask, "board_add")
	add(s, edits,
		"Claim a task and the paths that it writes to. Refused if they overlap work in any worktree, branch or run.",
		claimTask, "board_claim")
	add(s, edits, "Move a task to another section. Moving it to pending releases its claim.", moveTask, "board_move")
	add(s, edits, "Record where the work on a task stopped, for whoever takes it up next.", handOff, "board_handoff")
	add(s, edits, "Complete a board task and release its claim. It marks no requirement as done.", completeTask,
		"board_done")
}

func listBoard(ctx context.Context, c *call, in listInput) (*coordinate.Listing, error) {
	listing, err := coordinate.List(ctx, c.project)
	c.show(in.window)
	paged(&c.pager, "tasks", &listing.Tasks)
	return &listing, err
}

type contextInput struct {
	listInput
	Paths []string     `json:"paths,omitempty" jsonschema:"paths or globs, from the checkout's root"`
	Task  string       `json:"task,omitempty" jsonschema:"an id such as T-001"`
	Level *board.Level `json:"level,omitempty"`
}

func (contextInput) describe() (argument, description string) {
	return "level", "1 claims; 2, the default, also what names the work; 3 also what that refers to"
}

func boardContext(ctx context.Context, c *call, in contextInput) (*board.Context, error) {
	found, err := coordinate.Context(ctx, c.project,
		board.Query{Level: *cmp.Or(in.Level, new(board.Operational)), Paths: c.fromTop(in.Paths), Task: in.Task})
	c.show(in.window)
	paged(&c.pager, "claims", &found.Claims)
	paged(&c.pager, "handoffs", &found.Handoffs)
	paged(&c.pager, "specifications", &found.Specs)
	paged(&c.pager, "decisions", &found.Decisions)
	return &found, err
}

func (c *call) fromTop(paths []string) []string {
	return c.project.FromTop(string(c.project.BoardFolder()), paths...)
}

// edited passes on an edit of the board.
func (c *call) edited(o coordinate.Outcome, err error) (*coordinate.Outcome, error) {
	c.findings = o.Findings
	return &o, err
}

// given drops the fields that were left out, which an edit would remove from the task.
func given(fields ...board.Field) []board.Field {
	return slices.DeleteFunc(fields, func(f board.Field) bool { return f.Value == "" })
}

type claim struct {
	Scope  []string `json:"scope,omitempty"`
	By     string   `json:"by,omitempty" jsonschema:"the name to claim under; by default this client's"`
	Target string   `json:"target,omitempty" jsonschema:"the branch that the work must reach to be done"`
}

func (claim) describe() (argument, description string) {
	return "scope", "the paths or globs that the work writes to, from the checkout's root"
}

func (in claim) claiming(c *call) coordinate.Claiming {
	return coordinate.Claiming{Scope: c.fromTop(in.Scope), Agent: cmp.Or(in.By, c.client), Target: in.Target}
}

type addInput struct {
	place
	claim
	Title string `json:"title"`
}

func addTask(ctx context.Context, c *call, in addInput) (*coordinate.Outcome, error) {
	task := coordinate.NewTask{Title: in.Title, Fields: given(board.Set(board.Target, in.Target))}
	if len(in.Scope) > 0 || in.By != "" {
		task.Claim = new(in.claiming(c))
	}
	return c.edited(coordinate.Add(ctx, c.project, task))
}

type taskInput struct {
	place
	ID string `json:"id" jsonschema:"an id such as T-001"`
}

type claimInput struct {
	taskInput
	claim
}

func claimTask(ctx context.Context, c *call, in claimInput) (*coordinate.Outcome, error) {
	return c.edited(coordinate.Claim(ctx, c.project, in.ID, in.claiming(c)))
}

type moveInput struct {
	taskInput
	Section    string `json:"section" jsonschema:"pending, in-progress, ready, blocked or deferred"`
	Note       string `json:"note,omitempty"`
	Landing    string `json:"landing,omitempty" jsonschema:"for ready: how it is to land"`
	BlockedBy  string `json:"blockedBy,omitempty" jsonschema:"for blocked"`
	Reason     string `json:"reason,omitempty" jsonschema:"for deferred"`
	ResumeWhen string `json:"resumeWhen,omitempty" jsonschema:"for deferred: something observable"`
}

func moveTask(_ context.Context, c *call, in moveInput) (*coordinate.Outcome, error) {
	to, err := board.ParseSection(in.Section)
	if err != nil {
		return nil, err
	}
	return c.edited(coordinate.Move(c.project, in.ID, to,
		given(board.Set(board.Note, in.Note), board.Set(board.Landing, in.Landing),
			board.Set(board.BlockedBy, in.BlockedBy), board.Set(board.Reason, in.Reason), board.Set(board.ResumeWhen,
				in.ResumeWhen))))
}

type handoffInput struct {
	taskInput
	Checkpoint string `json:"checkpoint" jsonschema:"where the work stopped"`
	Risk       string `json:"risk" jsonschema:"what could go wrong in resuming it"`
	Next       string `json:"next,omitempty" jsonschema:"what to do next"`
}

func handOff(_ context.Context, c *call, in handoffInput) (*coordinate.Outcome, error) {
	return c.edited(coordinate.Handoff(c.project, in.ID,
		board.Handoff{Checkpoint: in.Checkpoint, Risk: in.Risk, Next: in.Next}))
}

type completeInput struct {
	taskInput
	Landed       string `json:"landed,omitempty" jsonschema:"the commit that brought the work to its target"`
	Verification string `json:"verification,omitempty" jsonschema:"how the work was checked"`
	Note         string `json:"note,omitempty"`
}

func completeTask(ctx context.Context, c *call, in completeInput) (*coordinate.Outcome, error) {
	return c.edited(coordinate.Done(ctx, c.project, in.ID, in.Landed,
		given(board.Set(board.Note, in.Note), board.Set(board.Verification, in.Verification))))
}
