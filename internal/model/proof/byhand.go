package proof

import (
	"encoding/json"

	"sluice/internal/base/document"
	"sluice/internal/base/finding"
)

// ByHandDir is where a project notes the requirements that a person marked as done.
const ByHandDir = ".sluice/by-hand"

// ByHandPath returns a requirement's note, relative to the project.
func ByHandPath(id string) string { return ByHandDir + "/" + id + ".json" }

// ByHand is a person's word that one wording of a requirement is done. It proves nothing, and is
// kept so that a later wording shows as stale.
type ByHand struct {
	Version     int    `json:"version"`
	Requirement string `json:"requirement"`
	Hash        string `json:"hash"`
	By          string `json:"by,omitempty"`
}

// File returns the note's path and content.
func (b ByHand) File() (name string, content []byte, err error) {
	b.Version = byHandVersion
	content, err = document.JSON(b)
	return ByHandPath(b.Requirement), content, err
}

// ReadByHand reads a requirement's note. A missing one gives fs.ErrNotExist.
func ReadByHand(source document.Source, id string) (ByHand, error) {
	var b ByHand
	doc, err := document.Read(source, ByHandPath(id))
	if err != nil {
		return b, err
	}
	if err := json.Unmarshal([]byte(doc.Text), &b); err != nil || b.Version != byHandVersion || b.Requirement != id {
		return b, finding.New("bad_proof", "this Sluice cannot read this as a note that "+id+" is done",
			"restore it from git, or delete it and run `sluice done "+id+"`").At(doc.Name, 1)
	}
	return b, nil
}

// byHandVersion is the format of these files.
const byHandVersion = 1
