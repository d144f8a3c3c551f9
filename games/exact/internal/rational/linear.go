package rational

import (
	"math/big"
	"slices"
)

// Solve returns a solution of linear equations, each a row of coefficients that ends in its right-hand side, or nil if
// there is none. Unknowns that the equations leave free are taken from guess. It changes neither argument.
func Solve(equations [][]*big.Rat, guess []*big.Rat) (x []*big.Rat, unique bool) {
	rows := slices.Clone(equations)
	var pivots []int // by row, its column
	for column := range guess {
		rank := len(pivots)
		found := slices.IndexFunc(rows[rank:], func(row []*big.Rat) bool { return row[column].Sign() != 0 })
		if found < 0 {
			continue
		}
		rows[rank], rows[rank+found] = rows[rank+found], rows[rank]
		for i := rank + 1; i < len(rows); i++ {
			rows[i] = Eliminate(rows[i], rows[rank], column)
		}
		pivots = append(pivots, column)
	}
	for _, row := range rows[len(pivots):] {
		if row[len(guess)].Sign() != 0 {
			return nil, false
		}
	}
	x = slices.Clone(guess)
	for i, column := range slices.Backward(pivots) {
		rest := Dot(x[column+1:], rows[i][column+1:])
		x[column] = rest.Quo(rest.Sub(rows[i][len(x)], rest), rows[i][column])
	}
	return x, len(pivots) == len(x)
}

// Eliminate returns a row less the multiple of a pivot row that makes it 0 in a column.
func Eliminate(row, pivot []*big.Rat, column int) []*big.Rat {
	factor := new(big.Rat).Quo(row[column], pivot[column])
	result := make([]*big.Rat, len(row))
	for i := range row {
		term := new(big.Rat).Mul(factor, pivot[i])
		result[i] = term.Sub(row[i], term)
	}
	return result
}

// Dot returns the sum of a[i]·b[i] over the length of a.
func Dot(a, b []*big.Rat) *big.Rat {
	var sum, term big.Rat
	for i, x := range a {
		if x.Sign() != 0 {
			sum.Add(&sum, term.Mul(x, b[i]))
		}
	}
	return &sum
}
