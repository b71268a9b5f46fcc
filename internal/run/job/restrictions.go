package job

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sluice/internal/base/git"
	"sluice/internal/base/sandbox"
	"sluice/internal/run/workspace"
)

// Restrictions is what confinement kept from a job.
type Restrictions struct {
	// Denied names folders that the sandbox kept it from writing to, and Unread what it kept it from reading.
	Denied []string `json:"denied,omitempty"`
	Unread []string `json:"unread,omitempty"`
	// Withheld names the secret variables that a failed command names and did not get.
	Withheld []string `json:"withheld,omitempty"`
	// Secrets names all the variables that it did not get.
	Secrets []string `json:"secrets,omitempty"`
}

// Blocked reports whether the sandbox was seen to refuse the job something.
func (r Restrictions) Blocked() bool { return len(r.Denied)+len(r.Unread) > 0 }

// noteDenials adds what an output says that the sandbox refused.
func (j *placedJob) noteDenials(result *Result, output string) {
	if j.policy != nil && !result.Blocked() {
		denials := j.policy.Denied(output, j.madeUp)
		result.Denied, result.Unread = denials.Writes, denials.Reads
	}
}

// Advice says which setting would lift what confinement kept from a job, or "".
func (r Result) Advice(repo *git.Repo) string {
	var advice []string
	for _, dir := range r.Denied {
		advice = append(advice, adviceOnWrite(repo, dir))
	}
	for _, file := range r.Unread {
		advice = append(advice, adviceOnRead(repo, file))
	}
	for _, name := range r.Withheld {
		const form = "%s was withheld as a secret; pass_env = [%[1]q] under [sandbox] hands it on."
		advice = append(advice, fmt.Sprintf(form, name))
	}
	return strings.Join(advice, " ")
}

func adviceOnWrite(repo *git.Repo, dir string) string {
	if sandbox.WithinAny(dir, workspace.Forbidden(repo)) {
		return fmt.Sprintf("The sandbox denied a write to %s, which no setting allows.", dir)
	}
	advice := fmt.Sprintf("The sandbox denied a write to %s; writable = [%[1]q] under [sandbox] allows it.", dir)
	// The setting alone would make it a folder.
	if _, err := os.Lstat(dir); err != nil && filepath.Dir(dir) == sandbox.Real("~") {
		advice += " If it is to be a file, create it first."
	}
	return advice
}

func adviceOnRead(repo *git.Repo, file string) string {
	if sandbox.WithinAny(file, workspace.Unreadable(repo)) {
		return fmt.Sprintf("The sandbox denied a read of %s, which no setting allows.", file)
	}
	return fmt.Sprintf("The sandbox denied a read of %s; readable = [%[1]q] under [sandbox] allows it.", file)
}
