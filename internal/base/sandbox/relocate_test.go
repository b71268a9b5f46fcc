//go:build unix

package sandbox_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"sluice/internal/base/sandbox"
)

func TestMentions(t *testing.T) {
	top := sandbox.Real(t.TempDir())
	checkout := top + "/my repo"
	err := errors.Join(os.MkdirAll(checkout+"/src", 0o755), os.Symlink(checkout+"/src", top+"/link"))
	if err != nil {
		t.Fatal(err)
	}
	for value, want := range map[string]string{
		"REPO":                            "<.>",
		"/usr/lib:REPO/src:REPO/new/lib":  "/usr/lib:<src>:<new/lib>",
		"-O2 -IREPO/src --root=REPO":      "-O2 -I<src> --root=<.>",
		"--require 'REPO/src/a.js'":       "--require '<src/a.js>'",
		"sqlite:///REPO/db?mode=ro":       "sqlite:///<db>?mode=ro",
		"TOP/link/cart":                   "<src/cart>",
		"TOP/my repo2/src":                "TOP/my repo2/src",
		"REPO/../sibling":                 "REPO/../sibling",
		"/mirrorREPO https://example/src": "/mirrorREPO https://example/src",
	} {
		fill := strings.NewReplacer("REPO", checkout, "TOP", top)
		got := fill.Replace(value)
		for _, m := range slices.Backward(sandbox.Mentions(got, []string{checkout})) {
			got = got[:m.Start] + "<" + m.Name + ">" + got[m.End:]
		}
		if got != fill.Replace(want) {
			t.Errorf("%s gives %s, want %s", value, got, want)
		}
	}
}
