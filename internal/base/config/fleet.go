package config

import (
	"cmp"
	"time"
)

// Fleet says where `run --fleet` sends its jobs. The server is named as for Temporal's own programs.
type Fleet struct {
	// Remote is the git remote that commits travel through: a name or an address.
	Remote string `toml:"remote"`
	Queue  string `toml:"queue"`
	// Heartbeat is how long a worker, or the server, may be silent before a job goes to another worker.
	Heartbeat Duration `toml:"heartbeat"`
}

// DefaultQueue is the task queue of a fleet that names none.
const DefaultQueue = "sluice"

// RemoteName returns the remote in force.
func (f Fleet) RemoteName() string { return cmp.Or(f.Remote, "origin") }

// QueueName returns the task queue in force.
func (f Fleet) QueueName() string { return cmp.Or(f.Queue, DefaultQueue) }

// Silence returns the heartbeat timeout in force.
func (f Fleet) Silence() time.Duration { return cmp.Or(f.Heartbeat.length, time.Minute) }

// Worker is what a fleet's worker is told on its command line.
type Worker struct {
	Remote, Queue, Dir string
	// Agents and Gates are how many jobs of each kind it does at once.
	Agents, Gates int
}
