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

// sourceLocation matches a path with a line number, as in a stack trace. Nothing was refused there.
var sourceLocation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`/[^\s'"():]+(?::\d+|", line \d+)`)
})

// pathInHome matches a path from ~, or a bare one that starts as settings in the home folder do.
var pathInHome = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[ '"‘])(?:~/)?(\.\w[^\s'"’\\:,)]*)`)
})

// Denials is what a policy kept a program from.
type Denials struct {
	// Writes holds folders, and Reads files or folders.
	Writes, Reads []string
}

// writing matches the ways in which programs word a failed write.
var writing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(creat|writ|touch|mkdir|remov|unlink|renam|mov(e|ing)\b|delet)`)
})

// Denied returns what a program's output says it could not read or write, where the policy is the cause.
// madeUp, if not nil, tells a refusal of a path that the program has only worded itself.
func (p Policy) Denied(output string, madeUp func(refusal, path string) bool) Denials {
	const most, around = 5, 300
	var found Denials
	weighed := map[string]bool{}
	for _, refusal := range refusals {
		for rest := output; len(found.Writes)+len(found.Reads) < most; {
			at := strings.Index(rest, refusal)
			if at < 0 {
				break
			}
			// Some tools name the path on the lines before, and agents' streams spell newlines out.
			before := strings.ReplaceAll(rest[max(at-around, 0):at], `\n`, "\n")
			after, _, _ := strings.Cut(strings.ReplaceAll(rest[at:min(at+around, len(rest))], `\n`, "\n"), "\n")
			rest = rest[at+len(refusal):]
			// Only a sentence may speak of a path on an earlier line. A bare code there is a value that a test shows.
			if !strings.Contains(refusal, " ") {
				before = before[strings.LastIndexByte(before, '\n')+1:]
			}
			path, words := p.refusedPath(before + after)
			if path == "" || weighed[refusal+path+words] {
				continue
			}
			weighed[refusal+path+words] = true
			explained := found
			p.explain(&explained, path, words)
			isNew := len(explained.Writes)+len(explained.Reads) > len(found.Writes)+len(found.Reads)
			if isNew && (madeUp == nil || !madeUp(refusal, path)) {
				found = explained
			}
		}
	}
	return found
}

// refusedPath returns the path that the last lines of a text complain of, and the other words of its line.
func (p Policy) refusedPath(text string) (path, words string) {
	const linesBack = 5
	lines := strings.Split(text, "\n")
	for _, line := range slices.Backward(lines[max(len(lines)-linesBack, 0):]) {
		line = sourceLocation().ReplaceAllString(line, " ")
		for _, match := range pathInHome().FindAllStringSubmatch(line, -1) {
			guess := Real("~/" + match[1])
			if !p.CanRead(guess) && exists(guess) {
				return guess, pathInHome().ReplaceAllString(line, " ")
			}
		}
		matches := absolutePath().FindAllStringSubmatch(line, -1)
		if len(matches) > 0 {
			// The last path is the object. An earlier one is the program that complains.
			last := matches[len(matches)-1]
			return Real(last[1] + last[2]), absolutePath().ReplaceAllString(line, " ")
		}
	}
	return "", ""
}

// explain adds a refused path to the denials, unless the policy has no part in it.
func (p Policy) explain(found *Denials, path, words string) {
	add := func(paths *[]string, path string) {
		if path != "" && !slices.Contains(*paths, path) {
			*paths = append(*paths, path)
		}
	}
	writes := writing().MatchString(words)
	switch {
	case Within(path, "/dev"), Within(path, "/proc"):
	case !writes && !p.CanRead(path) && exists(path):
		add(&found.Reads, path)
	case !p.CanWrite(path):
		add(&found.Writes, writableFolder(path))
	}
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
	if !UserMayWrite(existing) {
		return ""
	}
	// Nobody should be advised to open their whole home.
	if folder == Real("~") || folder == filepath.Dir(folder) {
		return path
	}
	return folder
}
