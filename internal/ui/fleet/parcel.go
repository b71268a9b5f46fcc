// Package fleet runs jobs on other machines. Temporal queues, retries and cancels them, and is told
// only their names: all that a job holds travels as commits through a git remote.
package fleet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"sluice/internal/base/finding"
	"sluice/internal/base/git"
	"sluice/internal/run/job"
)

// On the remote, a checkout's refs lie under namespace and its own name. Each job has a folder there, with an
// order and then a reply. The base stays while a run lasts, so that git sends only what is new.
const (
	namespace = "refs/sluice-fleet/"
	orderRef  = "/order"
	replyRef  = "/reply"
	baseRef   = "/base/main"
)

// protocol is the version of orders and replies.
const protocol = 1

// order is a job, with the texts that its own JSON leaves out.
type order struct {
	Job    job.Job           `json:"job"`
	Prompt string            `json:"prompt"`
	Files  map[string]string `json:"files"`
	// Copies names what the user has of workspace.copy. It is not sent, and a worker needs its own.
	Copies []string `json:"copies"`
}

// reply is what came of an order.
type reply struct {
	// ID and Call are the order's, so that the reply can be kept by a run that did not give it.
	ID     string     `json:"id"`
	Call   *job.Call  `json:"call"`
	Result job.Result `json:"result"`
	Worker string     `json:"worker"`
	// Logs holds a call's files by their suffix. It is nil for a call that never started.
	Logs map[string][]byte `json:"logs"`
}

var logSuffixes = []string{".prompt.md", ".md", ".raw", ".err"}

type parcel[T any] struct {
	Version int `json:"version"`
	Content T   `json:"content"`
}

const parcelFile = "parcel.json"

// pack returns a commit that holds a value, and brings along the commits that it names.
func pack[T order | reply](repo *git.Repo, content T, commits ...git.ID) (git.ID, error) {
	data, err := json.Marshal(parcel[T]{protocol, content})
	if err != nil {
		return "", fmt.Errorf("encode a parcel: %w", err)
	}
	tree, err := repo.Put("", parcelFile, data)
	if err != nil {
		return "", fmt.Errorf("store a parcel: %w", err)
	}
	slices.Sort(commits)
	return repo.Scratch(tree, slices.DeleteFunc(slices.Compact(commits), func(id git.ID) bool { return id == "" })...)
}

func unpack[T order | reply](repo *git.Repo, commit git.ID) (T, error) {
	var p parcel[T]
	files, err := repo.Files(commit, "")
	if err != nil {
		return p.Content, fmt.Errorf("open a parcel: %w", err)
	}
	data, err := files.ReadFile(parcelFile)
	err = cmp.Or(err, json.Unmarshal(data, &p))
	if p.Version != protocol && p.Version != 0 {
		message := fmt.Sprintf("the other side speaks version %d, and this one %d", p.Version, protocol)
		err = finding.Usage("fleet_version", message, "install the same sluice-fleet everywhere")
	}
	return p.Content, err
}
