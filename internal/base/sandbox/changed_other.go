//go:build !linux && !darwin

package sandbox

import (
	"io/fs"
	"time"
)

// changeTime returns when a file last changed, as well as this system tells.
func changeTime(info fs.FileInfo) time.Time { return info.ModTime() }

func hasOtherNames(fs.FileInfo) bool { return false }
