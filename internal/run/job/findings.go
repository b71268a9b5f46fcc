package job

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/model/proof"
)

// placed matches "file:line", "file(line" and " --> file:line", with what follows.
var placed = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:.*?(-->) |\[\w+\] )?\s*([^\s:(][^:(]*)[:(]\[?(\d+)(?:[:,]\d+)*[\])]?:?\s*(.*)$`)
})

// indented matches a finding listed under its file's name, as "  12:3  error  …".
var indented = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s+(\d+):\d+\s+(.*)$`) })

// findingsIn reads a check's output as findings that stay the same when lines move. Only a place
// that names a file of the project counts.
func findingsIn(output io.Reader, dir string) proof.Debt {
	var debt proof.Debt
	sources := map[string][]string{}
	source := func(file string) (string, []string) {
		file = strings.TrimPrefix(strings.TrimSpace(file), dir+string(filepath.Separator))
		file = filepath.ToSlash(filepath.Clean(file))
		if _, read := sources[file]; !read && filepath.IsLocal(file) {
			if content, err := document.Folder(dir).ReadFile(file); err == nil {
				sources[file] = strings.Split(string(content), "\n")
			}
		}
		return file, sources[file]
	}
	add := func(file, number, message string) bool {
		file, lines := source(file)
		n, _ := strconv.Atoi(number)
		if lines == nil {
			return false
		}
		sum := sha256.Sum256([]byte(strings.TrimSpace(lines[min(max(n, 1), len(lines))-1])))
		debt.Findings = append(debt.Findings, fmt.Sprintf("%s: %s #%x", file, withoutNumbers(message), sum[:4]))
		return true
	}
	var bare []string
	var heading, previous string
	lines := bufio.NewScanner(output)
	for lines.Buffer(nil, 16<<20); lines.Scan(); {
		line := strings.TrimRight(finding.Plain(lines.Text()), " ")
		if line == "" {
			continue
		}
		debt.Lines++
		if match := indented().FindStringSubmatch(line); match != nil {
			add(heading, match[1], match[2])
		} else if match := placed().FindStringSubmatch(line); match != nil && match[1] != "" {
			add(match[2], match[3], previous)
		} else if match == nil || !add(match[2], match[3], match[4]) {
			// Formatters name only the file, at the end of a line.
			for _, name := range []string{line, line[strings.LastIndexByte(line, ' ')+1:]} {
				if file, lines := source(name); lines != nil {
					heading, bare = file, append(bare, file+": is listed")
					break
				}
			}
		}
		previous = line
	}
	if debt.Findings == nil {
		debt.Findings = bare
	}
	if slices.Sort(debt.Findings); debt.Findings != nil {
		debt.Lines = 0
	}
	return debt
}

// withoutNumbers drops the words that are mere numbers, such as a line that a message refers to.
func withoutNumbers(message string) string {
	words := slices.DeleteFunc(strings.Fields(message), func(word string) bool {
		return strings.ContainsFunc(word, unicode.IsDigit) && !strings.ContainsFunc(word, unicode.IsLetter)
	})
	return finding.Line(strings.Join(words, " "), 200)
}
