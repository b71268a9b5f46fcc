package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var refusals = []string{"ermission denied", "EACCES", "EPERM", "peration not permitted", "AccessDeniedException"}

// absolutePath matches a quoted path, which may hold spaces, or a bare one. A colon ends either,
// since in an agent's stream a whole message stands in quotes.
var absolutePath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("['\"‘`](/[^'\"’`\\\\:]+)|(?:^|[ =(])(/[^\\s'\"\\\\:,)]+)")
})

// Denied returns the folders that a program's output says it could not write to, where the policy
// is the cause: the user could write there, and the policy does not allow it.
func (p Policy) Denied(output string) []string {
	const most, around = 5, 300
	var folders []string
	for _, refusal := range refusals {
		for rest := output; len(folders) < most; {
			at := strings.Index(rest, refusal)
			if at < 0 {
				break
			}
			// Some tools name the path on the lines before, and agents' streams spell newlines out.
			near := strings.ReplaceAll(rest[max(at-around, 0):min(at+around, len(rest))], `\n`, "\n")
			if folder := p.deniedFolder(near, refusal); folder != "" && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
			rest = rest[at+len(refusal):]
		}
	}
	return folders
}

func (p Policy) deniedFolder(text, refusal string) string {
	lines := strings.Split(text, "\n")
	at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, refusal) })
	const linesBack = 4
	for i := at; i >= max(at-linesBack, 0); i-- {
		matches := absolutePath().FindAllStringSubmatch(lines[i], -1)
		if len(matches) == 0 {
			continue
		}
		// The last path is the object. An earlier one is the program that complains.
		last := matches[len(matches)-1]
		path := Real(last[1] + last[2])
		if p.Allows(path) || Within(path, "/dev") || Within(path, "/proc") {
			return ""
		}
		return writableFolder(path)
	}
	return ""
}

// writableFolder returns the folder that a write to path needs, if the user may write there.
func writableFolder(path string) string {
	folder := path
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		folder = filepath.Dir(path)
	}
	existing := path
	for _, err := os.Stat(existing); err != nil && existing != filepath.Dir(existing); _, err = os.Stat(existing) {
		existing = filepath.Dir(existing)
	}
	if !userMayWrite(existing) {
		return ""
	}
	// Nobody should be advised to open their whole home.
	if folder == Real("~") || folder == filepath.Dir(folder) {
		return path
	}
	return folder
}
