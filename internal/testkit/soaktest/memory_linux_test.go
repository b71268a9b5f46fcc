package soaktest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// notePeakMemory has a Sluice process leave its own peak behind. The figure that its parent gets
// from the system would count its children too.
func notePeakMemory() {
	status, _ := os.ReadFile("/proc/self/status") // peakMB reports what is missing
	_ = os.WriteFile(filepath.Join(os.Getenv("SOAK_WORLD"), "log", "peak"), status, 0o600)
}

// peakMB returns the most memory that the last Sluice process held.
func (w *world) peakMB() float64 {
	status, err := os.ReadFile(filepath.Join(w.dir, "log", "peak"))
	w.check(err)
	return w.megabytes(status)
}

// megabytes reads the peak from a process's status file.
func (w *world) megabytes(status []byte) float64 {
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes float64
	_, err := fmt.Sscan(peak, &kilobytes)
	w.check(err)
	return kilobytes / 1024
}
