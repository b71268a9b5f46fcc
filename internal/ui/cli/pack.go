package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/format/pack"
)

func (a *app) packCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "pack", Short: "Write and check domain packs", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.packInitCommand(), a.packLintCommand(), a.packInferCommand())
	return command
}

func addDraftFlags(flags *pflag.FlagSet, into *pack.Request) {
	flags.StringVar(&into.Name, "name", "", "the pack's `name`")
	flags.StringVar((*string)(&into.Type), "type", "backend",
		"the `kind` of project: backend, frontend, mobile or contracts")
}

func (a *app) packInitCommand() *cobra.Command {
	var request pack.Request
	var out string
	var dryRun bool
	command := &cobra.Command{
		Use: "init [FOLDER]", Short: "Start a pack", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := filepath.Join(out, request.ID())
			if len(args) > 0 {
				dir = filepath.Join(out, args[0])
				whole, _ := filepath.Abs(dir)
				request.Name = cmp.Or(request.Name, filepath.Base(whole))
			} else if out == "" && !dryRun {
				return errors.New("name the pack's folder, or give --out and --name")
			}
			if dryRun {
				dir = ""
			}
			draft, err := pack.Init(request)
			a.showDraft(draft, dir, err)
			return nil
		},
	}
	addDraftFlags(command.Flags(), &request)
	command.Flags().StringVar(&out, "out", "", "write the pack to NAME/TYPE in this `folder`")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "print pack.yaml and write nothing")
	return command
}

func (a *app) packInferCommand() *cobra.Command {
	var request pack.Request
	var from []string
	var out string
	command := &cobra.Command{
		Use: "infer [FEATURE|FOLDER]...", Short: "Make a pack from feature files",
		Long: "Make a pack from feature files. Without --out, print a pack.yaml for the current folder,\n" +
			"with the files as its templates.",
		PersistentPreRunE: func(command *cobra.Command, args []string) error {
			if a.format == "yaml" {
				a.format = "text"
			}
			return command.Root().PersistentPreRunE(command, args)
		},
		Run: func(_ *cobra.Command, args []string) {
			draft, err := pack.Infer(request, append(from, args...), out == "")
			a.showDraft(draft, out, err)
		},
	}
	addDraftFlags(command.Flags(), &request)
	command.Flags().StringArrayVar(&from, "from", nil, "a feature file, or a folder of them, at this `path`")
	command.Flags().StringVar(&out, "out", "", "write the pack, with copies of the features, to this `folder`")
	return command
}

// showDraft writes a new pack to dir, or without one prints its pack.yaml.
func (a *app) showDraft(draft pack.Draft, dir string, err error) {
	if err == nil && dir != "" {
		err = draft.Write(dir)
	}
	if err != nil {
		a.show(reply{}, err)
		return
	}
	a.show(reply{payload: asJSON(struct {
		PackRoot string   `json:"packRoot"`
		Files    []string `json:"files"`
		YAML     string   `json:"yaml"`
	}{dir, draft.Names(), string(draft[pack.File])}), text: func(out io.Writer) {
		if dir == "" {
			fmt.Fprintf(out, "%s", draft[pack.File])
			return
		}
		for _, name := range draft.Names() {
			fmt.Fprintln(out, "Wrote", filepath.Join(dir, name))
		}
		fmt.Fprintln(out, "Next: edit them, then run sluice pack lint --strict", dir)
	}}, nil)
}

func (a *app) packLintCommand() *cobra.Command {
	var root, id, notation string
	var strict, graph bool
	command := &cobra.Command{
		Use: "lint [FOLDER]", Short: "Check a pack, or draw its references", Args: cobra.MaximumNArgs(1),
		Run: func(command *cobra.Command, args []string) {
			dir := filepath.Join(root, id, append(args, ".")[0])
			var drawing *string
			var found finding.List
			if graph || command.Flags().Changed("graph-format") {
				drawing = new(string)
				*drawing, found = pack.Graph(document.Folder(dir), pack.Notation(notation))
			} else {
				found = pack.Lint(document.Folder(dir), strict)
			}
			a.show(reply{findings: pack.Within(dir, found), payload: asJSON(struct {
				Pack     string  `json:"pack"`
				PackRoot string  `json:"packRoot"`
				Format   string  `json:"format"`
				Graph    *string `json:"graph"`
			}{cmp.Or(id, dir), dir, notation, drawing}), text: func(out io.Writer) {
				if drawing != nil {
					fmt.Fprint(out, *drawing)
				} else if !found.Failed() {
					fmt.Fprintf(out, "The pack is valid, with %s.\n", finding.Count(len(found), "warning"))
				}
			}}, nil)
		},
	}
	flags := command.Flags()
	flags.StringVar(&root, "pack-root", "", "the `folder` that holds packs")
	flags.StringVar(&id, "pack", "", "the pack's `id`: its folder under --pack-root")
	flags.BoolVar(&strict, "strict", false, "fail on weak scenarios, TODOs and stack-specific text")
	flags.BoolVar(&graph, "graph", false, "print the graph of references")
	flags.StringVar(&notation, "graph-format", string(pack.Mermaid), "the graph's `format`: mermaid, dot or svg")
	return command
}
