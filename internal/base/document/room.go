package document

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"sluice/internal/base/finding"
)

// NoRoom reports whether an error comes from a full disk or an exhausted quota. Git says so only in words.
func NoRoom(err error) bool {
	return err != nil && (errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) ||
		strings.Contains(strings.ToLower(err.Error()), "no space left on device") ||
		strings.Contains(err.Error(), "not enough space on the disk"))
}

// NeedRoom returns DiskFull if one of the folders cannot take a small file.
func NeedRoom(dirs ...string) error {
	const small = 128 << 10
	for _, dir := range dirs {
		probe, err := os.CreateTemp(dir, ".room-")
		if err == nil {
			_, err = probe.Write(make([]byte, small))
			err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
		}
		if NoRoom(err) {
			return DiskFull("there is no room left in " + dir)
		}
	}
	return nil
}

// DiskFull is the finding for a full disk.
func DiskFull(detail string) finding.Finding {
	return finding.New("disk_full", "the disk is full: "+finding.Line(detail, 300),
		"free some space, which `sluice doctor --clean` can help with, and run the command again; nothing is lost")
}

// Size returns the bytes in the files below a folder, without following links.
func Size(dir string) int64 {
	var total int64
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				total += info.Size()
			}
		}
		return nil
	})
	return total
}
