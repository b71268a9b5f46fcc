package tab

import "fmt"

// String returns the amount with two decimal places.
func (c Cents) String() string {
	sign, whole, part := "", int64(c/100), int64(c%100)
	if c < 0 {
		sign, whole, part = "-", -whole, -part
	}
	return fmt.Sprintf("%s%d.%02d", sign, whole, part)
}
