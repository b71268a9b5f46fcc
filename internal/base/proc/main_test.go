package proc_test

import (
	"os"
	"testing"

	"sluice/internal/base/proc"
)

func TestMain(m *testing.M) {
	proc.ServeIfWarden()
	os.Exit(m.Run())
}
