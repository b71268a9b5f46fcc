package release

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/base/stack"
	"sluice/internal/format/changelog"
	"sluice/internal/state/project"
)

// draft is the next version, not yet committed.
type draft struct {
	Outcome
	target  project.Target
	number  changelog.Version
	page    *changelog.Page
	history *history
}

func draftRelease(ctx context.Context, p *project.Project, target project.Target, named string) (d draft, err error) {
	d = draft{target: target, Outcome: Outcome{State: "nothing"}}
	view, err := p.At(target.Commit)
	if err != nil {
		return d, err
	}
	settings, err := view.Settings()
	if err != nil {
		return d, err
	}
	d.history, err = readHistory(ctx, p, target.Commit)
	if err != nil {
		return d, err
	}
	if _, err := changelogRoute(p, target.Commit); err != nil {
		return d, err
	}
	page, _, err := d.history.page(ctx, p, view.Files)
	if err != nil {
		return d, err
	}
	last := d.history.last()
	_, entries := page.Under(changelog.Version{})
	d.Previous = last.Name
	if len(entries) == 0 && named == "" {
		return d, nil
	}
	if d.history.foreign != "" && named == "" {
		message := fmt.Sprintf("there are tags such as %s, in a form that Sluice does not count from",
			d.history.foreign)
		const fix = "release with the tool that made them, or name the version: sluice release VERSION"
		return d, finding.New("other_tags", message, fix)
	}
	// A breaking change counts also if its line was reworded or taken out.
	for _, e := range d.history.unreleased() {
		if e.Breaking {
			entries = append(entries, e)
		}
	}
	d.number = last.version.Next(entries)
	if named != "" {
		var ok bool
		d.number, ok = changelog.ParseVersion(named)
		if !ok || d.number.Compare(last.version) <= 0 {
			message := fmt.Sprintf("%q is no version after %s", named, last.version)
			fix := "name a higher one, such as " + last.version.Next(entries).String()
			return d, finding.Usage("bad_version", message, fix)
		}
	}
	d.Tag = "v" + d.number.String()
	if last.Name != "" && !strings.HasPrefix(path.Base(last.Name), "v") {
		d.Tag = d.number.String()
	}
	d.Tag = p.InRepo(d.Tag)
	taken, _ := p.Repo.Resolve(git.TagRefs + d.Tag)
	if taken != "" { // the tag would then fail too
		message := fmt.Sprintf("the tag %s exists, and %s does not hold it", d.Tag, target.Branch)
		return d, finding.New("tag_exists", message, "merge it, or name another version")
	}
	if named == "" && page.Has(d.number) {
		message := fmt.Sprintf("the changelog has %s, and no tag of it is on %s", d.number, target.Branch)
		const fix = "fetch the tags, or name the version to release"
		return d, finding.New("version_untagged", message, fix).At(page.Name(), 0)
	}
	if err := page.Release(d.number, time.Now().Format(time.DateOnly), last.Name, d.Tag); err != nil {
		return d, err
	}
	d.Notes, _ = page.Under(d.number)
	d.State = "preview"
	d.NextCommand = strings.TrimSpace("sluice release "+named) + " --yes"
	for _, step := range settings.Release.Forward() {
		d.Steps = append(d.Steps, Step{Name: step.Name})
	}
	d.page = page
	d.Findings = staleManifests(view, d.number)
	return d, nil
}

// staleManifests names the manifests that state another version than the one to release.
func staleManifests(view *project.View, number changelog.Version) (found finding.List) {
	stated := regexp.MustCompile(`(?m)^(?:version|\s{0,4}"version")\s*[:=]\s*"([^"]+)"`)
	for _, manifest := range stack.PackageFiles() {
		name := manifest.Name
		text, _ := view.Text(name) // most projects lack it
		match := stated.FindStringSubmatch(text)
		if match != nil && match[1] != number.String() && !strings.HasPrefix(match[1], "0.0.0") {
			message := fmt.Sprintf("this says %s, and a release does not edit it", match[1])
			fix := fmt.Sprintf("if it should say %s, commit that before you release", number)
			found = append(found, finding.Warn("manifest_version", message, fix).At(name, 0))
		}
	}
	return found
}
