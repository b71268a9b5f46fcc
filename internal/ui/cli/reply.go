package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"sluice/internal/base/finding"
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
	if err := a.print(r, found); err != nil {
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

// print writes a reply to standard output, in the form that was asked for.
func (a *app) print(r reply, found finding.List) error {
	whole := withList("status", found, r.payload)
	switch {
	case a.json && onTerminal():
		return whole.writeIndented(plainJSON(os.Stdout))
	case a.json:
		return whole.write(plainJSON(os.Stdout))
	case r.text == nil:
		return nil
	}
	out := buffered(a.stdout)
	r.text(out)
	return out.Flush()
}

// buffered returns a writer that keeps its first error until Flush, so that a reply need not check each write.
func buffered(out io.Writer) *bufio.Writer { return bufio.NewWriterSize(out, 64<<10) }

func onTerminal() bool { return term.IsTerminal(int(os.Stdout.Fd())) }

func wordFinding(f finding.Finding) string {
	text := fmt.Sprintf("%s: %s\n", f.Severity, f.Error())
	if f.Fix != "" {
		text += "  fix: " + f.Fix + "\n"
	}
	return finding.Plain(text)
}
