// Package tab totals a restaurant bill.
package tab

import "fmt"

// Cents is an amount of money.
type Cents int64

// Item is a line of a bill.
type Item struct {
	Name  string
	Price Cents
}

// Total returns what the items come to.
func Total(items ...Item) (Cents, error) {
	var total Cents
	for _, item := range items {
		if item.Price < 0 {
			return 0, fmt.Errorf("%s has a negative price", item.Name)
		}
		total += item.Price
	}
	return total, nil
}
