package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"sluice/internal/format/plan"
)

func FuzzPlanIsTheSameFromWindowsAndTicksOnlyBoxes(f *testing.F) {
	for i, sample := range samples {
		f.Add(uint8(i), sample.text)
	}
	f.Add(uint8(0), own("A", "Files: a/*.go, b.go\nDepends on: B")+"## Constraints\nDo not touch ´c/´.\n"+own("B", "")+"´´´sh\ncd a && for f in $X; do test -f ${f}; done\n´´´\n")
	f.Fuzz(func(t *testing.T, place uint8, text string) {
		name := samples[int(place)%len(samples)].file
		text = "\ufeff" + strings.NewReplacer("\r", "", "´", "`").Replace(text)
		summary := func(text string) string {
			p, err := plan.Read(files{name: text}, name)
			if err != nil {
				return err.Error()
			}
			all := fmt.Appendln(nil, p.Format, p.Title, p.Verify, p.Forbidden, listed(p), p.Preflight(nil))
			for _, u := range p.Units(nil) {
				all = fmt.Appendln(all, u.ID, u.Title, u.After, u.Paths, u.Verify, u.Brief)
			}
			return string(all)
		}
		if got, want := summary(strings.ReplaceAll(text, "\n", "\r\n")), summary(text); got != want {
			t.Fatalf("with CRLF:\n%q\nwith LF:\n%q", got, want)
		}
		p, err := plan.Read(files{name: text}, name)
		if err != nil {
			return
		}
		changed, err := p.Tick(files{name: text}, func(*plan.Task) bool { return true })
		ticked, edited := changed[name]
		if err != nil || edited && len(ticked) != len(text) {
			t.Fatalf("ticking gives %q, %v", ticked, err)
		}
		for i, b := range ticked {
			if b != text[i] && strings.ToLower(string(ticked[i-1:i+2])) != "[x]" {
				t.Fatalf("ticking changed byte %d: %q", i, ticked)
			}
		}
	})
}
