package node

import (
	"slices"
	"strings"

	"sluice/internal/base/stack/kit"
)

var assignment = kit.Pattern(`^[A-Za-z_]\w*=`)

// flagSet names flags to remove from a command line.
type flagSet struct {
	bare   []string // these take a value only after "=", or else a number or a boolean
	valued []string
}

var optionalValue = kit.Pattern(`^(\d+|true|false)$`)

func (f flagSet) removeFrom(args []string) []string {
	var kept []string
	for i := 0; i < len(args); i++ {
		name, _, joined := strings.Cut(args[i], "=")
		name, _, _ = strings.Cut(name, ".") // as in --coverage.enabled
		valued := slices.Contains(f.valued, name)
		switch {
		case !valued && !slices.Contains(f.bare, name):
			kept = append(kept, args[i])
		case !joined && i+1 < len(args) && (valued || optionalValue().MatchString(args[i+1])):
			i++
		}
	}
	return kept
}
