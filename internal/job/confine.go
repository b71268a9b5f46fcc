package job

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sluice/internal/config"
	"sluice/internal/git"
	"sluice/internal/proc"
	"sluice/internal/sandbox"
	"sluice/internal/workspace"
)

// slotVariable holds a number that no other running job of the repository has.
const slotVariable = "SLUICE_SLOT"

// Confinement returns what confines jobs under these settings, and if nothing does, why.
func Confinement(settings config.Sandbox) (sandbox.Mechanism, string) {
	if settings.Off() {
		return sandbox.None, "the settings switch it off"
	}
	return sandbox.Available()
}

func (s *seat) confined() bool {
	mechanism, _ := Confinement(s.job.Sandbox)
	return mechanism != sandbox.None
}

// order returns what runs a program in the project's folder, and the secrets that it does not get.
// needs, if not nil, names those that the program cannot do without.
func (s *seat) order(argv, env []string, needs func(name string) bool) (order proc.Order, withheld []string) {
	inherited, withheld := sandbox.WithoutSecrets(git.Environ(), func(name string) bool {
		return sandbox.Named(s.job.Sandbox.PassEnv, name) || needs != nil && needs(name)
	})
	inherited = slices.DeleteFunc(inherited, func(entry string) bool { return strings.HasPrefix(entry, "SLUICE_TASK=") })
	own := append(sandbox.TempEnv(s.Temp),
		"PWD="+s.dir, // some agents follow it and not the real working folder
		"SLUICE_ROLE="+string(s.job.Role),
		slotVariable+"="+cmp.Or(os.Getenv(slotVariable), strconv.Itoa(s.Number)),
		workspace.HomeVariable+"="+filepath.Join(s.Temp, "sluice"),
	)
	order = proc.Order{Argv: argv, Dir: s.dir, Timeout: s.job.Timeout}
	if s.confined() {
		caches := s.pool.Caches()
		for _, dir := range s.job.Sandbox.Writable {
			_ = os.MkdirAll(sandbox.Real(dir), 0o755) // only what exists can be granted; it may be a file
		}
		own = append(own, caches.Env...)
		order.Sandbox = &sandbox.Policy{Writable: slices.Concat([]string{s.Root, s.Temp}, caches.Writable, s.permitted(s.job.Sandbox.Writable))}
	}
	order.Env, s.policy = slices.Concat(inherited, own, env), order.Sandbox
	return order, withheld
}

// permitted leaves out the user's checkout, the git directory and other workspaces.
func (s *seat) permitted(paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	return sandbox.Except(paths, workspace.Forbidden(s.repo))
}

// Restrictions is what confinement kept from a job.
type Restrictions struct {
	// Denied names folders that the sandbox kept it from writing to, and Withheld the secret
	// variables that a failed command names and did not get.
	Denied   []string `json:"denied,omitempty"`
	Withheld []string `json:"withheld,omitempty"`
	// Secrets names all the variables that it did not get.
	Secrets []string `json:"secrets,omitempty"`
}

// Blocked reports whether the sandbox was seen to refuse the job something.
func (r Restrictions) Blocked() bool { return len(r.Denied) > 0 }

// noteDenials adds what an output says that the sandbox refused.
func (s *seat) noteDenials(result *Result, output string) {
	if s.policy != nil && !result.Blocked() {
		result.Denied = s.policy.Denied(output)
	}
}

// Advice says which setting would lift what confinement kept from a job, or "".
func (r Result) Advice(repo *git.Repo) string {
	var advice []string
	for _, dir := range r.Denied {
		_, err := os.Lstat(dir)
		switch {
		case slices.ContainsFunc(workspace.Forbidden(repo), func(never string) bool { return sandbox.Within(dir, never) }):
			advice = append(advice, fmt.Sprintf("The sandbox denied a write to %s, which no setting allows.", dir))
		case err != nil && filepath.Dir(dir) == sandbox.Real("~"): // the setting alone would make it a folder
			advice = append(advice, fmt.Sprintf("The sandbox denied a write to %s; writable = [%q] under [sandbox] allows it. If it is to be a file, create it first.", dir, dir))
		default:
			advice = append(advice, fmt.Sprintf("The sandbox denied a write to %s; writable = [%q] under [sandbox] allows it.", dir, dir))
		}
	}
	for _, name := range r.Withheld {
		advice = append(advice, fmt.Sprintf("%s was withheld as a secret; pass_env = [%q] under [sandbox] hands it on.", name, name))
	}
	return strings.Join(advice, " ")
}
