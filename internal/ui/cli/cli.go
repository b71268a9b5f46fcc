// Package cli is the command line. Each command parses a request, calls one function and renders
// the answer.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/proc"
	"sluice/internal/state/project"
)

// Exit codes.
const (
	exitOK          = 0
	exitRefused     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// Main runs sluice and returns its exit code.
func Main() int { return MainWith(nil) }

// MainWith runs sluice-fleet, if fleet is not nil.
func MainWith(fleet *Fleet) int {
	proc.ServeIfWarden()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends Sluice at once, and the wardens clean up
	a := &app{stdout: plainText(os.Stdout), stderr: plainText(os.Stderr), fleet: fleet}
	return a.execute(ctx, os.Args[1:])
}

// app is what all commands share.
type app struct {
	// stdout and stderr let nothing through that a terminal would act on.
	stdout, stderr io.Writer
	json           bool
	format         string
	dir            string // where to look for the project
	exit           int
	fleet          *Fleet
	verbose        verboseLog
}

func (a *app) execute(ctx context.Context, args []string) int {
	root := a.root()
	root.SetArgs(args)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	command, err := root.ExecuteContextC(ctx)
	if err != nil {
		// Flags after the faulty one were not parsed.
		a.json = a.json || slices.Contains(args, "--json") || strings.Contains(strings.Join(args, "="), "--format=json")
		fix := "see `" + command.CommandPath() + " --help`"
		a.show(reply{}, finding.Usage("usage", finding.Line(err.Error(), 300), fix))
	}
	return a.exit
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "sluice",
		Short: "Have coding agents deliver requirements, and prove their work",
		Long: "Sluice has coding agents deliver your requirements, unattended and in parallel.\n" +
			"Work counts as done only when Sluice itself has run the proof.\n\n" +
			"Start with: sluice init, sluice run, sluice land",
		Version: version(), SilenceUsage: true, SilenceErrors: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if a.format != "text" && a.format != "json" && (a.format != "csv" || command.Name() != "report") {
				return errors.New("--format is text or json, and for report also csv")
			}
			a.json = a.json || a.format == "json"
			a.verbose.start(a.stderr)
			return nil
		},
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON object and nothing else")
	root.PersistentFlags().StringVar(&a.format, "format", "text", "text or json")
	root.PersistentFlags().StringVar(&a.dir, "project-dir", ".", "a `folder` of the project")
	root.PersistentFlags().BoolVar(&a.verbose.on, "verbose", false, "log each program, job and transition")
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Start", a.initCommand(), a.adoptCommand(), a.doctorCommand())
	group("Specify", a.reqCommand(), a.proposeCommand(), a.validateCommand(), a.doneCommand())
	group("Deliver", a.planCommand(), a.promptCommand(), a.runCommand(), a.checkCommand(),
		a.statusCommand(), a.landCommand(), a.harnessCommand())
	group("Decide", a.inboxCommand(), a.approveCommand(), a.rejectCommand(), a.answerCommand())
	group("Share", a.packCommand(), a.specopsCommand(), a.boardCommand())
	group("Ship", a.changelogCommand(), a.releaseCommand(), a.reportCommand())
	group("Connect", a.uiCommand(), a.mcpCommand(), a.lspCommand(), a.upgradeCommand())
	if a.fleet != nil {
		root.Use = fleetProgram
		group("Fleet", a.workerCommand())
	}
	root.AddCommand(manCommand())
	return root
}

// released is the version of an archive, which the linker sets.
var released string

// version is otherwise what Go stamped from the clone: its tag, or a pseudo-version with the commit.
func version() string {
	if released != "" {
		return released
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// handler is a command's work.
type handler func(ctx context.Context, p *project.Project, args []string) (reply, error)

// inProject runs a handler on the project around the current folder.
func (a *app) inProject(handle handler) func(*cobra.Command, []string) {
	return func(command *cobra.Command, args []string) { a.handle(command.Context(), a.dir, args, handle) }
}

func (a *app) handle(ctx context.Context, dir string, args []string, handle handler) {
	p, err := project.Open(ctx, dir)
	if err != nil {
		a.show(reply{}, err)
		return
	}
	defer p.Close()
	a.verbose.learn(p)
	r, err := handle(ctx, p, args)
	if ctx.Err() != nil && err != nil {
		a.show(r, finding.New("interrupted", "interrupted; nothing is lost", "run the same command again to go on"))
		a.exit = exitInterrupted
		return
	}
	if document.NoRoom(err) && finding.From(err)[0].Code != "disk_full" {
		err = document.DiskFull(err.Error())
	}
	a.show(r, err)
}

// explainWait says what a command is doing if it takes a while, unless stop is called first.
func (a *app) explainWait(what string) (stop func() bool) {
	return time.AfterFunc(3*time.Second, func() {
		if !a.json {
			fmt.Fprintln(a.stderr, what)
		}
	}).Stop
}
