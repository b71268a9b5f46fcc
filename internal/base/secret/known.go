package secret

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
)

// Match is a secret in a text.
type Match struct {
	Text string
	// What says which secret it is, and never shows it.
	What string
	// Real says that it is one of the user's own, and so cannot be made up.
	Real bool
}

// Known holds the secrets that Sluice has seen on this machine. It is safe for concurrent use.
type Known struct {
	mu sync.Mutex
	// unread holds sources that are read when a secret is first looked for, since most commands look for none.
	unread []func()
	values []value
	// files holds the name of each private file by the hash of its content.
	files map[[sha256.Size]byte]string
}

// value is one spelling of a secret.
type value struct {
	text, source string
	// standIn takes its place in a redacted text.
	standIn string
}

// NewKnown returns the secrets in an environment.
func NewKnown(env []string) *Known {
	k := &Known{files: map[[sha256.Size]byte]string{}}
	k.unread = append(k.unread, func() {
		for _, entry := range env {
			name, text, _ := strings.Cut(entry, "=")
			k.add(name, "$"+name, valuesOf(name, text))
		}
	})
	return k
}

// AddFiles adds the secrets in the user's private files and folders, which names returns when they are first needed.
func (k *Known) AddFiles(folder fs.FS, names func() []string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.unread = append(k.unread, func() {
		for _, name := range names() {
			_ = fs.WalkDir(folder, path.Clean(name), func(name string, _ fs.DirEntry, _ error) error {
				k.readFile(folder, name)
				return nil // what cannot be read here reaches no job either
			})
		}
	})
}

func (k *Known) readFile(folder fs.FS, name string) {
	const smallest, largest = 16, 64 << 10 // a larger file is data
	info, err := fs.Stat(folder, name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return
	}
	content, _ := fs.ReadFile(folder, name)
	k.add(name, Mark, valuesInFile(name, string(content)))
	if len(content) >= smallest {
		k.files[sha256.Sum256(content)] = name
	}
}

func (k *Known) add(source, standIn string, texts []string) {
	// The list is replaced and not edited, since readers use it without the lock.
	values := slices.Clone(k.values)
	for _, text := range texts {
		inJSON, _ := json.Marshal(text) //nolint:errchkjson // a string always encodes
		spellings := []string{text, string(inJSON[1 : len(inJSON)-1]), url.QueryEscape(text), inBase64(text)}
		for _, spelling := range spellings {
			values = append(values, value{spelling, source, standIn})
		}
	}
	// The longest goes first, so that nothing is left of a secret that holds another.
	slices.SortStableFunc(values, func(a, b value) int {
		return cmp.Or(len(b.text)-len(a.text), strings.Compare(a.text, b.text))
	})
	k.values = slices.CompactFunc(values, func(a, b value) bool { return a.text == b.text })
}

// inBase64 returns the start of a text's encoding, which is the same whatever follows the text, such as a newline.
func inBase64(text string) string {
	return base64.StdEncoding.EncodeToString([]byte(text[:len(text)/3*3]))
}

func (k *Known) all() []value {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, read := range k.unread {
		read()
	}
	k.unread = nil
	return k.values
}

// Find returns the secrets in a text: the user's own, and whatever has a well-known shape.
func (k *Known) Find(text string) []Match {
	var found []Match
	for _, v := range k.all() {
		if strings.Contains(text, v.text) {
			found = append(found, Match{Text: v.text, What: "a secret from " + v.source, Real: true})
		}
	}
	// A shape goes first, since a whole key is longer than the parts of it that are known.
	return append(shapesIn(text), found...)
}

// CopyOf returns the name of the private file that has this very content, or "".
func (k *Known) CopyOf(content []byte) string {
	k.all()
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.files) == 0 {
		return ""
	}
	return k.files[sha256.Sum256(content)]
}
