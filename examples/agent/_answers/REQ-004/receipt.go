package tab

import (
	"fmt"
	"strings"
)

// Receipt returns the total of the items and each person's share of it.
func Receipt(people int, items ...Item) (string, error) {
	total, err := Total(items...)
	if err != nil {
		return "", err
	}
	shares, err := Split(total, people)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Total: %s\n", total)
	for i, share := range shares {
		fmt.Fprintf(&text, "Person %d: %s\n", i+1, share)
	}
	return text.String(), nil
}
