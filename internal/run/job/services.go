package job

import (
	"context"
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"sluice/internal/base/sandbox"
)

// startServices gives the job fresh servers, so that it finds nothing of an earlier one. The caller must call
// stopServices in any case.
func (j *placedJob) startServices(ctx context.Context) error {
	for _, name := range slices.Sorted(maps.Keys(j.job.Services)) {
		if err := j.addService(name); err != nil {
			return fmt.Errorf("prepare the service %s: %w", name, err)
		}
	}
	for _, s := range j.services {
		if err := j.launch(ctx, s); err != nil {
			return fmt.Errorf("start the service %s: %w", s.name, err)
		}
		if err := j.await(ctx, s, s.Patience(), "at its start"); err != nil {
			return err
		}
	}
	return nil
}

func (j *placedJob) addService(name string) error {
	annex, err := j.OpenAnnex(name)
	if err != nil {
		return err
	}
	s := &service{Service: j.job.Services[name], Annex: annex, name: name}
	j.services = append(j.services, s)
	s.port, err = freePort()
	return err
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", fmt.Errorf("find a free port: %w", err)
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}

// withServices adds to an environment where the job's services are.
func (j *placedJob) withServices(env []string) []string {
	for _, s := range j.services {
		prefix := "SLUICE_" + strings.ToUpper(s.name)
		env = append(env, prefix+"_PORT="+s.port, prefix+"_DIR="+s.Dir)
	}
	known := slices.Clone(env)
	for _, s := range j.services {
		for _, name := range slices.Sorted(maps.Keys(s.Env)) {
			value := os.Expand(s.Env[name], func(other string) string { return sandbox.Lookup(known, other) })
			env = append(env, name+"="+value)
		}
	}
	return env
}

// checkServices fails if a service gave out under a command, whose tests then failed or skipped for that.
func (j *placedJob) checkServices(ctx context.Context) error {
	const patience = 5 * time.Second
	for _, s := range j.services {
		if err := j.await(ctx, s, min(patience, s.Patience()), "after a command had used it"); err != nil {
			return err
		}
	}
	return nil
}

func (j *placedJob) stopServices() {
	for _, s := range slices.Backward(j.services) {
		if s.hasStarted() {
			s.stop()
			<-s.ended
		}
		s.Close()
	}
	j.services = nil
}
