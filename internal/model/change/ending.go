package change

import (
	"maps"
	"path"
	"path/filepath"

	"sluice/internal/base/git"
	"sluice/internal/model/proof"
)

// Merged says that the change's work is on a branch.
type Merged struct {
	Into string
	// Commit is the one that brought it there, if Sluice knows it.
	Commit git.ID
	ByHand bool
}

func (e Merged) applyTo(c *Change) error {
	if c.State != Landed {
		c.Target = e.Into
	}
	c.Merge = e.Commit
	c.enter(Landed, "")
	if e.ByHand {
		c.explain("merged by hand")
	}
	return nil
}

// FoundDone says that there was nothing to deliver.
type FoundDone struct{}

func (FoundDone) applyTo(c *Change) error {
	c.enter(Landed, "it is done already")
	return nil
}

// Shipped says that a version took the change to production, or has been taken back.
type Shipped struct {
	Version    string
	RolledBack bool
}

func (e Shipped) applyTo(c *Change) error {
	// A ready one was merged by hand. Any other is being built anew.
	if c.State == Landed || c.State == Ready {
		c.enter(Landed, c.Reason)
		c.Release = e.Version
		c.RolledBack = e.RolledBack
	}
	return nil
}

// ProvedHashes returns what gets a proof, by id: the change, and each requirement that it delivers.
func (c *Change) ProvedHashes() map[string]string {
	hashes := map[string]string{c.ID: c.Hash}
	maps.Copy(hashes, c.Delivers)
	return hashes
}

// Proofs returns the proofs of a change that has passed the merge gate, by id.
func (c *Change) Proofs() map[string]*proof.Proof {
	proofs := map[string]*proof.Proof{}
	for id, hash := range c.ProvedHashes() {
		p := c.proof()
		if id != c.ID {
			p.ID, p.Hash, p.Tasks = id, hash, nil
		}
		proofs[id] = p
	}
	return proofs
}

func (c *Change) proof() *proof.Proof {
	gate := c.Gate()
	p := &proof.Proof{
		Version: proof.Version, ID: c.ID, Title: c.Title, Type: c.Type.String(), Color: c.Color, Hash: c.Hash,
		Base: c.Base(), Commit: c.Head(), Rules: gate.Passed, Gained: gate.Gained, BuildOnly: gate.BuildOnly,
		Strength: gate.Strength(), Probe: gate.Probe,
		Code: gate.Code, Tests: gate.Tests, Commands: gate.Commands, Flaky: gate.Flaky,
		LeftOut: gate.LeftOut, Sensitive: gate.Sensitive, Exceptions: gate.Exceptions,
		Verdicts: append([]proof.Verdict{}, c.Verdicts...), Waivers: c.Waivers(), Approvals: []proof.Approval{},
	}
	p.Probe.Seconds = 0
	p.Scenarios = gate.Scenarios
	for _, admitted := range c.Admitted {
		p.Waivers = append(p.Waivers, admitted.Waiver())
	}
	if c.Plan != nil {
		p.Plan = c.Plan.Path
		p.Tasks = c.FinishedTasks()
	}
	if filepath.IsAbs(p.Plan) {
		p.Plan = path.Base(p.Plan) // the rest is of one person's machine
	}
	if len(p.Sensitive) > 0 {
		p.Allowed = c.Options.Allow
	}
	if c.Approval != nil {
		p.Approvals = append(p.Approvals, *c.Approval)
	}
	return p
}
