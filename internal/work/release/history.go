package release

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sluice/internal/base/config"
	"sluice/internal/base/document"
	"sluice/internal/base/git"
	"sluice/internal/format/changelog"
	"sluice/internal/state/project"
)

// tagged is a version with the entries that it was the first to hold.
type tagged struct {
	git.Tag
	version changelog.Version
	entries []changelog.Entry
}

// history is what a commit's ancestors say of a project's versions.
type history struct {
	// versions starts with the oldest, and ends with what is not released.
	versions []tagged
	// holder has every ancestor, with the index of the first version that holds it.
	holder map[git.ID]int
	// foreign is a tag after the last version that has a version in another form, such as name@1.2.0.
	foreign string
}

func readHistory(ctx context.Context, p *project.Project, head git.ID) (*history, error) {
	parents, err := p.Repo.Ancestry(ctx, head)
	if err != nil {
		return nil, err
	}
	tags, err := p.Repo.Tags(ctx)
	if err != nil {
		return nil, err
	}
	h := &history{holder: make(map[git.ID]int, len(parents))}
	for _, tag := range tags {
		ours := path.Dir(tag.Name) == path.Clean(p.Dir)
		if v, ok := changelog.ParseVersion(path.Base(tag.Name)); ok && ours && parents[tag.Commit] != nil {
			h.versions = append(h.versions, tagged{Tag: tag, version: v})
		}
	}
	slices.SortFunc(h.versions, func(a, b tagged) int { return a.version.Compare(b.version) })
	h.versions = append(h.versions, tagged{Tag: git.Tag{Commit: head}})
	for i, v := range h.versions {
		for open := []git.ID{v.Commit}; len(open) > 0; open = open[1:] {
			if _, held := h.holder[open[0]]; !held {
				h.holder[open[0]] = i
				open = append(open, parents[open[0]]...)
			}
		}
	}
	for _, tag := range tags {
		at, held := h.holder[tag.Commit]
		if held && at == len(h.versions)-1 && p.Dir == "" && namedVersion().MatchString(tag.Name) {
			h.foreign = tag.Name
		}
	}
	messages, err := p.Repo.Messages(ctx, head,
		"^[[:space:]]*Changelog:", "^[[:space:]]*Breaking: *yes", "^This reverts commit")
	if err != nil {
		return nil, err
	}
	revertedBy := map[git.ID]git.ID{}
	for _, m := range messages {
		match := reverts().FindStringSubmatch(m.Text)
		if match == nil || revertedBy[m.Commit] != "" {
			continue
		}
		// Reverting a merge reverts all that it brought.
		brought := match[1]
		of := parents[git.ID(match[1])]
		if len(of) > 1 {
			brought, err = p.Repo.Run(ctx, "rev-list", match[1], "^"+string(of[0]))
			if err != nil {
				return nil, err
			}
		}
		for commit := range strings.FieldsSeq(brought) {
			revertedBy[git.ID(commit)] = m.Commit
		}
	}
	h.gather(messages, revertedBy, p.Dir)
	return h, nil
}

var namedVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\D+[@_-]v?\d+\.\d+\.\d+$`) })

var reverts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^This reverts commit ([0-9a-f]{40,64})`)
})

// gather takes the messages with the newest first. A change that was reverted before its release is left out.
func (h *history) gather(messages []git.Message, revertedBy map[git.ID]git.ID, project string) {
	type key struct {
		version       int
		section, line string
	}
	at := map[key]int{}
	for _, m := range messages {
		by := revertedBy[m.Commit]
		version := h.holder[m.Commit]
		for _, e := range changelog.InMessage(m.Text, project) {
			// A change's proof and its merge carry the same entry.
			own := &h.versions[version].entries
			k := key{version, e.Section, e.Line}
			if i, seen := at[k]; seen {
				if i >= 0 {
					(*own)[i] = (*own)[i].From(string(m.Commit), m.Written)
				}
				continue
			}
			at[k] = -1
			if by == "" || h.holder[by] != version {
				at[k], *own = len(*own), append(*own, e.From(string(m.Commit), m.Written))
			}
			later := &h.versions[h.holder[by]].entries
			if by != "" && h.holder[by] != version {
				reverted := changelog.Entry{Section: "Changed", Line: "Reverted: " + e.Line}
				*later = append(*later, reverted.From(string(by), m.Written))
			}
		}
	}
	for _, v := range h.versions {
		slices.Reverse(v.entries)
	}
}

// last returns the newest version, or the zero one.
func (h *history) last() tagged {
	if len(h.versions) == 1 {
		return tagged{}
	}
	return h.versions[len(h.versions)-2]
}

// running returns the tag of the newest version that was not taken back, or "".
func (h *history) running(page *changelog.Page, last *state) string {
	for _, v := range slices.Backward(h.versions[:len(h.versions)-1]) {
		if !page.Yanked(v.version) && (last == nil || last.Tag != v.Name || last.Steps[config.Rollback] != ok) {
			return v.Name
		}
	}
	return ""
}

func (h *history) unreleased() []changelog.Entry { return h.versions[len(h.versions)-1].entries }

// page returns the changelog with all entries that it never had.
func (h *history) page(
	ctx context.Context, p *project.Project, source document.Source,
) (page *changelog.Page, added int, err error) {
	page, err = changelog.Open(source)
	if err != nil {
		return nil, 0, err
	}
	// What a person took out stays out.
	earlier, err := p.Repo.WrittenIn(ctx, string(h.versions[len(h.versions)-1].Commit), p.InRepo(page.Name()))
	written := changelog.Marks(earlier)
	for _, v := range h.versions {
		if err == nil {
			var n int
			n, err = page.Add(v.version, v.Date, v.entries, written)
			added += n
		}
	}
	return page, added, err
}

// Changelog is the changelog's unreleased part, with the entries that it was lacking.
type Changelog struct {
	File    string `json:"file"`
	Notes   string `json:"notes"`
	Added   int    `json:"added"`
	Written bool   `json:"written"`
}

// ShowChangelog brings the checkout's changelog up to date with its commits; on disk only with write.
func ShowChangelog(ctx context.Context, p *project.Project, write bool) (shown Changelog, err error) {
	if err := p.NeedRepo(); err != nil {
		return shown, err
	}
	head, err := p.Repo.Resolve("HEAD")
	if head == "" {
		return shown, err
	}
	h, err := readHistory(ctx, p, head)
	if err != nil {
		return shown, err
	}
	update := func() (map[string][]byte, error) {
		folder := document.Folder(p.Root)
		page, added, err := h.page(ctx, p, folder)
		if err != nil {
			return nil, err
		}
		shown.Notes, _ = page.Under(changelog.Version{})
		shown.File = page.Name()
		content, err := page.Bytes()
		if shown.Added = added; !page.Edited() {
			return nil, err
		}
		return map[string][]byte{page.Name(): content}, err
	}
	if !write {
		_, err = update()
		return shown, err
	}
	written, err := p.EditFiles(update)
	shown.Written = len(written) > 0
	return shown, err
}
