package zerosum

import (
	"math"
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
)

// saddle finds the first cell that is least in its row and greatest in its column.
func saddle(rows, cols int, a []*big.Rat) (row, col int, ok bool) {
	var maximin *big.Rat
	for i := range rows {
		least := a[i*cols]
		for _, v := range a[i*cols:][:cols] {
			if rational.Compare(v, least) < 0 {
				least = v
				if i > 0 && rational.Compare(v, maximin) <= 0 {
					break
				}
			}
		}
		if i == 0 || rational.Compare(least, maximin) > 0 {
			row = i
			maximin = least
		}
	}
	for j := range cols {
		ok = rational.Compare(a[row*cols+j], maximin) == 0
		for i := 0; ok && i < rows; i++ {
			ok = rational.Compare(a[i*cols+j], maximin) <= 0
		}
		if ok {
			return row, j, true
		}
	}
	return 0, 0, false
}

// floatSaddle is saddle in floats. It is not generic, because it runs for every state at every step of a markov
// solve.
func floatSaddle(rows, cols int, a []float64) (row, col int, ok bool) {
	maximin := math.Inf(-1)
	for i := range rows {
		least := math.Inf(1)
		for _, v := range a[i*cols:][:cols] {
			if v < least {
				least = v
				if v <= maximin {
					break
				}
			}
		}
		if least > maximin {
			row = i
			maximin = least
		}
	}
	for j := range cols {
		ok = a[row*cols+j] == maximin
		for i := 0; ok && i < rows; i++ {
			ok = a[i*cols+j] <= maximin
		}
		if ok {
			return row, j, true
		}
	}
	return 0, 0, false
}
