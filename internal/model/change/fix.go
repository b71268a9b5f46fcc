package change

import (
	"regexp"
	"sync"
)

var fixWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:fix|bug|crash|panic|segfault|throw|rais|exception|traceback)|[a-z]Error\b`)
})

// AsksForFix reports whether the change's title or ask speaks of a fix or a crash.
func (c *Change) AsksForFix() bool { return fixWords().MatchString(c.Title + "\n" + c.Ask) }
