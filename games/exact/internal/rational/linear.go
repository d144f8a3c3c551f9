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

// Simplest returns the fraction of least denominator from low to high, where 0 ≤ low ≤ high.
func Simplest(low, high *big.Rat) *big.Rat {
	whole := new(big.Rat).SetInt(new(big.Int).Quo(low.Num(), low.Denom()))
	if low.IsInt() {
		return whole
	}
	if next := new(big.Rat).Add(whole, big.NewRat(1, 1)); next.Cmp(high) <= 0 {
		return next
	}
	var a, b big.Rat
	rest := Simplest(a.Inv(a.Sub(high, whole)), b.Inv(b.Sub(low, whole)))
	return whole.Add(whole, rest.Inv(rest))
}
