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
	abiSockets  = 9
)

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
		if p.AttachDir != "" {
			brokerAttach(p.AttachDir)
		}
		done <- start(argv)
	}()
	return <-done
}

// rights are what a rule grants on a file, and on a folder with all that is below it.
type rights struct{ onFiles, onFolders uint64 }

func writeRights() rights {
	var onFiles uint64 = unix.LANDLOCK_ACCESS_FS_WRITE_FILE
	if abi() >= abiTruncate {
		onFiles |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	const onEntries = unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE |
		unix.LANDLOCK_ACCESS_FS_REFER | unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG |
		unix.LANDLOCK_ACCESS_FS_MAKE_SYM | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK | unix.LANDLOCK_ACCESS_FS_MAKE_FIFO
	return rights{onFiles, onFiles | onEntries}
}

// readRights include connecting to a socket, since that of a keyring gives away as much as its files.
// Listing is left alone: a grant holds for all below it, so no job could list / or its home folder.
func readRights() rights {
	var onFiles uint64 = unix.LANDLOCK_ACCESS_FS_READ_FILE
	if abi() >= abiSockets {
		onFiles |= unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX
	}
	return rights{onFiles, onFiles}
}

func (p Policy) restrictThread() error {
	read, write := readRights(), writeRights()
	// Device nodes are handled and never granted: root could write to a disk through one.
	const deviceNodes = unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK
	attr := unix.LandlockRulesetAttr{Handled_access_fs: read.onFolders | write.onFolders | deviceNodes}
	if abi() >= abiSignals {
		attr.Scoped = unix.LANDLOCK_SCOPE_SIGNAL
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET,
		uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return fmt.Errorf("create a ruleset: %w", errno)
	}
	defer unix.Close(int(ruleset))
	for granted, paths := range map[rights][]string{
		read:  p.ReadGrants(),
		write: slices.Concat(devices, p.Writable),
	} {
		for _, path := range paths {
			if err := grant(ruleset, path, granted); err != nil {
				return fmt.Errorf("grant %s: %w", path, err)
			}
		}
	}
	if err := dropCapabilities(); err != nil {
		return fmt.Errorf("drop capabilities: %w", err)
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("renounce new privileges: %w", err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return fmt.Errorf("apply the ruleset: %w", errno)
	}
	return nil
}

func grant(ruleset uintptr, path string, granted rights) error {
	// A link here would be one that an earlier job put in the place of a cache.
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil //nolint:nilerr // what is not there needs no rule
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil {
		return nil //nolint:nilerr // nor does another user's mount, or one that has gone stale
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: granted.onFiles, Parent_fd: int32(fd)}
	if stat.Mode&unix.S_IFMT == unix.S_IFDIR {
		rule.Allowed_access = granted.onFolders
	}
	if stat.Mode&unix.S_IFMT == unix.S_IFLNK {
		return nil
	}
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE,
		ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	if errno != 0 && errno != unix.EBADFD { // the latter for a mounted namespace, which Landlock leaves alone
		return errno
	}
	return nil
}

// dropCapabilities takes from the thread those powers of root that reach around Landlock: into other
// processes, into the kernel, or to a file without its path.
func dropCapabilities() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return err
	}
	held := sets
	for _, capability := range []int{
		unix.CAP_SYS_ADMIN, unix.CAP_SYS_PTRACE, unix.CAP_PERFMON, unix.CAP_BPF, unix.CAP_SYS_RAWIO,
		unix.CAP_SYS_MODULE, unix.CAP_SYS_BOOT, unix.CAP_SYS_TIME, unix.CAP_DAC_READ_SEARCH,
	} {
		set, bit := &sets[capability/32], uint32(1)<<(capability%32)
		set.Effective &^= bit
		set.Permitted &^= bit
		set.Inheritable &^= bit
	}
	if sets == held {
		return nil
	}
	return unix.Capset(&header, &sets[0])
}
