package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"sluice/internal/base/document"
)

// Login ties a job's copy of a login file to the user's. A refresh token is often good for one use only,
// so a new one must reach the user and the other jobs at once.
type Login struct {
	// User is the user's file.
	User string `json:"user"`
	// Copy is the job's, as a path in Folder, which the job can write to.
	Folder string `json:"folder"`
	Copy   string `json:"copy"`
	// Agreed holds what both held when they were last alike, and Lock is shared by all jobs. No job can
	// write to either.
	Agreed string `json:"agreed"`
	Lock   string `json:"lock"`
}

// Begin gives the job its copy.
func (l Login) Begin() error {
	if err := os.RemoveAll(l.Agreed); err != nil {
		return fmt.Errorf("copy the login in %s: %w", l.User, err)
	}
	return l.Sync()
}

// End is the last Sync.
func (l Login) End() error {
	if !exists(l.Agreed) {
		return nil
	}
	if err := l.Sync(); err != nil {
		return err
	}
	return os.Remove(l.Agreed)
}

// Sync carries refreshed tokens from the job to the user, and any change from the user to the job.
func (l Login) Sync() error {
	if err := l.sync(); err != nil {
		return fmt.Errorf("keep the login in %s up to date: %w", l.User, err)
	}
	return nil
}

func (l Login) sync() error {
	if !exists(l.User) {
		return nil
	}
	lock := flock.New(l.Lock)
	if err := errors.Join(os.MkdirAll(filepath.Dir(l.Lock), 0o700), lock.Lock()); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	folder, err := os.OpenRoot(l.Folder)
	if err != nil {
		return err
	}
	defer folder.Close()
	info, statErr := os.Stat(l.User)
	users, err := os.ReadFile(l.User)
	if errors.Is(statErr, fs.ErrNotExist) || err == nil && len(users) == 0 {
		return nil // logged out, or in the middle of a write
	}
	if err := errors.Join(statErr, err); err != nil {
		return err
	}
	agreed, _ := os.ReadFile(l.Agreed) // there is none the first time
	jobs, written := readLogin(folder, l.Copy)
	userChanged := !bytes.Equal(users, agreed)
	if agreed != nil && !bytes.Equal(jobs, agreed) && (!userChanged || written.After(info.ModTime())) {
		fresh := Refreshed(users, jobs)
		if !bytes.Equal(fresh, users) {
			return l.carryToUser(fresh, jobs, written, folder)
		}
	}
	if !userChanged {
		return nil
	}
	return errors.Join(writeLogin(folder, l.Copy, users), document.WriteAtomic(l.Agreed, users, false))
}

// carryToUser keeps the time of the job's write, by which the later of two refreshes wins.
func (l Login) carryToUser(fresh, jobs []byte, written time.Time, folder *os.Root) error {
	if err := document.Folder(filepath.Dir(l.User)).Replace(filepath.Base(l.User), fresh); err != nil {
		return err
	}
	err := errors.Join(os.Chtimes(l.User, written, written), document.WriteAtomic(l.Agreed, fresh, false))
	if !bytes.Equal(fresh, jobs) {
		err = errors.Join(err, writeLogin(folder, l.Copy, fresh))
	}
	return err
}

// readLogin returns a job's file and when it last changed, or nothing if the job has put anything else there.
func readLogin(folder *os.Root, name string) ([]byte, time.Time) {
	const largest = 1 << 20
	file, err := folder.OpenFile(name, os.O_RDONLY|nonBlocking, 0)
	if err != nil {
		return nil, time.Time{}
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return nil, time.Time{}
	}
	content, err := io.ReadAll(io.LimitReader(file, largest))
	if err != nil {
		return nil, time.Time{}
	}
	return content, changeTime(info)
}

func writeLogin(folder *os.Root, name string, content []byte) error {
	next := name + ".from-sluice"
	if err := errors.Join(folder.MkdirAll(filepath.Dir(name), 0o700), folder.RemoveAll(next)); err != nil {
		return err
	}
	file, err := folder.OpenFile(next, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return folder.Rename(next, name)
}
