package plan

import (
	"slices"
	"strings"

	"sluice/internal/base/document"
)

const changeVerb = `(?:touch|modify|edit|change|alter)`

var (
	sentenceEnd = pattern(`[.!;]\s+`)
	prohibition = pattern(`(?:^|[:,—–(-]\s*|\b(?:and|but|you)\s+)(?:(?:do not|don.t|never|must not)\s+` + changeVerb +
		`(?:\s+or\s+\w+)?|` +
		`no (?:changes|edits|modifications) (?:to|in|under)|(?:files )?not to ` + changeVerb +
		`|off[ -]limits)\b:?\s*(.*)`)
	passive = pattern(`^(?:leave\s+(.*)\s(?:alone|untouched|unchanged)|` +
		`(.*)\s(?:must not be (?:touched|modified|edited|changed)|(?:is|are) off[ -]limits))\.?$`)
	exception = pattern(`\b(?:if|when|unless|except|until|before|without|other than|beyond|outside|besides|` +
		`apart from|only|directly|manually|by hand|yet)\b`)
	aside = pattern(`\s(?:\(|—|–|-\s|because\b|since\b|at all\b|in this (?:task|plan)\b)|:\s|` +
		`,\s+(?:it|they|which|and do|no|do)\b|\sand (?:do|don|add|keep|never)\b`)
)

// forbiddenIn returns the paths that the lines plainly put off limits. A rule with a condition, or
// about a part of a file, is left to the reviewer.
func forbiddenIn(lines []document.Line) []string {
	var paths []string
	listing := false // a prohibition ended in a colon
	for _, statement := range statements(lines) {
		if listing {
			listed := onlyPaths(statement)
			paths = append(paths, listed...)
			listing = len(listed) > 0
		}
		if !slices.ContainsFunc(words(statement), func(word string) bool {
			return among(word, "not don never no leave limits")
		}) {
			continue
		}
		plain := strings.NewReplacer("** ", " ", " **", " ", ":**", ":").Replace(" " + statement)
		for _, sentence := range sentenceEnd().Split(plain, -1) {
			sentence = strings.TrimSpace(sentence)
			if exception().MatchString(withoutSpans(sentence)) {
				continue
			}
			if match := prohibition().FindStringSubmatch(sentence); match != nil {
				paths = append(paths, onlyPaths(match[1])...)
				listing = match[1] == ""
			} else if match := passive().FindStringSubmatch(sentence); match != nil {
				paths = append(paths, onlyPaths(match[1]+match[2])...)
			}
		}
	}
	return unique(paths)
}

// onlyPaths returns the paths of a phrase that lists whole files and folders.
func onlyPaths(phrase string) []string {
	const (
		before = "the any all anything file files in under inside existing"
		after  = "file files folder folders directory directories package"
	)
	phrase = aside().Split(phrase, 2)[0]
	var paths []string
	all := pathWords(phrase)
	joined := true // the next word starts an entry of the list
	for i, word := range all {
		lower := strings.ToLower(word)
		quoted := strings.Contains(phrase, "`"+word+"`")
		file := asPath(word, quoted && strings.Contains(word, "/"))
		if file == "" && quoted && i+1 < len(all) && among(all[i+1], after) {
			file = asPath(word+"/", false)
		}
		switch {
		case file != "":
			paths = append(paths, file)
			joined = strings.Contains(phrase, word+",") || strings.Contains(phrase, word+"`,")
		case among(lower, "and or nor /"):
			joined = true
		case joined && among(lower, before), !joined && among(lower, after):
		case joined:
			return paths
		default: // as in "api.go exports"
			return paths[:len(paths)-1]
		}
	}
	return paths
}
