package rational

import (
	"fmt"
	"math/big"
	"testing"
)

func TestStandardize(t *testing.T) {
	values := []*big.Rat{big.NewRat(1, 2), big.NewRat(-1, 6), big.NewRat(3, 2)}
	integers, offset, unit := Standardize(values, 0)
	if got := fmt.Sprint(&integers[0], &integers[1], &integers[2], offset, unit); got != "2 0 5 -1/6 1/3" {
		t.Error(got)
	}
	if integers, _, _ := Standardize(values, 2); integers != nil {
		t.Error("the denominator 6 fits 2 bits")
	}
}
