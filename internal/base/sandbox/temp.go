package sandbox

import (
	"os"
	"path/filepath"
	"strings"
)

// TempEnv points programs at a job's private temp folder. The JVM and zsh have to be told apart.
func TempEnv(temp string) []string {
	java := strings.TrimSpace(os.Getenv(JavaOptions) + ` "-Djava.io.tmpdir=` + temp + `" -XX:-UsePerfData`)
	env := []string{"TMPDIR=" + temp, "TMP=" + temp, "TEMP=" + temp, JavaOptions + "=" + java}
	env = append(env, "TMPPREFIX="+filepath.Join(temp, "zsh"))
	for name, dir := range map[string]string{"GOTMPDIR": temp, "PYTHONPYCACHEPREFIX": filepath.Join(temp, "pycache")} {
		if os.Getenv(name) != "" {
			env = append(env, name+"="+dir)
		}
	}
	return env
}
