package release

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/state/project"
	"sluice/internal/state/record"
)

// What is known of a step.
const (
	started = "started"
	ok      = "ok"
	ko      = "ko"
)

// state is the record of a project's latest release. A step is noted before it starts and after it ends.
type state struct {
	Version int    `json:"version"`
	Tag     string `json:"tag"`
	Number  string `json:"number"`
	Notes   string `json:"notes"`
	// Previous is the tag that was in production before it.
	Previous string `json:"previous"`
	Branch   string `json:"branch"`
	// Commit is Base with the changelog.
	Base    git.ID            `json:"base"`
	Commit  git.ID            `json:"commit"`
	Changes []string          `json:"changes"`
	Steps   map[string]string `json:"steps"`
	Hotfix  string            `json:"hotfix,omitempty"`
	Closed  bool              `json:"closed"`
}

// outdatedBy reports whether a release failed short of production, and its branch has since moved on.
func (s *state) outdatedBy(tip git.ID) bool {
	failed := false
	for _, result := range s.Steps {
		failed = failed || result == ko
	}
	return failed && s.Steps[config.Promote] == "" && s.Steps[config.Observe] == "" && tip != s.Base
}

func recordDir(p *project.Project) string {
	return filepath.Join(p.Store.Dir, "releases", url.PathEscape("@"+p.Dir))
}

// heldRef keeps git from pruning a release's commit before it is tagged.
func heldRef(p *project.Project) string { return fmt.Sprintf("refs/sluice-release/%x", "@"+p.Dir) }

func load(p *project.Project) (*state, error) {
	file := filepath.Join(recordDir(p), "release.json")
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var s state
	if err != nil || json.Unmarshal(content, &s) != nil || s.Version != record.Version || s.Steps == nil {
		const message = "this Sluice cannot read the record of the last release"
		const fix = "install a newer Sluice; or see what runs in production, and delete the file"
		return nil, finding.New("bad_record", message, fix).At(file, 0)
	}
	return &s, nil
}

func (s *shipment) save() error {
	s.state.Version = record.Version
	content, err := document.JSON(s.state)
	if err != nil {
		return err
	}
	return document.WriteAtomic(filepath.Join(recordDir(s.project), "release.json"), content, true)
}

// Unfinished warns of a release that stopped on its way.
func Unfinished(p *project.Project) finding.List {
	if p.Store == nil {
		return nil
	}
	last, _ := load(p) // `release` reports a record that cannot be read
	if last == nil || last.Closed {
		return nil
	}
	message := "the release of " + last.Tag + " is not finished"
	return finding.List{finding.Warn("release_unfinished", message, "`sluice release` says where it stands")}
}
