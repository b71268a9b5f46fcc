package tab

import "fmt"

// Split divides a total into shares that differ by at most a cent, the larger ones first.
func Split(total Cents, people int) ([]Cents, error) {
	if people < 1 || total < 0 {
		return nil, fmt.Errorf("cannot split %d cents among %d people", total, people)
	}
	shares := make([]Cents, people)
	for i := range shares {
		shares[i] = total / Cents(people)
		if Cents(i) < total%Cents(people) {
			shares[i]++
		}
	}
	return shares, nil
}
