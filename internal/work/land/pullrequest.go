package land

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/proc"
	"sluice/internal/base/shell"
	"sluice/internal/model/change"
	"sluice/internal/model/commitmsg"
)

// openWithGH opens a pull request with the evidence as its body, or brings the one that is there up to date.
func (p *publisher) openWithGH(ctx context.Context, c *change.Change) (string, error) {
	title, body, _ := strings.Cut(commitmsg.Of(c).Merge(), "\n\n")
	review := c.Review()
	if review != nil && review.Text != "" {
		body = finding.Plain(review.Text) + "\n\n" + body
	}
	secrets := p.project.Repo.Secrets
	// Indented, it is shown as text, and no word of an agent mentions anyone or closes an issue.
	body = strings.ReplaceAll(strings.TrimSpace(secrets.RedactOutput(body)), "\n", "\n    ")
	body = "Proved by Sluice.\n\n    " + body + "\n"
	gh := func(args ...string) (string, error) {
		wording := []string{"--title", secrets.RedactOutput(title), "--body-file", "-"}
		argv := slices.Concat([]string{"gh", "pr"}, args, wording)
		out, err := proc.Cmd{Argv: argv, Dir: p.project.Root, Stdin: strings.NewReader(body)}.Output(ctx)
		return cmp.Or(finding.Line(string(out), 300), c.Branch()), err
	}
	url, createErr := gh("create", "--base", p.branch, "--head", c.Branch())
	if createErr == nil {
		return url, nil
	}
	url, err := gh("edit", c.Branch())
	if err == nil {
		return url, nil
	}
	return "", createErr
}

// openWithCommand returns what runs the user's command once for each change. A later push brings that pull request
// up to date.
func (p *publisher) openWithCommand(command string) func(context.Context, *change.Change) (string, error) {
	return func(ctx context.Context, c *change.Change) (string, error) {
		marker := filepath.Join(p.project.Store.ChangeDir(c.ID), "pull-request")
		opened := p.remote + " " + c.Created.UTC().String()
		if before, _ := os.ReadFile(marker); string(before) == opened {
			return "", nil
		}
		argv, env, err := shell.Shell(command, shell.Values{"branch": {c.Branch()}, "req": {c.ID}})
		if err != nil {
			return "", err
		}
		said, err := proc.Cmd{Argv: argv, Dir: p.project.Root, Env: append(os.Environ(), env...)}.Output(ctx)
		if err != nil {
			return "", err
		}
		address := cmp.Or(finding.Line(finding.Tail(string(said), 200), 200), "from "+c.Branch())
		return address, document.WriteAtomic(marker, []byte(opened), false)
	}
}
