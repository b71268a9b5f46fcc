package gate

import (
	"bytes"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/model/proof"
)

// withheldSecretFault returns an error if tests fail or skip on the base and ask for a secret that they did
// not get. They would pass for the user, and silently drop out of the proof.
func (s *Suite) withheldSecretFault(base Run) error {
	failed := base.Tests.Where(func(test Test) bool { return !base.Passed(test) })
	if len(failed) == 0 || failed.AreUnnamed() || len(base.Result.Secrets) == 0 {
		return nil
	}
	files, err := s.evidence.Files(s.evidence.Base)
	if err != nil {
		return err
	}
	for _, file := range s.FilesOnBase() {
		content, _ := files.ReadFile(file) // what cannot be read asks for nothing
		isNamed := func(name string) bool { return bytes.Contains(content, []byte(name)) }
		at := slices.IndexFunc(base.Result.Secrets, isNamed)
		if at < 0 {
			continue
		}
		name := base.Result.Secrets[at]
		held := failed.Where(func(test Test) bool { return seemsToHold(file, content, test) })
		if len(held) > 0 {
			return secretWithheld(s.evidence.Settings, file, name, len(held.Where(base.Failed)) > 0)
		}
		if !s.runsAlone(file) {
			s.adviseToPass(file, name)
		}
	}
	return nil
}

func seemsToHold(file string, content []byte, test Test) bool {
	if test.File != "" {
		return test.File == file
	}
	return mentions(content, test.Case) || strings.Contains(test.ID(), file)
}

// adviseToPass notes a withheld variable that a helper of the tests reads, where some tests did not pass.
func (s *Suite) adviseToPass(helper, name string) {
	advice := fmt.Sprintf("Some tests fail or skip, and %s reads %s, which was withheld as a secret. "+
		"If they need it, add pass_env = [%[2]q] under [sandbox].", helper, name)
	s.evidence.Note(func(r *proof.Report) {
		if !slices.Contains(r.Advice, advice) {
			r.Advice = append(r.Advice, advice)
		}
	})
}

func secretWithheld(settings *config.Settings, file, name string, fails bool) error {
	what := "skips tests"
	if fails {
		what = "fails"
	}
	message := fmt.Sprintf("%s %s in a clean room and uses %s, which was withheld as a secret", file, what, name)
	fix := fmt.Sprintf("add pass_env = [%q] under [sandbox], or unset the variable to run without that test", name)
	return settings.Fault("sandbox", "secret_withheld", message, fix)
}

// missingFile matches how Node, Python, Go, Java and shells name a file that is not there.
var missingFile = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)no such file or directory[^'\n]*'([^'\n]+)'` +
		`|([^\s:'"]+)'?:? \(?no such file or directory`)
})

// ignoredFileFault returns an error if tests fail on the base for a file that only the user's checkout has. They
// would pass for the user, and drop out of the proof.
func (s *Suite) ignoredFileFault(base Run) error {
	e := s.evidence
	for _, test := range base.Tests.Where(base.Failed) {
		match := missingFile().FindStringSubmatch(test.Detail)
		if match == nil {
			continue
		}
		files, err := e.Files(e.realBase)
		if err != nil {
			return err
		}
		accepted, err := e.acceptedFailures(e.realBase)
		if err != nil {
			return err
		}
		file := path.Clean(match[1] + match[2])
		onlyInCheckout := filepath.IsLocal(file) && !files.Exists(file) && document.Folder(e.Project.Root).Exists(file)
		if onlyInCheckout && !accepted[test.Label] {
			message := fmt.Sprintf("%s fails in a clean room, as it reads %s, which is not committed", test.Label, file)
			fix := fmt.Sprintf("commit the file, add copy = [%q] under [workspace], "+
				"or accept the failure with `sluice adopt`", file)
			return e.Settings.Fault("workspace.copy", "file_not_committed", message, fix)
		}
	}
	return nil
}
