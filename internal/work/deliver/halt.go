package deliver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/model/change"
)

// haltError stops the run although nothing is wrong with its settings.
type haltError struct{ error }

func (e haltError) Unwrap() error { return e.error }

// halts reports whether every other change would meet an error too.
func halts(err error) bool {
	_, halt := errors.AsType[haltError](err)
	return halt || document.NoRoom(err) ||
		slices.ContainsFunc(finding.From(err), func(f finding.Finding) bool { return f.Usage || f.Code == "disk_full" })
}

// goesOn reports whether the run takes further steps. Those under way finish in any case.
func (s *scheduler) goesOn(ctx context.Context) bool {
	select {
	case <-s.halted:
		return false
	default:
		return ctx.Err() == nil
	}
}

// streak counts the changes in a row that stopped for the same reason.
type streak struct {
	reason string
	ids    []string
}

// add returns the error that ends the run when a change is the third. A fault that three share is
// most likely the set-up's, and the rest would be paid for in vain.
func (s *streak) add(c *change.Change) error {
	const tooMany = 3
	if c.Proved() {
		*s = streak{}
	}
	holds := c.Holds()
	if len(holds) == 0 || holds[0].Kind != change.Limit && holds[0].Kind != change.BrokenBase {
		return nil
	}
	reason := strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, strings.ReplaceAll(holds[0].Reason, c.ID, ""))
	if reason != s.reason {
		*s = streak{reason: reason}
	}
	s.ids = append(s.ids, c.ID)
	if len(s.ids) != tooMany {
		return nil
	}
	message := fmt.Sprintf("no further change was started, as %s stopped for the same reason: %s",
		strings.Join(s.ids, ", "), holds[0].Reason)
	fix := "see `sluice inbox " + c.ID + "`, remove the cause, then `sluice run --retry`; " +
		"or `sluice run` to go on with the rest"
	return finding.New("same_failure", message, fix)
}

// keepFault keeps a change's error for the end of the run, once however many changes meet it.
func (s *scheduler) keepFault(id string, err error) {
	if err == nil || errors.Is(err, context.Canceled) {
		return
	}
	if document.NoRoom(err) {
		err = document.DiskFull(err.Error())
	}
	for _, fault := range finding.From(err) {
		if fault.Code == "failed" {
			fault.Message = id + ": " + fault.Message
			fault.Fix = "remove the cause and run again; it goes on where it stopped"
		}
		same := func(f finding.Finding) bool { return f == fault || f.Code == fault.Code && halts(err) }
		if !slices.ContainsFunc(s.faults, same) {
			s.faults = append(s.faults, fault)
		}
	}
}
