package pack

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"sluice/internal/base/document"
)

// Digest identifies a pack's content as .specops.lock records it: every file's path and bytes, in
// the Unicode order of the paths that JavaScript's localeCompare gives.
func Digest(source document.Source) (string, error) {
	names, err := source.List(".")
	if err != nil {
		return "", fmt.Errorf("list the pack's files: %w", err)
	}
	names = slices.DeleteFunc(names, inGit)
	slices.SortStableFunc(names, collate.New(language.Und).CompareString)
	hash := sha256.New()
	for _, name := range names {
		if err := checkLink(source, name); err != nil {
			return "", err
		}
		content, err := source.ReadFile(name)
		if err != nil {
			return "", fmt.Errorf("read the pack's %s: %w", name, err)
		}
		fmt.Fprintf(hash, "%s\x00%s\x00", name, content)
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil)), nil
}
