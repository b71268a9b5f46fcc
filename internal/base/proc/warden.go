package proc

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"sluice/internal/base/sandbox"
)

const wardenArgument = "__warden"

// Program is an untrusted program for a Warden to run. Its streams are files, which the warden fills
// with at most MaxOutput bytes, also once Sluice has died.
type Program struct {
	Argv    []string      `json:"argv"`
	Dir     string        `json:"dir"`
	Env     []string      `json:"env"`
	Stdin   string        `json:"stdin"` // empty for none
	Stdout  string        `json:"stdout"`
	Stderr  string        `json:"stderr"` // empty to share Stdout
	Timeout time.Duration `json:"timeout"`
	// Farewell is how long its first process has, once asked to end, before the others are asked too.
	Farewell time.Duration `json:"farewell"`
	// Reserve is how many bytes of Stdout are stored even if the disk fills up meanwhile.
	Reserve int64 `json:"reserve"`
	// Sandbox confines the program; nil leaves it free.
	Sandbox *sandbox.Policy `json:"sandbox"`
	// Logins are kept in step with the user's while it runs, and once more when it has ended.
	Logins []sandbox.Login `json:"logins"`
	// Receipt names a file that gets the Ending, for whoever takes over if Sluice dies meanwhile.
	Receipt string `json:"receipt"`
}

// Ending is how a Program ended. By then none of its processes is left.
type Ending struct {
	Exit     int           `json:"exit"`
	TimedOut bool          `json:"timedOut"`
	Stopped  bool          `json:"stopped"` // cut off by Sluice's own end
	Took     time.Duration `json:"took"`
	Fault    string        `json:"fault"` // why it could not start
	// Exceeded says which limit, other than time, it was stopped at. Exit is then never 0.
	Exceeded string `json:"exceeded"`
	// NoRoom says that the disk of its folder or of its output was full at the end. It may not be by
	// the time that the Ending is read.
	NoRoom bool `json:"noRoom"`
}

// BlankReceipt reserves the room for an Ending, which can then be written on a full disk.
func BlankReceipt(path string) error {
	const room = 2048
	return os.WriteFile(path, bytes.Repeat([]byte(" "), room), 0o600)
}

// ReadReceipt returns the Ending that a Warden left in a Program's Receipt.
func ReadReceipt(path string) (Ending, bool) {
	var ending Ending
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &ending) != nil {
		return Ending{}, false
	}
	return ending, true
}

// request is a line to the warden. One without a program stops the running one.
type request struct {
	Program *Program `json:"program"`
}

// reply is a line from the warden: first the process id, then the ending.
type reply struct {
	PID    int     `json:"pid"`
	Ending *Ending `json:"ending"`
}

// Warden is a second Sluice process that runs one Program at a time. It adopts the orphans of
// what it runs, and it outlives a killed Sluice just long enough to end them all.
type Warden struct {
	lockFile string
	pipe     *Pipe
	replies  *json.Decoder
}

// StartWarden waits until the previous holder of lockFile has ended its processes, then starts
// a warden that holds it. The program must call ServeIfWarden first thing in main.
func StartWarden(lockFile string) (*Warden, error) {
	if err := AwaitRelease(lockFile); err != nil {
		return nil, err
	}
	endAbandoned(lockFile)
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	pipe, err := Cmd{Argv: []string{self, wardenArgument, lockFile}}.Start()
	if err != nil {
		return nil, fmt.Errorf("start the process warden: %w", err)
	}
	return &Warden{lockFile: lockFile, pipe: pipe, replies: json.NewDecoder(pipe.Out)}, nil
}

// Run runs the program until it ends, times out or ctx is done. After an error the warden is dead.
func (w *Warden) Run(ctx context.Context, program Program) (Ending, error) {
	if ctx.Err() != nil {
		return Ending{Exit: -1, Stopped: true}, nil
	}
	send := json.NewEncoder(w.pipe.In)
	if err := send.Encode(request{Program: &program}); err != nil {
		return Ending{}, fmt.Errorf("reach the process warden: %w", err)
	}
	stopSent := make(chan struct{})
	dismiss := context.AfterFunc(ctx, func() {
		defer close(stopSent)
		_ = send.Encode(request{}) // a dead warden shows in the read below
	})
	defer func() {
		if !dismiss() {
			<-stopSent
		}
	}()
	var last reply
	for last.Ending == nil {
		if err := w.replies.Decode(&last); err != nil {
			if last.PID > 0 {
				killGroup(last.PID)
			}
			endAbandoned(w.lockFile)
			return Ending{}, fmt.Errorf("the process warden ended early: %w", err)
		}
	}
	logRun(program.Argv, program.Dir, last.Ending.Exit, last.Ending.Took)
	return *last.Ending, nil
}

// Close ends the warden.
func (w *Warden) Close() error { return w.pipe.Close() }

// markVariable is in the environment of all that a warden starts, and names its lock file.
const markVariable = "SLUICE_WARDEN"

func busyFile(lockFile string) string { return lockFile + ".busy" }

// endAbandoned ends the processes of a warden that was itself killed in the middle of a program.
func endAbandoned(lockFile string) {
	if _, err := os.Stat(busyFile(lockFile)); err == nil {
		killMarked(markVariable + "=" + lockFile)
		_ = os.Remove(busyFile(lockFile))
	}
}
