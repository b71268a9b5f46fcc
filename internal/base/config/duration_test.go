package config

import (
	"testing"
	"time"

	"sluice/internal/base/document"
)

func TestANumberIsSeconds(t *testing.T) {
	for written, want := range map[string]time.Duration{"90": 90 * time.Second, "1.5": 1500 * time.Millisecond, `"90"`: 90 * time.Second, `"2m"`: 2 * time.Minute, "-3": 0} {
		dir := document.Folder(t.TempDir())
		if err := dir.Replace(FileName, []byte("limits.timeout = "+written)); err != nil {
			t.Fatal(err)
		}
		if s, err := Load(dir); (err != nil) != (want == 0) || err == nil && s.Timeout() != want {
			t.Errorf("%s is read as %v, with the error %v", written, s.Timeout(), err)
		}
	}
}
