package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"sluice/internal/proc"
)

// MaxBlob is the size of the largest object that is read into memory.
const MaxBlob = 64 << 20

// ErrTooLarge is returned for an object beyond MaxBlob.
var ErrTooLarge = errors.New("larger than 64 MB")

type objectStore struct {
	reader                coprocess
	blobs, trees, commits objectWriter
}

// objectWriter feeds `git hash-object`, which takes a stream of requests only as file names.
type objectWriter struct {
	coprocess
}

func (s *objectStore) close() {
	s.reader.close()
	for _, w := range []*objectWriter{&s.blobs, &s.trees, &s.commits} {
		w.close()
	}
}

// read returns the object that a revision names, or fs.ErrNotExist.
func (r *Repo) read(revision string) (id ID, content []byte, err error) {
	if strings.ContainsAny(revision, "\n\x00") {
		return "", nil, fs.ErrNotExist
	}
	var refused error
	err = r.objects.reader.ask(r, []string{"cat-file", "--batch"}, func(p *proc.Pipe) error {
		header, err := exchangeLine(p, revision+"\n")
		if err != nil {
			return err
		}
		fields := strings.Fields(header)
		size, err := strconv.Atoi(fields[len(fields)-1])
		switch {
		case err != nil: // "missing" or "ambiguous"
			refused = fmt.Errorf("git object %s: %w", revision, fs.ErrNotExist)
			return nil
		case size > MaxBlob:
			refused = ErrTooLarge
			_, err = p.Out.Discard(size + 1)
			return err
		}
		id, content = ID(fields[0]), make([]byte, size+1)
		_, err = io.ReadFull(p.Out, content)
		content = content[:size]
		return err
	})
	return id, content, errors.Join(err, refused)
}

func exchangeLine(p *proc.Pipe, request string) (string, error) {
	if _, err := io.WriteString(p.In, request); err != nil {
		return "", err
	}
	line, err := p.Out.ReadString('\n')
	return strings.TrimSuffix(line, "\n"), err
}

func (w *objectWriter) write(r *Repo, kind string, content []byte) (id ID, err error) {
	err = w.ask(r, []string{"hash-object", "-w", "--no-filters", "--stdin-paths", "-t", kind}, func(p *proc.Pipe) error {
		spool, err := os.CreateTemp("", "sluice-object-")
		if err != nil {
			return err
		}
		defer os.Remove(spool.Name())
		_, err = spool.Write(content)
		if err := errors.Join(err, spool.Close()); err != nil {
			return err
		}
		line, err := exchangeLine(p, spool.Name()+"\n")
		id = ID(line)
		return err
	})
	return id, err
}

// Blob returns a file's content.
func (r *Repo) Blob(id ID) ([]byte, error) {
	_, content, err := r.read(string(id))
	return content, err
}

// WriteBlob stores content as it is.
func (r *Repo) WriteBlob(content []byte) (ID, error) {
	return r.objects.blobs.write(r, "blob", content)
}

// Resolve returns the commit that a revision names, or "" if there is none.
func (r *Repo) Resolve(revision string) (ID, error) {
	id, _, err := r.read(revision + "^{commit}")
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return id, err
}

// TreeOf returns a commit's tree.
func (r *Repo) TreeOf(commit ID) (ID, error) {
	_, content, err := r.read(string(commit))
	if err != nil {
		return "", err
	}
	line, _, _ := strings.Cut(string(content), "\n")
	tree, ok := strings.CutPrefix(line, "tree ")
	if !ok {
		return "", fmt.Errorf("%s is not a commit", commit)
	}
	return ID(tree), nil
}

// Commit writes a commit as the user would, signed if they sign theirs. No ref moves.
func (r *Repo) Commit(ctx context.Context, tree ID, message string, parents ...ID) (ID, error) {
	args := []string{"commit-tree", string(tree)}
	for _, parent := range parents {
		args = append(args, "-p", string(parent))
	}
	if r.Enabled("commit.gpgsign") {
		args = append(args, "-S")
	}
	cmd := r.command(args...)
	cmd.Stdin = strings.NewReader(strings.TrimSpace(message) + "\n")
	out, err := output(ctx, args[0], cmd)
	return ID(out), err
}

// Scratch wraps a tree in a commit that is never meant for a branch. Equal arguments give an
// equal commit.
func (r *Repo) Scratch(tree ID, parents ...ID) (ID, error) {
	text := fmt.Appendf(nil, "tree %s\n", tree)
	for _, parent := range parents {
		text = fmt.Appendf(text, "parent %s\n", parent)
	}
	const who = "Sluice <sluice@localhost> 1000000000 +0000"
	text = fmt.Appendf(text, "author %s\ncommitter %s\n\nScratch\n", who, who)
	return r.objects.commits.write(r, "commit", text)
}

// ScratchEdit is Scratch for a commit's files with some edits, as Edit takes them.
func (r *Repo) ScratchEdit(commit ID, edits map[string]Entry, parents ...ID) (ID, error) {
	tree, err := r.TreeOf(commit)
	if err != nil {
		return "", err
	}
	if tree, err = r.Edit(tree, edits); err != nil {
		return "", err
	}
	return r.Scratch(tree, parents...)
}
