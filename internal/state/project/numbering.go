package project

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"sluice/internal/base/document"
)

// Numbering hands out ids that no branch or checkout has, and that were never handed out before.
// Use it within EditFiles.
type Numbering struct {
	texts   []string
	scanned map[string]bool
	file    string
	series  string // the file that the ids are for
	issued  issued
}

// issued holds the highest number handed out, by file and prefix. It covers work that is stashed or was dropped.
type issued struct {
	Version int            `json:"version"`
	Highest map[string]int `json:"highest"`
}

// Numbering reads every version of the files that hold ids, named from the checkout's root. Further ids that
// are taken stand in also.
func (p *Project) Numbering(ctx context.Context, files []string, also ...string) (*Numbering, error) {
	n := &Numbering{texts: also, scanned: map[string]bool{}, series: files[0], issued: issued{1, map[string]int{}}}
	read := func(source document.Source, name string) {
		doc, err := document.Read(source, name)
		if err == nil { // what cannot be read holds no ids
			n.texts = append(n.texts, doc.Text)
		}
	}
	if p.Repo == nil {
		for _, name := range files {
			read(document.Folder(p.Root), name)
		}
		return n, nil
	}
	checkouts, err := p.Repo.Checkouts(ctx)
	branches, branchesErr := p.Repo.Branches(ctx)
	if err := errors.Join(err, branchesErr); err != nil {
		return nil, fmt.Errorf("look for ids on other branches: %w", err)
	}
	for _, name := range files {
		for _, checkout := range checkouts {
			read(document.Folder(checkout.Dir), name)
		}
		versions, err := p.Repo.InEach(ctx, branches, name)
		if err != nil {
			return nil, fmt.Errorf("look for ids in %s: %w", name, err)
		}
		for _, version := range slices.Compact(slices.Sorted(slices.Values(versions))) {
			if version != "" {
				content, _ := p.Repo.Blob(version)
				read(document.Overlay{Files: map[string][]byte{name: content}}, name)
			}
		}
	}
	n.file = filepath.Join(p.Store.Dir, "ids.json")
	content, err := os.ReadFile(n.file)
	if err == nil {
		_ = json.Unmarshal(content, &n.issued) // the files alone still give an unused id
	}
	return n, nil
}

// Next returns an unused id that starts with a prefix such as "REQ-".
func (n *Numbering) Next(prefix string) string {
	key := n.series + ":" + prefix
	if !n.scanned[prefix] {
		n.scanned[prefix] = true
		pattern := regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(prefix) + `([0-9]{1,9})\b`)
		for _, text := range n.texts {
			for _, match := range pattern.FindAllStringSubmatch(text, -1) {
				number, _ := strconv.Atoi(match[1])
				n.issued.Highest[key] = max(n.issued.Highest[key], number)
			}
		}
	}
	n.issued.Highest[key]++
	return fmt.Sprintf("%s%03d", prefix, n.issued.Highest[key])
}

// Keep notes the ids that were handed out.
func (n *Numbering) Keep() error {
	if n.file == "" || len(n.scanned) == 0 {
		return nil
	}
	content, err := document.JSON(n.issued)
	if err != nil {
		return fmt.Errorf("encode the issued ids: %w", err)
	}
	return document.WriteAtomic(n.file, content, false)
}
