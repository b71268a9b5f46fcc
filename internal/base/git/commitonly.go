package git

import (
	"context"
	"errors"
	"strings"
)

// CommitOnly commits some files of the checkout, with the links on the way to them, and leaves all else as it is,
// staged or not. If it fails, the index is as it was.
func (r *Repo) CommitOnly(ctx context.Context, message string, files ...string) error {
	if err := r.NeedIdle(); err != nil {
		return err
	}
	paths, err := withLinks(r.Top, files)
	if err != nil {
		return err
	}
	head, err := r.Resolve("HEAD")
	if err != nil {
		return err
	}
	staged, err := r.Run(ctx, append([]string{"ls-files", "-z", "--stage", "--"}, paths...)...)
	if err != nil {
		return err
	}
	if _, err := r.Run(ctx, append([]string{"add", "--force", "--"}, paths...)...); err != nil {
		return err
	}
	args := []string{"commit", "-q", "--only", "-F", "-", "--"}
	for _, path := range paths {
		args = append(args, ":(literal)"+path)
	}
	cmd := r.userCommand(args...)
	cmd.Stdin = strings.NewReader(message)
	if _, err = output(ctx, "commit", cmd); err == nil {
		return nil
	}
	if now, _ := r.Resolve("HEAD"); now != head && ctx.Err() != nil {
		return nil // it was interrupted in a hook that runs after the commit
	}
	return errors.Join(err, r.restage(context.WithoutCancel(ctx), paths, staged))
}

// restage gives paths the entries in the index that ls-files listed earlier, or none.
func (r *Repo) restage(ctx context.Context, paths []string, listed string) error {
	if _, err := r.Run(ctx, append([]string{"update-index", "--force-remove", "--"}, paths...)...); err != nil {
		return err
	}
	cmd := r.command("update-index", "-z", "--index-info")
	cmd.Stdin = strings.NewReader(listed)
	_, err := output(ctx, "update-index", cmd)
	return err
}
