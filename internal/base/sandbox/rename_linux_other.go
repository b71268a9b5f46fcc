//go:build linux && !amd64 && !arm64

package sandbox

// renameCall is not known here, so no call is intercepted.
var renameCall renameSignature
