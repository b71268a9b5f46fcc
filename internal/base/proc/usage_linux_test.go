package proc

import (
	"os"
	"strconv"
	"testing"
)

func TestExceeds(t *testing.T) {
	self := []string{strconv.Itoa(os.Getpid())}
	for _, c := range []struct {
		processes int
		memory    uint64
		want      string
	}{
		{1, 1 << 40, ""},
		{0, 1 << 40, "started more than 0 processes"},
		{1, 1, "took more than 0 MB of memory"},
	} {
		got := exceeds(self, c.processes, c.memory)
		if got != c.want {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}
