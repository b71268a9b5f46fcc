package tab

import (
	"slices"
	"testing"
)

func TestTheFirstPeoplePayTheOddCents(t *testing.T) {
	got, err := Split(1001, 3)
	if want := []Cents{334, 334, 333}; !slices.Equal(got, want) || err != nil {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestASplitNeedsAtLeastOnePerson(t *testing.T) {
	if got, err := Split(1001, 0); err == nil {
		t.Errorf("got %v, want an error", got)
	}
}
