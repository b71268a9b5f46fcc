package git

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/proc"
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
	// spool is used again and again, since making a file costs more than storing an object.
	spool *os.File
}

func (s *objectStore) close() {
	s.reader.close()
	for _, w := range []*objectWriter{&s.blobs, &s.trees, &s.commits} {
		if w.close(); w.spool != nil {
			_, _ = w.spool.Close(), os.Remove(w.spool.Name()) // it is a temporary file
			w.spool = nil
		}
	}
}

// object is an answer of `git cat-file`. err says why there is none: fs.ErrNotExist or ErrTooLarge.
type object struct {
	id      ID
	content []byte
	err     error
}

// read returns the object that a revision names, or fs.ErrNotExist.
func (r *Repo) read(revision string) (id ID, content []byte, err error) {
	if strings.ContainsAny(revision, "\n\x00") {
		return "", nil, fs.ErrNotExist
	}
	found, err := r.readAll([]string{revision})
	if err != nil {
		return "", nil, err
	}
	return found[0].id, found[0].content, found[0].err
}

// readAll asks for several objects before it waits for the first, since the waiting costs more than the reading.
func (r *Repo) readAll(revisions []string) (found []object, err error) {
	// So many ids fit in any pipe, also while git is waiting for its answers to be taken.
	const atOnce = 32
	err = r.objects.reader.ask(r, []string{"cat-file", "--batch"}, func(p *proc.Pipe) error {
		for some := range slices.Chunk(revisions, atOnce) {
			if _, err := io.WriteString(p.In, strings.Join(some, "\n")+"\n"); err != nil {
				return err
			}
			for _, revision := range some {
				o, err := takeObject(p.Out, revision)
				if err != nil {
					return err
				}
				found = append(found, o)
			}
		}
		return nil
	})
	return found, err
}

func takeObject(out *bufio.Reader, revision string) (object, error) {
	header, err := out.ReadString('\n')
	if err != nil {
		return object{}, err
	}
	fields := strings.Fields(header)
	size, err := strconv.Atoi(fields[len(fields)-1])
	switch {
	case err != nil: // "missing" or "ambiguous"
		return object{err: fmt.Errorf("git object %s: %w", revision, fs.ErrNotExist)}, nil
	case size > MaxBlob:
		_, err = out.Discard(size + 1)
		return object{err: ErrTooLarge}, err
	}
	content := make([]byte, size+1)
	_, err = io.ReadFull(out, content)
	return object{id: ID(fields[0]), content: content[:size]}, err
}

func exchangeLine(p *proc.Pipe, request string) (string, error) {
	if _, err := io.WriteString(p.In, request); err != nil {
		return "", err
	}
	line, err := p.Out.ReadString('\n')
	return strings.TrimSuffix(line, "\n"), err
}

func (w *objectWriter) write(r *Repo, kind string, content []byte) (id ID, err error) {
	args := []string{"hash-object", "-w", "--no-filters", "--stdin-paths", "-t", kind}
	err = w.ask(r, args, func(p *proc.Pipe) error {
		// A cleaner of temporary files may have taken it from a worker that has run for days.
		if w.spool == nil || !document.Folder("").Exists(w.spool.Name()) {
			w.spool, err = os.CreateTemp("", "sluice-object-")
			if err != nil {
				return fmt.Errorf("make a spool file for objects: %w", err)
			}
		}
		_, err := w.spool.WriteAt(content, 0)
		if err == nil {
			err = w.spool.Truncate(int64(len(content)))
		}
		if err != nil {
			return fmt.Errorf("spool a %s: %w", kind, err)
		}
		line, err := exchangeLine(p, w.spool.Name()+"\n")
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
