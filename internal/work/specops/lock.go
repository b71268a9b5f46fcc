package specops

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// LockFile lists a project's packs.
const LockFile = ".specops.lock"

// Entry is an installed pack, as the lock has it.
type Entry struct {
	Repo       string            `json:"repo"`
	PackRoot   string            `json:"pack_root,omitempty"` // a folder, in place of Repo
	Version    string            `json:"version"`
	Commit     string            `json:"commit"`
	Digest     string            `json:"digest,omitempty"`
	PackID     string            `json:"pack_id"`
	Alias      string            `json:"name,omitempty"` // where another pack has the same id
	IDPrefix   string            `json:"id_prefix,omitempty"`
	ExpandedAt string            `json:"expanded_at"`
	Vars       map[string]string `json:"vars"`
}

// Name tells the pack from the project's others.
func (e Entry) Name() string { return cmp.Or(e.Alias, e.PackID) }

type lock struct {
	Version     int     `json:"specops_version"`
	CsdaVersion string  `json:"csda_version,omitempty"`
	Packs       []Entry `json:"packs"`
}

// Installed returns the packs in a project's lock, without any password. It need not have a lock.
func Installed(source document.Source) ([]Entry, error) {
	l, err := readLock(source)
	return l.public().Packs, err
}

func readLock(source document.Source) (lock, error) {
	l := lock{Version: 1}
	if err := readJSON(source, LockFile, &l); err != nil {
		return lock{}, err
	}
	if l.Version != 1 {
		return lock{}, finding.New("bad_lock",
			fmt.Sprintf("this Sluice reads version 1 of the lock, and this is version %d", l.Version),
			"upgrade Sluice").At(LockFile, 1)
	}
	listed := l.Packs
	l.Packs = nil
	for _, e := range listed {
		if fault := e.check(); fault != nil {
			return lock{}, finding.New(fault.Code, fault.Message, "restore the file from git").At(LockFile, 0)
		}
		l.add(e)
	}
	return l, nil
}

// readJSON leaves the value alone if there is no such file.
func readJSON[T any](source document.Source, name string, into *T) error {
	doc, err := document.Read(source, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(doc.Text), into); err != nil {
		line, why := 1, err.Error()
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line = doc.LineAt(int(syntax.Offset) - 1)
		} else if kind, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			line = doc.LineAt(int(kind.Offset) - 1)
			why = fmt.Sprintf("%s cannot be this %s", cmp.Or(kind.Field, "the whole"), kind.Value)
		}
		return finding.New("bad_lock", "cannot be read: "+why,
			cmp.Or(doc.PasteFix(line), "restore the file from git")).At(name, line)
	}
	return nil
}

func (l lock) public() lock {
	l.Packs = append([]Entry{}, l.Packs...)
	for i := range l.Packs {
		l.Packs[i].Repo = withoutSecrets(l.Packs[i].Repo)
	}
	return l
}

// add lists a pack under a name of its own, and returns its index. The name is a folder's too.
func (l *lock) add(e Entry) int {
	taken := func(other Entry) bool {
		a := strings.ToLower(e.Name() + "/")
		b := strings.ToLower(other.Name() + "/")
		return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
	}
	from := strings.TrimSuffix(path.Base(cmp.Or(withoutSecrets(e.Repo), e.PackRoot)), ".git")
	alias := strings.Trim(regexp.MustCompile(`[^\w-]+`).ReplaceAllString(from+"-"+e.PackID, "-"), "-")
	for n := 1; slices.ContainsFunc(l.Packs, taken); n++ {
		e.Alias = alias
		if n > 1 {
			e.Alias = fmt.Sprintf("%s-%d", alias, n)
		}
	}
	l.Packs = append(l.Packs, e)
	return len(l.Packs) - 1
}

// choose returns the indices of the packs that a name selects; of all, if it is empty.
func (l lock) choose(name string) ([]int, error) {
	var named, sameID []int
	var names []string
	for i, e := range l.Packs {
		names = append(names, e.Name())
		if name == "" || e.Name() == name {
			named = append(named, i)
		} else if e.PackID == name {
			sameID = append(sameID, i)
		}
	}
	switch {
	case len(named) > 0:
		return named, nil
	case len(sameID) == 1:
		return sameID, nil
	case len(names) == 0:
		return nil, finding.New("no_packs", "this project has no packs",
			"add one: sluice specops add --pack-repo URL --pack-version TAG --pack ID")
	}
	return nil, finding.New("unknown_pack", fmt.Sprintf("no pack here has the name %q", name),
		"name one of: "+strings.Join(names, ", "))
}

// check refuses what git could take for an option or a command, and names that lead elsewhere.
func (e Entry) check() *finding.Finding {
	matches := func(pattern, text string) bool { return regexp.MustCompile(pattern).MatchString(text) }
	folder := func(name string) bool { return matches(`^[\pL\pN_][\pL\pN_. @+-]*(/[\pL\pN_][\pL\pN_. @+-]*)*$`, name) }
	refuse := func(code, what, value, fix string) *finding.Finding {
		return new(finding.Usage(code, fmt.Sprintf("%q cannot be %s", value, what), fix))
	}
	switch {
	case !folder(e.PackID):
		return refuse("bad_pack_id", "a pack's id", e.PackID,
			"name the folder that holds pack.yaml, from the repository's root, as in backend")
	case !folder(e.Name()):
		return refuse("bad_pack_id", "a pack's name", e.Name(), "use letters, digits and hyphens")
	case !matches(`^([A-Z][A-Z0-9]*)?$`, e.IDPrefix):
		return refuse("bad_id_prefix", "an id prefix", e.IDPrefix, "use letters and digits, as in AUTH")
	case e.Repo == "" && e.PackRoot != "":
		return nil
	case matches(`^$|^\s|^-|^[^/]*@-|://([^/]*@)?-|^[\w+.-]*::|[[:cntrl:]]`, e.Repo),
		matches(`^[\w+.-]+://`, e.Repo) && !matches(`^(https?|ssh|git|file|git\+ssh)://`, e.Repo):
		return refuse("bad_pack_repo", "a pack's repository", withoutSecrets(e.Repo),
			"give an https, ssh, git or file address, or a path")
	case !matches(`^\w[\w./+@-]*$`, e.Version) || strings.Contains(e.Version, ".."):
		return refuse("bad_pack_version", "a pack's version", e.Version, "name a tag, a branch or a commit")
	case !matches(`^[0-9a-f]*$`, e.Commit):
		return refuse("bad_pack_version", "a commit", e.Commit, "give its id in hexadecimal")
	}
	return nil
}
