package record

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"sluice/internal/base/config"
	"sluice/internal/model/change"
)

// Projects in one repository share its branches and its record, and may use the same ids. So a change gets a
// namespace, made from its project's folder, wherever its plain id is taken or is likely to be.

func keyOf(id, namespace string) string { return change.Name{ID: id, Namespace: namespace}.Key() }

// namespaceOf spells a project's folder as one word that branches and files can be named with.
func namespaceOf(project string) string {
	word := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '-' || r == '_' {
			return r
		}
		return '-'
	}, strings.ToLower(project))
	if word == project && word != "" {
		return word
	}
	sum := sha256.Sum256([]byte(project))
	return fmt.Sprintf("%s-%x", cmp.Or(strings.Trim(word, "-"), "root"), sum[:2])
}

// namespaceFor returns the namespace that this project's change with an id has, or would be given.
func (s *Store) namespaceFor(id string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if namespace, known := s.namespaces[id]; known {
		return namespace
	}
	namespace := namespaceOf(s.project)
	if _, exists := s.projectOf(keyOf(id, namespace)); !exists {
		owner, taken := s.projectOf(id)
		if taken && owner == s.project || !taken && !s.sharesRepository() {
			namespace = ""
		}
	}
	s.namespaces[id] = namespace
	return namespace
}

// projectOf returns the project whose record lies under a key, if there is one.
func (s *Store) projectOf(key string) (project string, exists bool) {
	for _, name := range []string{ownCopy, recordFile} {
		var owner struct {
			Project string `json:"project"`
		}
		data, err := os.ReadFile(filepath.Join(s.Folder(key), name))
		if err == nil && json.Unmarshal(data, &owner) == nil {
			return owner.Project, true
		}
	}
	return "", false
}

// hasNeighbours reports whether this project lies in a sub-folder and the repository has another. Teammates who
// work on the other one then push no branch under a name that is used here.
func (s *Store) hasNeighbours() bool {
	if s.project == "" {
		return false
	}
	files, _ := s.repo.Tracked(context.Background(), s.repo.Top) // a broken index fails the run elsewhere
	for _, file := range files {
		if path.Base(file) == config.FileName && file != path.Join(s.project, config.FileName) {
			return true
		}
	}
	return false
}

// loggedAs returns the key of a change that this store has read, and any other name as it is.
func (s *Store) loggedAs(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return keyOf(name, s.namespaces[name])
}
