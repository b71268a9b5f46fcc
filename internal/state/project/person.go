package project

import (
	"os"
	"path/filepath"

	"golang.org/x/term"

	"sluice/internal/base/config"
	"sluice/internal/base/finding"
	"sluice/internal/base/proc"
)

// NeedPerson refuses a decision that comes from inside one of Sluice's own jobs. The sandbox keeps a
// job from the record anyway; this holds where there is none, and gives a clear answer.
func (p *Project) NeedPerson(doing string) error {
	inside := os.Getenv("SLUICE_ROLE") != ""
	// A job can change its environment, but not that it descends from its workspace's warden.
	for _, lockFile := range proc.WardensAbove() {
		origin, _ := os.ReadFile(filepath.Join(filepath.Dir(lockFile), proc.OriginFile))
		inside = inside || p.Repo != nil && string(origin) == p.Repo.CommonDir
	}
	if inside {
		message := "only a person may " + doing + ", and this runs inside a job of Sluice"
		return finding.New("not_a_person", message, "ask in your last message instead")
	}
	return p.NeedRepo()
}

// Channel says how a decision reaches Sluice, as far as it can tell. It never assumes a person.
func (p *Project) Channel() string {
	if p.Door != "" {
		return p.Door
	}
	agent := config.CallingAgent()
	if agent != "" {
		return "relayed by " + agent
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return "terminal"
	}
	return "command line, without a terminal"
}
