package job

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/proc"
	"sluice/internal/base/shell"
)

const (
	// tailBytes is how much of an output's end a result holds.
	tailBytes = 6000
	// scannedBytes is how much of it is searched for denials.
	scannedBytes = 256 << 10
	// keptBytes is how much of an output stays on disk.
	keptBytes = 8 << 20
)

// shell runs a shell command, whose output stays in the workspace's log until the next one.
func (j *placedJob) shell(ctx context.Context, line string, values shell.Values) (Result, error) {
	program, withheld, err := j.shellProgram(line, values)
	if err != nil {
		return Result{}, err
	}
	program.Stdout = j.Private("output.log")
	ending, err := j.Run(ctx, program)
	if err != nil {
		return Result{}, err
	}
	result := j.resultOf(ending)
	result.Secrets = slices.Clone(withheld)
	portable := strings.NewReplacer(j.dir+string(filepath.Separator), "", j.dir, ".", j.Temp, "$TMPDIR")
	result.Text = portable.Replace(Tail(program.Stdout, tailBytes))
	// A runner may exit 0 although it could not write its report.
	if result.Exit == 0 && !j.ranOutOfRoom || result.Class == Interrupted {
		return result, nil
	}
	output := Tail(program.Stdout, scannedBytes)
	j.noteDenials(&result, output)
	isUnnamed := func(name string) bool { return !strings.Contains(output+line, name) }
	result.Withheld = slices.DeleteFunc(withheld, isUnnamed)
	return result, j.needRoom()
}

// shellProgram returns what runs a shell command in the workspace, and the secrets that it does not get.
func (j *placedJob) shellProgram(line string, values shell.Values) (proc.Program, []string, error) {
	argv, env, err := shell.Shell(line, values)
	if err != nil {
		return proc.Program{}, nil, err
	}
	if j.plain {
		env = j.withServices(slices.Concat(git.Environ(), env, []string{"PWD=" + j.dir, j.slot()}))
		return proc.Program{Argv: argv, Dir: j.dir, Env: env, Timeout: j.job.Timeout}, nil, nil
	}
	program, withheld := j.program(nil)
	program.Argv = argv
	program.Env = append(program.Env, env...)
	// Without it, some runners wait for files to change. With it, installers leave out what hooks need.
	command := j.job.Command
	if command != nil && command.Hook == nil && !j.settingUp && os.Getenv("CI") == "" {
		program.Env = append(program.Env, "CI=true")
	}
	if err := j.relocate(&program); err != nil {
		return proc.Program{}, nil, err
	}
	err = j.confine(&program, []string{line})
	return program, withheld, err
}

func (j *placedJob) resultOf(ending proc.Ending) Result {
	j.ranOutOfRoom = ending.NoRoom
	result := Result{Exit: ending.Exit}
	switch {
	case ending.Stopped:
		result.Class = Interrupted
	case ending.TimedOut:
		result.Class, result.Message = TimedOut, fmt.Sprintf("timed out after %s", j.job.Timeout)
	case ending.Exceeded != "":
		result.Class, result.Message = Failed, ending.Exceeded+", and was stopped"
	case ending.Fault != "":
		result.Class, result.Message = Broken, ending.Fault
	}
	return result
}

// Outcome says in a few words how a command ended.
func (r Result) Outcome() string {
	if r.Class != "" {
		return r.Message
	}
	return fmt.Sprintf("exits %d", r.Exit)
}

// Tail returns the end of a file as plain text.
func Tail(path string, limit int) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var info fs.FileInfo
	if info, err = file.Stat(); err != nil {
		return ""
	}
	end, _ := io.ReadAll(io.NewSectionReader(file, max(info.Size()-int64(limit)-1, 0), int64(limit)+1))
	return finding.Plain(finding.Tail(string(end), limit))
}

// needRoom tells a failure that a full disk caused from one that says anything about the work.
func (j *placedJob) needRoom() error {
	if j.ranOutOfRoom {
		return document.DiskFull("a job ran out of room in " + j.Root)
	}
	return document.NeedRoom(j.Private("."))
}

// shorten cuts the middle out of a long output, in place, so that it works on a full disk too.
func shorten(path string) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() <= keptBytes {
		return
	}
	const half = keptBytes / 2
	mark := fmt.Sprintf("\n[Sluice cut about %d MB here]\n", (info.Size()-keptBytes)>>20+1)
	rest := int64(half - len(mark))
	end := io.MultiReader(strings.NewReader(mark), io.NewSectionReader(file, info.Size()-rest, rest))
	if _, err := io.Copy(io.NewOffsetWriter(file, half), end); err == nil {
		_ = file.Truncate(keptBytes) // if it stays long, the record is pruned sooner
	}
}
