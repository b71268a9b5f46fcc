// Package tab totals a restaurant bill.
package tab

import "fmt"

// Cents is an amount of money.
type Cents int64

// Item is a line of a bill.
type Item struct {
	Name  string
	Price Cents

	voucher bool
}

// Voucher returns an item that takes its value off the bill.
func Voucher(value Cents) Item { return Item{Name: "voucher", Price: value, voucher: true} }

// Total returns what the items come to.
func Total(items ...Item) (Cents, error) {
	var total Cents
	for _, item := range items {
		if item.Price < 0 {
			return 0, fmt.Errorf("%s has a negative price", item.Name)
		}
		if item.voucher {
			total -= item.Price
		} else {
			total += item.Price
		}
	}
	return max(total, 0), nil
}
