package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"sluice/internal/finding"
)

// reply is a command's answer, in both of its forms.
type reply struct {
	// payload is a JSON object, to which the findings are added as "status".
	payload  object
	text     func(io.Writer)
	findings finding.List
	// told is how many of the findings the person has seen already.
	told int
	// incomplete fails the command although there is no error to report.
	incomplete bool
}

// show prints a reply and sets the exit code. This is the one place that maps outcomes to codes.
func (a *app) show(r reply, err error) {
	found := slices.Concat(r.findings, finding.From(err))
	switch {
	case slices.ContainsFunc(found, func(f finding.Finding) bool { return f.Usage }):
		a.exit = exitUsage
	case found.Failed() || r.incomplete:
		a.exit = exitRefused
	default:
		a.exit = exitOK
	}
	stdout := a.stdout
	if a.json {
		stdout = plainJSON(os.Stdout)
	}
	out := bufio.NewWriterSize(stdout, 64<<10)
	if whole := withList("status", found, r.payload); a.json && onTerminal() {
		err = whole.indented(out)
	} else if a.json {
		err = whole(out)
	} else if err = nil; r.text != nil {
		r.text(out)
	}
	if err == nil {
		err = out.Flush()
	}
	if err != nil {
		fmt.Fprintln(a.stderr, "error:", err)
		a.exit = max(a.exit, exitRefused)
	}
	if !a.json {
		var told strings.Builder
		for _, f := range found[r.told:] {
			told.WriteString(wordFinding(f))
		}
		fmt.Fprint(a.stderr, told.String())
	}
}

func onTerminal() bool { return term.IsTerminal(int(os.Stdout.Fd())) }

func wordFinding(f finding.Finding) string {
	text := fmt.Sprintf("%s: %s\n", f.Severity, f.Error())
	if f.Fix != "" {
		text += "  fix: " + f.Fix + "\n"
	}
	return finding.Plain(text)
}
