package sandbox

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Versions of Landlock. The first denies every rename between folders, which no build survives.
const (
	abiRenames  = 2
	abiTruncate = 3
	abiSignals  = 6
)

var devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/shm"}

var abi = sync.OnceValue(func() int {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(version)
})

// Available returns this machine's mechanism, and if there is none, why.
func Available() (Mechanism, string) {
	if abi() < abiRenames {
		return None, "this kernel has no Landlock, or one older than Linux 5.19's"
	}
	return Landlock, ""
}

// Start calls start so that the process which it starts from the given arguments is confined.
// Landlock binds a thread and its children, so start runs on a thread that is then thrown away.
func (p Policy) Start(argv []string, start func(argv []string) error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		if err := p.restrictThread(); err != nil {
			done <- fmt.Errorf("enter the sandbox: %w", err)
			return
		}
		done <- start(argv)
	}()
	return <-done
}

func (p Policy) restrictThread() error {
	var onFiles uint64 = unix.LANDLOCK_ACCESS_FS_WRITE_FILE
	if abi() >= abiTruncate {
		onFiles |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	onFolders := onFiles | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SYM |
		unix.LANDLOCK_ACCESS_FS_MAKE_SOCK | unix.LANDLOCK_ACCESS_FS_MAKE_FIFO
	// Device nodes are handled and never granted: root could write to a disk through one.
	attr := unix.LandlockRulesetAttr{Handled_access_fs: onFolders | unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK}
	if abi() >= abiSignals {
		attr.Scoped = unix.LANDLOCK_SCOPE_SIGNAL
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(ruleset))
	for _, path := range slices.Concat(devices, p.Writable) {
		if err := grant(ruleset, path, onFiles, onFolders); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

func grant(ruleset uintptr, path string, onFiles, onFolders uint64) error {
	// A link here would be one that an earlier job put in the place of a cache.
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil //nolint:nilerr // what is not there needs no rule
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return err
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: onFiles, Parent_fd: int32(fd)}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFLNK:
		return nil
	case unix.S_IFDIR:
		rule.Allowed_access = onFolders
	}
	if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
		return errno
	}
	return nil
}
