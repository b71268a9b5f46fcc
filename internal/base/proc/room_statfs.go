//go:build linux || darwin

package proc

import "syscall"

// DiskFull reports whether the disk that holds a path has too little room for a program to work.
func DiskFull(path string) bool {
	const least = 1 << 20
	var stat syscall.Statfs_t
	if syscall.Statfs(path, &stat) != nil || stat.Blocks == 0 { // some file systems tell no size
		return false
	}
	free := stat.Bavail
	if syscall.Geteuid() == 0 {
		free = stat.Bfree // root may use the reserve
	}
	return free*uint64(stat.Bsize) < least
}
