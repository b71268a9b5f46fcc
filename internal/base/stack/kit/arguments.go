package kit

import (
	"path"
	"slices"
	"strings"

	"sluice/internal/base/shell"
)

// launchers start the program that one of their arguments names, in the same folder.
var launchers = []string{
	"env", "exec", "command", "time", "timeout", "nice", "xvfb-run", "sh", "bash",
	"npx", "pnpm", "yarn", "bunx", "corepack", "cross-env", "c8", "nyc", "node",
	"python", "uv", "uvx", "poetry", "pipenv", "pdm", "hatch", "coverage",
}

// CutAfter cuts a call after the word that names one of some programs. It returns nil if the call starts none.
func CutAfter(call []shell.Word, programs ...string) (program, args []shell.Word) {
	for i, word := range call {
		name := path.Base(word.Value)
		switch {
		case slices.Contains(programs, name) && (i == 0 || call[i-1].Value != "--with"):
			return slices.Clip(call[:i+1]), call[i+1:]
		case i == 0 && !slices.Contains(launchers, strings.TrimRight(name, "0123456789.")),
			name == "install", name == "add":
			return nil, nil
		}
	}
	return nil, nil
}

// CutAt cuts words around the first that has a value.
func CutAt(words []shell.Word, value string) (before, after []shell.Word, found bool) {
	at := slices.IndexFunc(words, func(word shell.Word) bool { return word.Value == value })
	if at < 0 {
		return words, nil, false
	}
	return words[:at], words[at+1:], true
}

// HasFlag reports whether words hold one of some flags, with or without a value.
func HasFlag(words []shell.Word, flags ...string) bool {
	return slices.ContainsFunc(words, func(word shell.Word) bool { return slices.Contains(flags, flagName(word)) })
}

func flagName(word shell.Word) string {
	name, _, _ := strings.Cut(strings.TrimLeft(word.Text, `"'`), "=")
	return strings.TrimRight(name, `"'`)
}

// Flags names a runner's flags, apart by spaces, by whether the next word is their value.
type Flags struct{ Bare, Valued string }

// Arguments is what follows a runner's name.
type Arguments struct {
	// Flags holds each flag with its value.
	Flags    [][]shell.Word
	Operands []shell.Word
}

// Parse tells flags from operands. It gives up where a word may be the value of a flag that it does not know.
func (f Flags) Parse(args []shell.Word) (parsed Arguments, understood bool) {
	for i := 0; i < len(args); i++ {
		name := flagName(args[i])
		isLast := i+1 == len(args)
		switch {
		case !strings.HasPrefix(name, "-"):
			parsed.Operands = append(parsed.Operands, args[i])
		case name == "--":
			return Arguments{}, false
		case strings.Contains(args[i].Text, "="), slices.Contains(strings.Fields(f.Bare), name):
			parsed.Flags = append(parsed.Flags, args[i:i+1])
		case slices.Contains(strings.Fields(f.Valued), name) && !isLast:
			parsed.Flags = append(parsed.Flags, args[i:i+2])
			i++
		case isLast || strings.HasPrefix(flagName(args[i+1]), "-"):
			parsed.Flags = append(parsed.Flags, args[i:i+1])
		default:
			return Arguments{}, false
		}
	}
	return parsed, true
}

// Without returns the words of all flags but some.
func (a Arguments) Without(flags ...string) []shell.Word {
	var words []shell.Word
	for _, flag := range a.Flags {
		if !HasFlag(flag[:1], flags...) {
			words = append(words, flag...)
		}
	}
	return words
}

// Value returns that of the last of some flags. It is empty if the shell would compute it.
func (a Arguments) Value(flags ...string) (value string, given bool) {
	for _, flag := range a.Flags {
		if HasFlag(flag[:1], flags...) {
			_, value, _ = strings.Cut(flag[0].Value, "=")
			if given = true; len(flag) > 1 {
				value = flag[1].Value
			}
		}
	}
	return value, given
}
