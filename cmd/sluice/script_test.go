package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"sluice/internal/base/sandbox"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"sluice": main}) }

// TestScript runs the scenarios in testdata/script against real git. No model runs: a shell script
// stands in for every agent. testdata/README.md explains how to write one.
func TestScript(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the scenarios need a POSIX shell and symbolic links")
	}
	fixture, err := filepath.Abs(filepath.Join("testdata", "fixture"))
	if err != nil {
		t.Fatal(err)
	}
	// Only shells read the agent, and go test's cache must see it change.
	if _, err := os.Stat(filepath.Join(fixture, "agent.sh")); err != nil {
		t.Fatal(err)
	}
	tools := t.TempDir()
	for name := range strings.FieldsSeq("sluice sh git cat chmod cp grep ln mkdir mv rm sed sleep touch") {
		if err := linkProgram(tools, name); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, testscript.Params{
		Dir:                filepath.Join("testdata", "script"),
		RequireUniqueNames: true,
		Condition:          scriptCondition,
		Setup:              func(env *testscript.Env) error { return isolateScript(env, tools, fixture) },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"append": cmdAppend, "await": cmdAwait, "calls": cmdCalls, "change": cmdChange, "commit": cmdCommit,
			"exits": cmdExits, "json": cmdJSON, "jsonenv": cmdJSONEnv, "pad": cmdPad, "project": cmdProject,
			"replace": cmdReplace, "smaller": cmdSmaller, "tool": cmdTool, "windows": cmdWindows, "online": cmdOnline,
			"manual": cmdManual, "example": cmdExample,
			"restore": cmdRestore, "escapes": cmdEscapes, "plain": cmdPlain,
		},
	})
}

// scriptCondition says what this machine has, beyond testscript's own conditions.
func scriptCondition(name string) (bool, error) {
	if program, ok := strings.CutPrefix(name, "has:"); ok {
		_, err := exec.LookPath(program)
		return err == nil, nil
	}
	switch name {
	case "sandbox":
		mechanism, _ := sandbox.Available()
		return mechanism != sandbox.None, nil
	case "debian-maven":
		for _, plugin := range []string{"clean", "compiler", "resources", "surefire"} {
			if found, _ := filepath.Glob("/usr/share/maven-repo/org/apache/maven/plugins/maven-" + plugin + "-plugin"); found == nil {
				return false, nil
			}
		}
		return true, nil
	case "root":
		return os.Geteuid() == 0, nil
	case "postgres":
		_, err := exec.LookPath("initdb")
		// Postgres refuses to run as root.
		return err == nil && (os.Geteuid() != 0 || exec.Command("unshare", "--user", "true").Run() == nil), nil
	case "online":
		return os.Getenv(onlineVariable) != "", nil
	case "toolchains":
		return os.Getenv("SLUICE_TEST_TOOLCHAINS") != "", nil
	case "pytest-bdd":
		return exec.Command("python3", "-c", "import ensurepip, pytest_bdd").Run() == nil, nil
	case "pytest":
		return exec.Command("python3", "-c", "import ensurepip, pytest").Run() == nil, nil
	}
	return false, fmt.Errorf("unknown condition %q", name)
}

const scriptGitConfig = `[user]
	name = Tester
	email = tester@example.com
[init]
	defaultBranch = main
[gc]
	auto = 0
[maintenance]
	auto = false
`

// isolateScript keeps a scenario from the machine's settings and programs, its coding agents above all.
func isolateScript(env *testscript.Env, tools, fixture string) error {
	for name, folder := range map[string]string{"HOME": "home", "LOG": "log", "REPO": "repo", "BIN": "bin"} {
		env.Setenv(name, filepath.Join(env.WorkDir, folder))
		if err := os.MkdirAll(env.Getenv(name), 0o755); err != nil {
			return err
		}
	}
	env.Cd = env.Getenv("REPO")
	env.Setenv("FIXTURE", fixture)
	env.Setenv("RECORD", filepath.Join(env.Cd, ".git", "sluice"))
	env.Setenv("PATH", env.Getenv("BIN")+string(os.PathListSeparator)+tools)
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
	// A race must also fail a command that is expected to exit 1.
	env.Setenv("GORACE", "atexit_sleep_ms=0 halt_on_error=1")
	return errors.Join(
		os.WriteFile(filepath.Join(env.Getenv("HOME"), ".gitconfig"), []byte(scriptGitConfig), 0o644),
		os.WriteFile(filepath.Join(env.Getenv("LOG"), "calls"), nil, 0o644),
		os.WriteFile(filepath.Join(env.Getenv("LOG"), "runs"), nil, 0o644),
	)
}

func linkProgram(dir, name string) error {
	program, err := exec.LookPath(name)
	if err != nil {
		return err
	}
	return os.Symlink(program, filepath.Join(dir, filepath.Base(name)))
}

// cmdTool puts programs of this machine on the scenario's PATH.
func cmdTool(ts *testscript.TestScript, neg bool, args []string) {
	needArgs(ts, !neg && len(args) > 0, "tool NAME...")
	ask := func(program string, args ...string) string {
		out, err := exec.Command(program, args...).Output()
		ts.Check(err)
		return strings.TrimSpace(string(out))
	}
	for _, name := range args {
		// Version managers' shims need the real HOME, so the toolchains' own programs are linked.
		switch name {
		case "go":
			name = filepath.Join(ask("go", "env", "GOROOT"), "bin", "go")
			ts.Setenv("GOCACHE", ask("go", "env", "GOCACHE")) // or each scenario compiles the standard library
			ts.Setenv("GOTOOLCHAIN", "local")
			ts.Setenv("GOPROXY", "off")
			ts.Check(ts.Exec(name, "telemetry", "off")) // its child process would outlive the scenario
		case "cargo", "rustc", "rustdoc":
			name = filepath.Join(ask("rustc", "--print", "sysroot"), "bin", name)
			ts.Setenv("CARGO_NET_OFFLINE", "true")
		case "python3":
			name = filepath.Join(filepath.Dir(ask(name, "-c", "import sys; print(sys.executable)")), name)
			ts.Setenv("PIP_NO_INDEX", "1")
		case "node":
			name = ask(name, "-p", "process.execPath")
			ts.Setenv("npm_config_offline", "true")
			ts.Setenv("npm_config_update_notifier", "false")
		case "mvn":
			ts.Setenv("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -Duser.home="+ts.Getenv("HOME")) // the JVM pays no heed to HOME
		}
		ts.Check(linkProgram(ts.Getenv("BIN"), name))
	}
}

func needArgs(ts *testscript.TestScript, ok bool, usage string) {
	if !ok {
		ts.Fatalf("usage: %s", usage)
	}
}
