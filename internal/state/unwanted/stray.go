package unwanted

import (
	"bytes"
	"debug/elf"
	"errors"
	"path"
	"strings"

	"sluice/internal/base/git"
	"sluice/internal/base/secret"
	"sluice/internal/model/proof"
)

// MaxBytes is the size of the largest file that a change may add. Git LFS stores a larger one as a small pointer.
const MaxBytes = 10 << 20

// stray returns why a file must not be committed at all, if there is a reason.
func (s Scan) stray(delta git.Delta, content []byte, tooLarge bool, environments []string) (proof.Refusal, bool) {
	for _, dir := range environments {
		if strings.HasPrefix(delta.Path, dir) {
			return proof.Refusal{Path: dir, What: "a virtual environment", Digest: digest(dir)}, true
		}
	}
	if redacted := s.Repo.Secrets.Redact(delta.Path); redacted != delta.Path && !delta.Old.Exists() {
		return proof.Refusal{Path: redacted, What: "a secret in its name", Real: true}, true
	}
	refusal := proof.Refusal{Path: delta.Path, Digest: digest(string(delta.New.ID))}
	var before []byte
	var beforeErr error
	if delta.Old.Regular() {
		before, beforeErr = s.Repo.Blob(delta.Old.ID)
	}
	wasLarge := len(before) > MaxBytes || errors.Is(beforeErr, git.ErrTooLarge)
	original := s.Repo.Secrets.CopyOf(content)
	switch {
	case (tooLarge || len(content) > MaxBytes) && !wasLarge:
		refusal.What = "a file of more than 10 MB"
	case isDump(delta.Path, content):
		refusal.What = "a dump of a process"
	case secret.FillsEnvFile(delta.Path, before, content):
		refusal.What = "a file of variables with their values"
	case original != "":
		refusal.What = "a copy of your " + original
	}
	return refusal, refusal.What != ""
}

// virtualEnvironments returns the folders that the deltas add as Python environments, each with its final slash.
func virtualEnvironments(deltas []git.Delta) []string {
	var dirs []string
	for _, delta := range deltas {
		for _, marker := range []string{"/pyvenv.cfg", "/conda-meta/history"} {
			if dir, isMarker := strings.CutSuffix(delta.Path, marker); isMarker && !delta.Old.Exists() {
				dirs = append(dirs, dir+"/")
			}
		}
	}
	return dirs
}

// isDump reports whether a file is what a crash leaves. It holds a process's memory, with every secret in it.
func isDump(file string, content []byte) bool {
	for _, pattern := range []string{"core.[0-9][0-9]*[0-9]", "vgcore.*", "hs_err_pid*.log", "*.hprof", "*.stackdump"} {
		if matches, _ := path.Match(pattern, path.Base(file)); matches { // the patterns are valid
			return true
		}
	}
	if !bytes.HasPrefix(content, []byte(elf.ELFMAG)) || len(content) < 18 {
		return false
	}
	// The type is a small number in two bytes, of either order.
	return elf.Type(content[16]|content[17]) == elf.ET_CORE
}
