package plan

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/base/shell"
)

const (
	inspectors = "test [ grep egrep rg diff cmp ls cat jq wc head tail find stat file"
	helpers    = "cd echo printf true false exit sort uniq tr cut awk sed xargs tee export set pwd basename dirname " +
		"env timeout time"
	// unfit programs reach outside the checkout, change it, or never end.
	unfit = `sudo su rm mv cp mkdir touch chmod chown ln curl wget ssh scp rsync nc gh docker docker-compose podman
		kubectl helm aws gcloud az vercel netlify fly heroku psql mysql redis-cli kill pkill killall open xdg-open
		code vim less source . eval exec read sleep watch nodemon uvicorn gunicorn flask streamlit jupyter pip pip3
		brew apt apt-get systemctl nohup sluice`
	unfitWords = `dev start serve server runserver http.server preview watch storybook deploy publish release install
		uninstall ci i add remove init create new generate gen codegen migrate seed push login up apply destroy
		upgrade update sync get tidy clean archive bootrun open`
	checkWords = "test tests unittest check lint build vet clippy typecheck verify validate analyze compile quality " +
		"spec nextest assemble assembledebug"
)

var (
	placeholder = pattern(`<[a-z][\w./ -]*>|(?:^|\s)(?:\.\.\.|…)(?:\s|$)|\{\{|(?:^|[\s/=])\{[a-z_-]+\}|` +
		`\s\[[a-z][\w -]*\]|path/to/|\byour[_-]|\bxxx\b`)
	quoted        = pattern(`"[^"]*"|\x27[^\x27]*\x27`)
	someonesPlace = pattern(`(?:^|[\s"\x27=:(])(?:/(?:home|users|root|mnt|volumes|workspaces?|opt|var|srv|c)/|~/|` +
		`[a-z]:[\\/]\w{2})|\blocalhost\b|127\.0\.0\.1`)
)

// isCheck reports whether sh can run a command to its end in a clean checkout, and its exit code
// says something about the work.
func isCheck(command string, level trust) bool {
	if strings.HasPrefix(command, "cd") {
		command = theirCheckout().ReplaceAllString(command, "")
	}
	effects, err := shell.EffectsOf(command)
	if err != nil || effects.Background {
		return false
	}
	if slices.ContainsFunc(effects.Inherited, func(name string) bool { return !among(name, "? PWD PATH") }) {
		return false
	}
	judges := false
	for _, call := range effects.Calls {
		fit, callJudges := judgeCall(call, level)
		if !fit {
			return false
		}
		judges = judges || callJudges
	}
	unquoted := quoted().ReplaceAllString(command, "q")
	return judges && !someonesPlace().MatchString(command) && !placeholder().MatchString(unquoted)
}

// judgeCall says whether one call is fit to run, and whether it checks anything.
func judgeCall(args []string, level trust) (fit, judges bool) {
	for len(args) > 1 && (among(args[0], "env time timeout") || strings.Contains(args[0], "=") ||
		strings.Trim(args[0], "0123456789sm") == "") {
		args = args[1:]
	}
	if len(args) == 0 {
		return true, false
	}
	program := path.Base(args[0])
	rest := args[1:]
	if strings.HasPrefix(program, "python3.") {
		program = "python3"
	}
	switch {
	case among(program, unfit), slices.ContainsFunc(args, isForeignPath), strings.Contains(args[0], "venv/"):
		return false, false
	case program == "git":
		reads := len(rest) > 0 && (rest[0] == "grep" || rest[0] == "diff" && slices.Contains(rest, "--exit-code"))
		return reads, reads && level > inSteps
	case among(program, helpers):
		edits := program == "sed" && slices.Contains(rest, "-i")
		return !edits, level == inOwnFormat && among(program, "true false exit")
	case among(program, inspectors):
		asserts := (among(program, "test [ cmp") || slices.Contains(rest, "-q")) && !slices.Contains(rest, "!")
		acts := program == "tail" && slices.Contains(rest, "-f") ||
			program == "find" && (slices.Contains(rest, "-delete") || slices.Contains(rest, "-exec"))
		// "test login flow" is a sentence.
		technical := slices.ContainsFunc(rest, func(arg string) bool {
			return arg == "" || strings.ContainsAny(arg, "-./=*")
		})
		return !acts, technical && (level > inSteps || asserts)
	case changesOrLingers(program, rest, level):
		return false, false
	case isChecker(program):
		return true, true
	case isLauncher(program),
		strings.HasPrefix(args[0], "./") && !isSourceFile(program),
		strings.HasSuffix(program, ".sh") && program != args[0]:
		// Anything else may start the project's program, which need not end.
		checks := slices.ContainsFunc(args, namesCheck)
		ends := checks || level == inOwnFormat || slices.ContainsFunc(rest, func(arg string) bool {
			return among(arg, "-c -e --help --version py_compile")
		})
		return ends, checks || level > inSteps
	}
	fit = level == inOwnFormat && program == strings.ToLower(program) && asPath(program, false) == "" &&
		strings.Trim(program, "0123456789.") != "" &&
		!strings.HasSuffix(program, ":") && !among(program, "ok error")
	return fit, fit
}

func isSourceFile(name string) bool {
	return asPath(name, false) != "" && !among(path.Ext(name), ".sh .py")
}

func isForeignPath(word string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(word, "/"), "/")
	return strings.HasPrefix(word, "/") && !among(top, "dev usr bin") || strings.HasPrefix(word, "~")
}

func namesCheck(word string) bool {
	if strings.Contains(word, "/") {
		word = strings.Replace(word, "build/", "", 1)
	}
	isCheckWord := func(part string) bool { return among(part, checkWords) || isChecker(part) }
	return slices.ContainsFunc(words(word), isCheckWord)
}

// changesOrLingers reports whether a tool is asked to install, rewrite, ship, serve or watch.
func changesOrLingers(program string, args []string, level trust) bool {
	if slices.ContainsFunc(args, func(arg string) bool {
		return among(strings.ToLower(arg),
			"--watch --watchall --fix --write --ui --headed --debug --open --reload --update-snapshots "+
				"--updatesnapshot") ||
			arg == "-w" && among(program, "tsc gofmt")
	}) {
		return true
	}
	// What follows the word that asks for a check is that check's to read, such as a test's name.
	for i, arg := range append([]string{program}, args...) {
		parts := strings.FieldsFunc(strings.ToLower(arg), func(r rune) bool { return r == ':' || r == '-' })
		switch {
		case strings.HasPrefix(arg, "-") || len(parts) == 0,
			i > 1 && among(args[i-2], "--prefix --filter --dir --cwd --workspace -C"):
		case slices.ContainsFunc(parts, func(part string) bool { return among(part, "watch fix") }):
			return true
		case among(parts[0], "fmt format"):
			return !slices.ContainsFunc(args, namesCheck)
		case namesCheck(arg):
			return i < len(args) && among(args[i], "watch dev format") && !slices.Contains(args, "--check")
		case among(arg, unfit) && arg != ".", among(parts[len(parts)-1], unfitWords),
			among(strings.TrimSuffix(path.Base(parts[0]), path.Ext(parts[0])), unfitWords):
			return true
		case level == inOwnFormat && (strings.ContainsAny(arg, "./") || i == 0 && !isLauncher(arg)):
			// The rest is for the project's own program, to which "add" or "get" may mean anything.
			return slices.ContainsFunc(args[i:], func(arg string) bool {
				return among(arg, "serve server runserver start watch deploy publish")
			})
		}
	}
	return false
}

// searches reports whether a command fails when it finds nothing.
func searches(command string) bool {
	return !strings.HasPrefix(command, "!") && !strings.HasPrefix(command, "test ") &&
		!strings.Contains(command, "||") &&
		slices.ContainsFunc(strings.Fields(command), func(word string) bool { return among(word, "grep egrep rg ls") })
}

// shellStatement is one statement of a script.
type shellStatement struct {
	text, comment string
	setsContext   bool // it sets the folder or a variable
	leavesNothing bool // later statements cannot rely on it
}

// splitScript returns nothing for text that sh cannot read.
func splitScript(code []string) []shellStatement {
	var all []shellStatement
	for _, statement := range shell.Statements(strings.Join(code, "\n")) {
		s := shellStatement{text: statement.Text}
		for _, comment := range statement.Above {
			if len(all) > 0 && expectation().MatchString(comment) {
				all[len(all)-1].comment += comment // "# Expected: …" is about the statement before it
			} else {
				s.comment += comment
			}
		}
		s.comment += strings.Join(statement.After, "")
		program, _, _ := strings.Cut(s.text, " ")
		s.setsContext = statement.OnlyAssigns || statement.Simple && among(program, "cd export")
		onlyPrints := among(program, helpers+" "+inspectors) && program != "cd" && !strings.Contains(s.text, ">")
		s.leavesNothing = onlyPrints || strings.HasPrefix(s.text, "git status")
		all = append(all, s)
	}
	return all
}
