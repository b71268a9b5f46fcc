package config

import (
	"fmt"
	"strings"
	"testing"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

func FuzzSettingsAreTheSameFromWindows(f *testing.F) {
	names := []string{FileName, HarnessFile, ProjectFile, "project.config"}
	for i, text := range []string{
		"version = 1\n[agent]\nuse = \"claude\"\n[test]\nrun = 'a {report}'\nreport = \"junit\"\n[suites.b]\nrun = \"b\"\n[[zone]]\ncolor = \"red\"\npaths = [\"a/**\"]\n",
		"harness_version: 1\nagent: \"a {prompt_file}\" # b\ntest_cmd: go test ./...\nmax_attempts: 2\nprompt_prefix: |\n  a\n",
		"PROJECT_NAME: A b\nMODULES:\n  - c\n",
		"export PROJECT_NAME=\"A b\" # c\nSTACK=go\n",
	} {
		f.Add(uint8(i), text)
	}
	empty := document.Folder(f.TempDir())
	f.Fuzz(func(t *testing.T, kind uint8, text string) {
		read := func(newline string) string {
			saved := "\ufeff" + strings.NewReplacer("\r", "", "\n", newline).Replace(text)
			source := document.Overlay{Under: empty, Files: map[string][]byte{names[int(kind)%len(names)]: []byte(saved)}}
			values, valuesErr := ReadProject(source)
			s, err := Load(source)
			for _, fault := range append(finding.From(err), finding.From(valuesErr)...) {
				if fault.Fix == "" {
					t.Errorf("%v has no fix", fault)
				}
			}
			if err != nil || valuesErr != nil {
				return "refused"
			}
			return fmt.Sprint(values, s.Agent.Command, s.Test.Run, s.Checks, s.PromptPrefix, s.Zones)
		}
		if got, want := read("\r\n"), read("\n"); got != want {
			t.Errorf("with CRLF: %q\nwith LF: %q", got, want)
		}
	})
}
