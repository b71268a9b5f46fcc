package change

import (
	"regexp"
	"sync"
)

var fixWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im:^fixed\b|\b(?:(?:bug)?fix(?:es|ing)?|bugs?)\b` +
		`|\b(?:crash|panic|segfault|traceback))|[a-z](?:Error|Exception)\b`)
})

// AsksForFix reports whether the change has no declared type, and its title or ask speaks of a fix or a crash.
func (c *Change) AsksForFix() bool { return c.Type == "" && fixWords().MatchString(c.Title+"\n"+c.Ask) }
