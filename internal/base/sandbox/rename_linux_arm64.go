package sandbox

import "golang.org/x/sys/unix"

var renameCall = renameSignature{architecture: unix.AUDIT_ARCH_AARCH64, number: unix.SYS_RENAMEAT, from: 1}
