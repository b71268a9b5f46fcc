package sandbox

import (
	"os"
)

// Available returns this machine's mechanism, and if there is none, why.
func Available() (Mechanism, string) {
	if _, err := os.Stat(seatbeltProgram); err != nil {
		return None, seatbeltProgram + " is missing"
	}
	if os.Getenv("SLUICE_ROLE") != "" {
		return None, "it runs inside a job, and Seatbelt does not nest"
	}
	return Seatbelt, ""
}

// Start calls start so that the process which it starts from the given arguments is confined.
func (p Policy) Start(argv []string, start func(argv []string) error) error {
	return start(p.SeatbeltArgv(argv))
}
