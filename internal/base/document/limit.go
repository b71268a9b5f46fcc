package document

import (
	"fmt"

	"sluice/internal/base/finding"
)

// TooLarge returns the finding for a file that is beyond one of its reader's limits.
func TooLarge(name string, line int, why, fix string) finding.Finding {
	return finding.New("too_large", why, fix).At(name, line)
}

// Within returns a finding if the text is larger than some megabytes.
func (d *Document) Within(megabytes int, fix string) error {
	if len(d.Text) > megabytes<<20 {
		return TooLarge(d.Name, 0, fmt.Sprintf("this file is larger than %d MB", megabytes), fix)
	}
	return nil
}
