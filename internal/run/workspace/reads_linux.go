package workspace

import (
	"encoding/binary"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// readWatch gathers the events of inotify.
type readWatch struct {
	folders        map[uint32]string // by watch descriptor
	opened, listed map[string]bool
	overflowed     bool
}

// watchReads notes which files in some folders are opened and which of the folders are listed, until collect.
func watchReads(root string, folders []string) (collect func() inputs) {
	unknown := func() inputs { return inputs{} }
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return unknown
	}
	events := os.NewFile(uintptr(fd), "inotify")
	watch := readWatch{folders: map[uint32]string{}, opened: map[string]bool{}, listed: map[string]bool{}}
	for _, folder := range folders {
		descriptor, err := unix.InotifyAddWatch(fd, filepath.Join(root, folder), unix.IN_OPEN|unix.IN_ACCESS)
		if err != nil {
			_ = events.Close()
			return unknown
		}
		watch.folders[uint32(descriptor)] = folder
	}
	ended := make(chan error, 1)
	go func() { ended <- watch.follow(events.Read) }()
	return func() inputs {
		defer events.Close()
		_ = events.SetReadDeadline(time.Now()) // it is pollable
		waitErr := <-ended
		restErr := watch.follow(func(buffer []byte) (int, error) { return unix.Read(fd, buffer) })
		return inputs{
			Known:  errors.Is(waitErr, os.ErrDeadlineExceeded) && errors.Is(restErr, unix.EAGAIN) && !watch.overflowed,
			Opened: slices.Sorted(maps.Keys(watch.opened)),
			Listed: slices.Sorted(maps.Keys(watch.listed)),
		}
	}
}

// follow takes in events until read fails.
func (w *readWatch) follow(read func([]byte) (int, error)) error {
	buffer := make([]byte, 64<<10)
	for {
		size, err := read(buffer)
		if err != nil {
			return err
		}
		for rest := buffer[:size]; len(rest) >= unix.SizeofInotifyEvent; {
			descriptor := binary.NativeEndian.Uint32(rest)
			mask := binary.NativeEndian.Uint32(rest[4:])
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(rest[12:])
			name := unix.ByteSliceToString(rest[unix.SizeofInotifyEvent:end])
			w.note(path.Join(w.folders[descriptor], name), mask)
			rest = rest[end:]
		}
	}
}

func (w *readWatch) note(name string, mask uint32) {
	switch {
	case mask&unix.IN_Q_OVERFLOW != 0:
		w.overflowed = true
	case mask&unix.IN_ISDIR == 0:
		w.opened[name] = true
	case mask&unix.IN_ACCESS != 0:
		w.listed[name] = true
	}
}
