package plan

import (
	"slices"
	"strings"
	"unicode"

	"sluice/internal/base/document"
)

// trust is how plainly a place in a plan holds commands that verify.
type trust int

const (
	inSteps        trust = iota // among steps of all kinds: only tests, builds and linters count
	inVerification              // under a label that promises checks: any known tool counts
	inOwnFormat                 // written for Sluice to run: so does a program it does not know
)

var (
	harmless = pattern(`\b(?:no|zero|0|without|not|never)\s+(?:\w+\s+){0,2}(?:fail\w*|errors?)\b|\bfail(?:ed|ures?)` +
		`:? 0\b|\bif\b[^.]*\bfail\w*|\bon failure\b|\bfix (?:any|all)\b[^.]*`)
	failure = pattern(`\bfail(?:s|ed|ing|ures?)?\b|(?-i:\bRED\b)|\bnon-?zero\b|` +
		`\bexit\w*(?: with)?(?: code| status)?:? §?[1-9]|` +
		`\bexpect\w*\W+(?:\w+\W+){0,3}errors?\b|\b(?:not|n.t) (?:pass|compile|build|succeed|exist)|` +
		`\berrors? (?:is |are )?expected|\berrors out\b|失败|失敗`)
	nothing = pattern(`\b(?:nothing|empty|zero|none|no|not|0|absent|gone|removed|only)\b`)
	unsure  = pattern(`^\W*(?:if|when|optional|optionally|do not|don.t|never|skip)\b|` +
		`\b(?:manual(?:ly)?|by hand|optional|if available|pre-?existing|baseline|e\.g)\b`)
	expectation = pattern(`^\W*(?:expect|should|must|output|result|all\b|→)`)
	runs        = pattern(`(?:^|\W)(?:run|re-?run|verify|verification|execute)\W*(?:§\W*(?:and\W+)?)*$`)
	stepStart   = pattern(`^\W*step \d`)
	verdictTail = pattern(`\s+(?:(?:passes|pass|succeeds|exits|finds|confirms|prints|returns|shows|outputs|reports|` +
		`should|must|is|are|completes|compiles|runs|[—–→#]|->|--? (?:all|should|must|no|expect\w*))\s|\().*$|` +
		`\s+(?:passes|succeeds)\.?$`)
	endsClause = pattern(`\w[.,:]$|%$`)
	saysPasses = pattern(`^[^§]*§\W*(?:(?:should|must|still|all tests) )?(?:pass|succeed|exits? (?:with )?0|` +
		`is green)[^§]*$`)
	leadIn = pattern(`^(?:(?:run|verify|command|automated):?\s+|\$ )`)
)

// expectsFailure reports whether prose says that a command fails, rather than that nothing does.
func expectsFailure(prose string) bool {
	return failure().MatchString(prose) && failure().MatchString(harmless().ReplaceAllString(prose, ""))
}

// commandsIn returns the commands in the lines that should plainly succeed once the task is done.
func commandsIn(lines []document.Line, level trust) []string {
	var commands []string
	var step, lead string // the step that the lines are in, and the prose just above
	for i := 0; i < len(lines); {
		line := lines[i]
		var found []string
		var about string
		if line.Block != nil {
			var code []string
			for ; i < len(lines) && lines[i].Block == line.Block; i++ {
				if lines[i].Kind == document.Code {
					code = append(code, strings.TrimPrefix(lines[i].Text, strings.Repeat(" ", line.Indent)))
				}
			}
			found = commandsInBlock(code, line.Block.Language, lead, level)
			about = lead
			lead = ""
		} else {
			about, i = statementAt(lines, i)
			if about == "" {
				continue
			}
			lead = about
			if line.Level > 0 || level == inSteps && (line.Mark != 0 || stepStart().MatchString(about)) {
				step = withoutSpans(about)
			}
			found = commandsInProse(about, level)
			if len(found) > 0 && !strings.Contains(about, "`") {
				about = strings.Replace(about, found[0], "", 1)
			}
		}
		if len(found) > 0 {
			commands = append(commands, meantToPass(found, step, withoutSpans(about), expectationAt(lines, i))...)
		}
	}
	return unique(commands)
}

// meantToPass keeps the commands that the prose around them does not expect to fail.
func meantToPass(commands []string, step, about, expected string) []string {
	if all := words(expected); len(all) > 1 && among(all[1], "pass passes passed passing") && !expectsFailure(step) {
		expected = "" // "Expected: PASS" may go on to name what failed before
	}
	if unsure().MatchString(about) || unsure().MatchString(step) {
		return nil
	}
	if saysPasses().MatchString(about) { // and may go on to name the failures that it covers
		about = ""
	}
	if expectsFailure(step + ". " + about + ". " + expected) {
		return nil
	}
	// A search that should find nothing exits with 1.
	return slices.DeleteFunc(commands, func(command string) bool {
		return searches(command) &&
			nothing().MatchString(strings.NewReplacer("exits 0", "", "exit 0", "").Replace(about+" "+expected))
	})
}

// expectationAt returns the "Expected:" line that comes next, if one does.
func expectationAt(lines []document.Line, i int) string {
	for ; i < len(lines); i++ {
		if lines[i].Blank() {
			continue
		}
		text, _ := statementAt(lines, i)
		if lines[i].Mark == 0 && expectation().MatchString(text) {
			return strings.ReplaceAll(text, "`", "")
		}
		break
	}
	return ""
}

func commandsInProse(text string, level trust) []string {
	if !strings.Contains(text, "`") {
		bare := leadIn().ReplaceAllString(text, "")
		if level == inSteps && !strings.HasPrefix(strings.ToLower(text), "run:") {
			return nil
		}
		blanked := quoted().ReplaceAllStringFunc(bare, func(text string) string {
			return strings.Repeat("q", len(text))
		})
		if at := verdictTail().FindStringIndex(blanked); at != nil {
			bare = bare[:at[0]]
		}
		if readsAsProse(bare) || trailsOff(bare) || !isCheck(bare, min(level, inVerification)) {
			return nil
		}
		return []string{bare}
	}
	var commands []string
	const longestLeadIn = 120
	before, done := "", 0 // the end of the prose so far, with a mark for each span
	for _, at := range document.CodeSpans(text) {
		before += text[done:at.Start]
		before = before[max(len(before)-longestLeadIn, 0):]
		command := strings.TrimPrefix(strings.TrimSpace(strings.Trim(text[at.Start:at.End], "`")), "$ ")
		introduced := runs().MatchString(before)
		spanLevel := level
		if level == inOwnFormat && (!introduced && before != "" || !strings.Contains(command, " ")) {
			spanLevel = inVerification
		}
		if (introduced || level > inSteps) && isCheck(command, spanLevel) &&
			!namesOnly(command, introduced || before == "") {
			commands = append(commands, command)
		}
		before, done = before+"§", at.End
	}
	return commands
}

// namesOnly reports whether a code span names a tool or a script without asking to run it.
func namesOnly(command string, leads bool) bool {
	return !strings.Contains(command, " ") && (!leads || needsArguments(command))
}

func commandsInBlock(code []string, language, lead string, level trust) []string {
	isShell := among(language, "sh bash shell zsh console shell-session terminal")
	if !isShell && language != "" || strings.HasPrefix(strings.ToLower(strings.TrimLeft(lead, "*_- ")), "expect") {
		return nil
	}
	if level == inSteps && !slices.ContainsFunc(words(withoutSpans(lead)), func(word string) bool {
		return among(word, "run rerun verify verification confirm check validate")
	}) {
		return nil
	}
	if slices.ContainsFunc(code, func(line string) bool { return strings.HasPrefix(line, "$ ") }) {
		code = slices.DeleteFunc(code, func(line string) bool { return !strings.HasPrefix(line, "$ ") })
		for i := range code {
			code[i] = code[i][2:]
		}
	}
	if !isShell {
		level = min(level, inVerification)
	}
	return commandsInScript(code, level)
}

// commandsInScript splits a script into its checks. Each runs alone, so it takes along the lines
// that set its folder and variables; after any other line, what follows may rely on that line.
func commandsInScript(code []string, level trust) []string {
	var commands, setting []string
	moved := false
	for _, statement := range splitScript(code) {
		command := strings.Join(append(slices.Clip(setting), statement.text), " && ")
		switch {
		case moved && level != inOwnFormat && !strings.HasPrefix(statement.text, "cd "):
			return commands // it may be meant for either folder
		case statement.setsContext:
			setting = append(setting, statement.text)
		case isCheck(command, level) && (level == inOwnFormat || !readsAsProse(statement.text)):
			commands = append(commands, meantToPass([]string{command}, "", statement.comment, "")...)
			moved = moved || strings.HasPrefix(statement.text, "cd ") && !theirCheckout().MatchString(statement.text)
		case !statement.leavesNothing:
			return commands
		}
	}
	return commands
}

// readsAsProse tells "make sure that it works" from "make test".
func readsAsProse(text string) bool {
	const english = `the an that sure to and or with without is are should show shows confirms returns finds prints
	matches exists contains of on passes pass fails works succeed succeeds still has no green clean`
	all := strings.Fields(quoted().ReplaceAllString(text, "q"))
	return len(all) == 0 || slices.ContainsFunc(all[1:], func(word string) bool {
		return among(word, english) || endsClause().MatchString(word) ||
			among(word, "for in") && !slices.Contains(all, "do")
	})
}

// trailsOff reports whether plain words follow the one that asks for a check, as in "npm test
// covers login". Without backticks, they cannot be told from arguments.
func trailsOff(text string) bool {
	all := strings.Fields(quoted().ReplaceAllString(text, "./q"))
	from := slices.IndexFunc(all, namesCheck)
	for i := from + 1; from >= 0 && i < len(all); i++ {
		plain := strings.TrimFunc(all[i], unicode.IsLetter) == ""
		if plain && strings.TrimFunc(all[i-1], unicode.IsLetter) != "" && !strings.HasPrefix(all[i-1], ".") {
			continue // it follows a flag or an operator
		}
		if plain && !namesCheck(all[i]) && !isLauncher(all[i]) && !among(all[i], "run format discover src lib app") {
			return true
		}
	}
	return false
}
