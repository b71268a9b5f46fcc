package job

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"time"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/proc"
	"sluice/internal/run/workspace"
)

// supervisor runs a service's start command ($1), and its stop command ($2) once it is asked to end. Both run in
// one sandbox, since no job may signal another's processes. The warden asks also when Sluice has been killed.
const supervisor = `trap 'sh -c "$2"; trap "" TERM; kill 0; wait; exit' TERM
sh -c "$1" &
wait $! || exit
while :; do sleep 3600 & wait $!; done`

// stopTime is how long a service has to shut down.
const stopTime = 15 * time.Second

// service is a server that runs for one job.
type service struct {
	config.Service
	*workspace.Annex
	name, port string

	stop context.CancelFunc
	// ended is closed when none of its processes is left, and ending is then set.
	ended  chan struct{}
	ending proc.Ending
}

func (j *placedJob) launch(ctx context.Context, s *service) error {
	program, _, err := j.shellProgram(s.Start, nil)
	if err != nil {
		return err
	}
	start := program.Argv[len(program.Argv)-1]
	program.Argv = []string{"sh", "-c", supervisor, s.name, start, s.Stop}
	program.Stdout, program.Timeout, program.Farewell = s.Log, 0, stopTime
	ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	s.ended = make(chan struct{})
	go func() {
		defer close(s.ended)
		ending, err := s.Run(ctx, program)
		if err != nil {
			ending.Exit = -1
		}
		s.ending = ending
	}()
	return nil
}

// await returns once a service is healthy, or with what is wrong with it.
func (j *placedJob) await(ctx context.Context, s *service, patience time.Duration, when string) error {
	deadline := time.Now().Add(patience)
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		healthy, err := j.probe(ctx, s)
		if err != nil {
			return fmt.Errorf("ask whether the service %s is healthy: %w", s.name, err)
		}
		// What answers after the service has ended is another's.
		if healthy && !s.hasEnded() {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.ended:
			return j.unhealthy(s, fmt.Sprintf("exited with %d %s", s.ending.Exit, when))
		case <-time.After(pause):
		}
		if time.Now().After(deadline) {
			return j.unhealthy(s, fmt.Sprintf("was not healthy for %s %s", patience, when))
		}
	}
}

func (s *service) hasStarted() bool { return s.stop != nil }

func (s *service) hasEnded() bool {
	select {
	case <-s.ended:
		return true
	default:
		return false
	}
}

func (j *placedJob) probe(ctx context.Context, s *service) (healthy bool, err error) {
	if s.Ready == "" {
		dialer := net.Dialer{Timeout: time.Second}
		connection, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort("localhost", s.port))
		return err == nil && connection.Close() == nil, nil
	}
	program, _, err := j.shellProgram(s.Ready, nil)
	if err != nil {
		return false, err
	}
	program.Stdout, program.Timeout = s.ProbeLog, s.Patience()
	ending, err := j.Run(ctx, program)
	return ending.Exit == 0, err
}

// unhealthy is an error and no result, so that nothing is judged by it and no attempt is spent.
func (j *placedJob) unhealthy(s *service, how string) error {
	said := j.repo.Secrets.RedactOutput(Tail(s.Log, tailBytes) + "\n" + Tail(s.ProbeLog, tailBytes))
	message := fmt.Sprintf("the service %s %s: %s", s.name, how, finding.Line(finding.Tail(said, 400), 420))
	fix := fmt.Sprintf("correct [services.%s] in %s, then run again; no attempt was spent", s.name, config.FileName)
	var denials Result
	j.noteDenials(&denials, said)
	if denials.Blocked() {
		fix = denials.Advice(j.repo)
	}
	return cmp.Or[error](j.needRoom(), finding.Usage("service_unhealthy", message, fix))
}
