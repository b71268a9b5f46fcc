package sandbox

import "golang.org/x/sys/unix"

var renameCall = renameSignature{architecture: unix.AUDIT_ARCH_X86_64, number: unix.SYS_RENAME, from: 0}
