package job

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"sluice/internal/base/git"
)

// Hook makes a clean room look as a checkout does to a git hook: on a branch, with the job's files staged.
type Hook struct {
	git.Hooks
	Branch string `json:"branch"`
	// Parent is the commit that is checked out under the staged files.
	Parent git.ID `json:"parent"`
	// Messages are for commit-msg to judge.
	Messages []string `json:"messages,omitempty"`
}

const messagesDir = "sluice-messages"

// HookCommand returns the command that runs one hook, once for each message if there are any.
func HookCommand(name string, hook Hook) Command {
	line := "git hook run " + name
	if len(hook.Messages) > 0 {
		line = fmt.Sprintf(`for m in "$(git rev-parse --absolute-git-dir)"/%s/*; do `+
			`%s -- "$m" || { read -r subject <"$m"; echo "The message: $subject"; exit 1; }; done`, messagesDir, line)
	}
	return Command{Line: line, Hook: &hook}
}

// stage sets a room up for a hook. The next reset undoes all of it.
func (j *placedJob) stage(hook *Hook) error {
	root, err := os.OpenRoot(j.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	config, err := root.ReadFile(".git/config")
	if err != nil {
		return err
	}
	files := map[string]string{
		".git/config":                     fmt.Sprintf("%s[core]\nhooksPath = %q\n", config, hook.Dir),
		".git/HEAD":                       "ref: " + git.Heads + hook.Branch + "\n",
		".git/" + git.Heads + hook.Branch: string(hook.Parent) + "\n",
	}
	for i, message := range hook.Messages {
		files[fmt.Sprintf(".git/%s/%04d", messagesDir, i)] = message + "\n"
	}
	for name, content := range files {
		err = errors.Join(err, root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, []byte(content), 0o600))
	}
	for _, file := range hook.Files {
		err = errors.Join(err, j.putHookFile(root, file))
	}
	return err
}

// putHookFile adds a file unless the commit or the setup command has provided it.
func (j *placedJob) putHookFile(root *os.Root, file git.HookFile) error {
	if _, err := root.Lstat(file.Path); err == nil {
		return nil
	}
	if err := root.MkdirAll(path.Dir(file.Path), 0o755); err != nil {
		return err
	}
	if _, err := root.Stat(file.LinksTo); file.LinksTo != "" && err == nil {
		target, err := filepath.Rel(path.Dir(file.Path), file.LinksTo)
		return errors.Join(err, root.Symlink(target, file.Path))
	}
	content := bytes.ReplaceAll(file.Content, []byte(git.CheckoutMark), []byte(j.Root))
	return root.WriteFile(file.Path, content, file.Mode)
}
