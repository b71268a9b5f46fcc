package cli

import (
	"io"
	"log/slog"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"

	"sluice/internal/base/finding"
	"sluice/internal/base/secret"
	"sluice/internal/state/project"
)

// verboseLog is the log of --verbose. People paste it into bug reports, so it leaves out the secrets that Sluice knows.
type verboseLog struct {
	on      bool
	secrets atomic.Pointer[secret.Known]
}

var loginInAddress = regexp.MustCompile(`://[^/@\s]+@`)

// start sends the debug lines of all packages to out, if the flag is set.
func (v *verboseLog) start(out io.Writer) {
	if !v.on {
		return
	}
	v.secrets.Store(secret.NewKnown(os.Environ()))
	options := &slog.HandlerOptions{Level: slog.LevelDebug, ReplaceAttr: v.redact}
	slog.SetDefault(slog.New(slog.NewTextHandler(out, options)))
	slog.Debug("start", "version", version(), "system", runtime.GOOS+"/"+runtime.GOARCH,
		"arguments", strings.Join(os.Args[1:], " "))
}

// learn has the log know the secrets in a project's files too.
func (v *verboseLog) learn(p *project.Project) {
	if p.Repo != nil {
		v.secrets.Store(p.Repo.Secrets)
	}
}

func (v *verboseLog) redact(_ []string, attr slog.Attr) slog.Attr {
	const longest = 600
	if attr.Value.Kind() == slog.KindString {
		text := loginInAddress.ReplaceAllString(v.secrets.Load().RedactOutput(attr.Value.String()), "://")
		attr.Value = slog.StringValue(finding.Line(text, longest))
	}
	return attr
}
