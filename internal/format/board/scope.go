package board

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"sluice/internal/base/finding"
)

// Extent is what a Scope field covers.
type Extent struct {
	Globs []string
	// Prose says that some of it is in words, which no program can check.
	Prose bool
}

func (e Extent) held() bool { return len(e.Globs) > 0 || e.Prose }

// ParseScope reads the paths that a scope starts with. What follows the first word of prose is not
// taken, since names there are as often exclusions.
func ParseScope(text string) Extent {
	var e Extent
	if word, _, _ := strings.Cut(strings.ToLower(strings.Trim(text, "`*_. ")),
		" "); slices.Contains([]string{Released, "none", "n/a"}, strings.TrimRight(word, "`*_.,;:")) {
		return e
	}
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimLeft(text, ",;+\t\u00a0 ") {
		var word string
		rest, quoted := strings.CutPrefix(text, "`")
		if quoted {
			word, text, _ = strings.Cut(rest, "`")
		} else {
			word, text, _ = strings.Cut(text, " ")
			if strings.HasSuffix(word, ",") || strings.HasSuffix(word, ";") {
				word = word[:len(word)-1]
			}
		}
		glob := cleanGlob(word)
		fits := fs.ValidPath(glob) && word != "" && len(glob) <= longestGlob && len(e.Globs) < mostGlobs
		looksLikePath := strings.ContainsAny(strings.TrimSuffix(word, "."), "/\\.*") && !strings.HasPrefix(word, "(")
		switch {
		case !quoted && (word == "and" || word == "."):
		case fits && (quoted || looksLikePath):
			e.Globs = append(e.Globs, glob)
		default:
			return Extent{e.Globs, true}
		}
	}
	return e
}

func cleanGlob(glob string) string {
	glob = strings.TrimPrefix(path.Clean(strings.ReplaceAll(glob, `\`, "/")), "/")
	if glob == "." || glob == "" {
		return "**"
	}
	return glob
}

// FormatScope writes paths and globs as a Scope field's value.
func FormatScope(globs []string) (string, error) {
	quoted := make([]string, len(globs))
	for i, glob := range globs {
		clean := cleanGlob(glob)
		if glob == "" || !fs.ValidPath(clean) || strings.Contains(clean, "`") || clean != oneLine(clean) ||
			len(globs) > mostGlobs || len(clean) > longestGlob {
			return "", finding.Usage("bad_scope", strconv.Quote(finding.Line(glob, 80))+" cannot be part of a scope",
				"give up to 200 paths or globs from the checkout's root, such as src/cache/**")
		}
		quoted[i] = "`" + clean + "`"
	}
	return strings.Join(quoted, ", "), nil
}

// SplitList parts globs at the commas that are not within braces.
func SplitList(list string) []string {
	depth := 0
	var globs []string
	start := 0
	for i, r := range list + "," {
		switch {
		case r == '{':
			depth++
		case r == '}':
			depth--
		case r == ',' && (depth <= 0 || i == len(list)):
			if glob := strings.Trim(list[start:i], "` "); glob != "" {
				globs = append(globs, glob)
			}
			start = i + 1
		}
	}
	return globs
}

// Overlapping returns those of the globs that can name a file which one of the others names too.
func Overlapping(globs, others []string) []string {
	theirs := allForms(others)
	return slices.DeleteFunc(slices.Clone(globs), func(glob string) bool { return !anyMeet(forms(glob), theirs) })
}

func allForms(globs []string) [][]string {
	var all [][]string
	for _, glob := range globs {
		all = append(all, forms(glob)...)
	}
	return all
}

func anyMeet(ours, theirs [][]string) bool {
	return slices.ContainsFunc(ours, func(one []string) bool {
		return slices.ContainsFunc(theirs, func(other []string) bool { return pathsMeet(one, other) })
	})
}

// forms returns a glob's alternatives as lists of segments, in lower case as on macOS and Windows.
// A last name with no extension may be a folder, and so stands for all that is below it.
func forms(glob string) [][]string {
	var all [][]string
	for _, plain := range expandBraces(strings.ToLower(glob)) {
		segments := strings.Split(plain, "/")
		if last := segments[len(segments)-1]; !strings.Contains(strings.TrimPrefix(last, "."), ".") {
			segments = append(segments, "**")
		}
		all = append(all, segments)
	}
	return all
}

func expandBraces(glob string) []string {
	const mostForms = 256
	done := []string{}
	for open := []string{glob}; len(open) > 0; open = open[1:] {
		end := strings.IndexByte(open[0], '}')
		start := strings.LastIndexByte(open[0][:max(end, 0)], '{')
		if start < 0 {
			done = append(done, open[0])
			continue
		}
		if len(open)+len(done) > mostForms {
			return []string{path.Dir(glob[:strings.IndexByte(glob, '{')]+"x") + "/**"}
		}
		for choice := range strings.SplitSeq(open[0][start+1:end], ",") {
			open = append(open, open[0][:start]+choice+open[0][end+1:])
		}
	}
	return done
}

func pathsMeet(a, b []string) bool {
	// Most pairs part at a plain folder.
	for i := 0; i < min(len(a), len(b)) && a[i] != "**" && b[i] != "**"; i++ {
		if a[i] != b[i] && !strings.ContainsAny(a[i], "*?[") && !strings.ContainsAny(b[i], "*?[") {
			return false
		}
	}
	// A folder with a dot in its name is known by what is named below it.
	if n := min(len(a), len(b)); slices.Equal(a[:n], b[:n]) && !strings.Contains(a[n-1], "*") {
		return true
	}
	return meet(a, b, "**", func(x, y string) bool {
		return x == y || strings.ContainsAny(x+y, "*?[") &&
			meet(characters(x), characters(y), '*', func(c, d rune) bool { return c == d || c == '?' || d == '?' })
	})
}

// characters reads a class as any text, since "[id]" is also the name of many a folder.
func characters(segment string) []rune {
	if start, end := strings.IndexByte(segment, '['), strings.LastIndexByte(segment, ']'); start >= 0 && end > start {
		segment = segment[:start] + "*" + segment[end+1:]
	}
	return []rune(segment)
}

// meet reports whether two patterns match a common sequence. star stands for any run of items.
func meet[T comparable](a, b []T, star T, alike func(T, T) bool) bool {
	// after[j] says whether a[i+1:] meets b[j:].
	after := make([]bool, len(b)+1)
	now := make([]bool, len(b)+1)
	for i := len(a); i >= 0; i-- {
		for j := len(b); j >= 0; j-- {
			moreA, moreB := i < len(a), j < len(b)
			switch {
			case moreA && a[i] == star, moreB && b[j] == star:
				now[j] = moreA && after[j] || moreB && now[j+1]
			case moreA && moreB:
				now[j] = after[j+1] && alike(a[i], b[j])
			default:
				now[j] = !moreA && !moreB
			}
		}
		after, now = now, after
	}
	return after[0]
}

// PathsIn returns the words of a text that look like paths.
func PathsIn(text string) []string {
	var paths []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("`\"'()<>,;«»", r)
	}) {
		word = strings.TrimRight(word, ".:!?")
		named := strings.IndexFunc(word, unicode.IsLetter) >= 0 && !strings.Contains(word, "://") &&
			!strings.HasPrefix(word, "/")
		word = strings.TrimPrefix(word, "./")
		if named && (strings.Contains(word, "/") || len(path.Ext(word)) > 1 && !strings.HasPrefix(word, "**")) {
			paths = append(paths, path.Clean(word))
		}
	}
	return paths
}
