package job

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/git"
	"sluice/internal/base/proc"
	"sluice/internal/base/sandbox"
	"sluice/internal/base/stack"
	"sluice/internal/run/workspace"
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

func (j *placedJob) confined() bool {
	mechanism, _ := Confinement(j.job.Sandbox)
	return mechanism != sandbox.None
}

// program returns what runs a program in the project's folder, and the secrets that it does not get.
// needs, if not nil, names those that the program cannot do without.
func (j *placedJob) program(needs func(name string) bool) (program proc.Program, withheld []string) {
	env, withheld := sandbox.WithoutSecrets(git.Environ(), func(name string) bool {
		return sandbox.Named(j.job.Sandbox.PassEnv, name) || needs != nil && needs(name)
	})
	env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, "SLUICE_TASK=") })
	env = slices.Concat(env, sandbox.TempEnv(j.Temp), []string{
		"PWD=" + j.dir, // some agents follow it and not the real working folder
		"SLUICE_ROLE=" + string(j.job.Role),
		j.slot(),
		workspace.HomeVariable + "=" + filepath.Join(j.Temp, "sluice"),
	})
	env = j.withServices(env)
	withheld = slices.DeleteFunc(withheld, func(name string) bool { return sandbox.Lookup(env, name) != "" })
	return proc.Program{Dir: j.dir, Env: env, Timeout: j.job.Timeout}, withheld
}

func (j *placedJob) slot() string {
	return slotVariable + "=" + cmp.Or(os.Getenv(slotVariable), strconv.Itoa(j.Number))
}

// confine puts a program in the sandbox, if there is one. commands are the shell lines that it is to run.
func (j *placedJob) confine(program *proc.Program, commands []string) error {
	if !j.confined() {
		return nil
	}
	policy := j.basePolicy()
	j.openPrograms(policy, commands)
	if j.HasFile(j.job.Commit, j.dir, stack.JVMFiles()) {
		policy.AttachDir = j.Temp
	}
	program.Sandbox, j.policy = policy, policy
	return errors.Join(j.redirectStores(program, policy, commands), j.passRegistryLogins(program, policy))
}

// redirectStores has a program's tools use views in place of the user's package stores, and opens those.
func (j *placedJob) redirectStores(program *proc.Program, policy *sandbox.Policy, commands []string) (err error) {
	// Restoring the views would pull them from under a running service. Without a sandbox, none uses them.
	if !j.confined() || !slices.ContainsFunc(j.services, (*service).hasStarted) {
		j.stores, err = j.Stores(workspace.StoreRequest{
			Commit: j.job.Commit, Dir: j.dir, Commands: commands, Shared: j.shared(), Policy: *policy,
		})
	}
	policy.Open(j.stores.Readable...)
	policy.Allow(j.stores.Writable...)
	program.Env = j.stores.Redirect(program.Env)
	return err
}

// passRegistryLogins gives a program a .netrc with only the entries for package registries.
func (j *placedJob) passRegistryLogins(program *proc.Program, policy *sandbox.Policy) error {
	files := sandbox.Locate(sandbox.Netrc...)
	if len(files) == 0 || policy.CanRead(files[0]) {
		return nil
	}
	netrc := filepath.Join(j.Temp, ".netrc")
	program.Env = append(program.Env, "NETRC="+netrc)
	logins := sandbox.RegistryLogins(files[0], j.job.Workspace.Setup)
	// The setup command may have left a link in its place.
	if err := document.WriteAtomic(netrc, []byte(logins), false); err != nil {
		return fmt.Errorf("pass on the logins of package registries: %w", err)
	}
	return nil
}
