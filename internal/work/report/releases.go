package report

// Releases counts promotions, and those that were observed to fail or were rolled back.
type Releases struct {
	Promotions  int    `json:"promotions"`
	Failures    int    `json:"failures"`
	FailureRate Figure `json:"failureRate"`
}

// promotion is where a version's last promotion stands.
type promotion uint8

const (
	nonePending promotion = iota // there is none that could still fail
	brokeOff                     // it counts only if it had to be rolled back
	live
)

func (r *Releases) follow(version *history, e *entry, counts bool) {
	step, result := e.Agent, e.Result
	switch {
	case !e.byMachine():
	case step == "promote" && counts && result == "ok":
		r.Promotions++
		version.promotion = live
	case step == "promote" && counts && result != "simulated":
		version.promotion = brokeOff
	case step == "promote":
		version.promotion = nonePending
	case version.promotion == nonePending || result == "simulated":
	case step == "rollback", step == "observe" && result != "ok":
		if version.promotion == brokeOff {
			r.Promotions++
		}
		r.Failures++
		version.promotion = nonePending
	}
}
