package sandbox

import (
	"io/fs"
	"syscall"
	"time"
)

// changeTime returns when a file or its metadata last changed. No program can set that time back.
func changeTime(info fs.FileInfo) time.Time {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if ok {
		return time.Unix(stat.Ctimespec.Unix())
	}
	return info.ModTime()
}

func hasOtherNames(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
