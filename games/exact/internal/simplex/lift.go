package simplex

import (
	"context"
	"errors"
	"math/big"
	"math/bits"
)

// prime is the largest below 2^62. A matrix that is singular only
// modulo it costs time, not truth: the caller pivots instead.
const prime = 1<<62 - 57

var errSingular = errors.New("singular basis")

// solveBasis returns the primal and dual solutions of a basis by p-adic lifting
// (Dixon 1982): one inversion modulo a prime, then a matrix product for each digit.
func (p Program) solveBasis(ctx context.Context, basis Basis, maxBits int) (x, y Vector, err error) {
	primal, dual, err := p.systems(ctx, basis)
	if err != nil {
		return x, y, err
	}
	if x, err = primal.lift(ctx, maxBits); err != nil {
		return x, y, err
	}
	if y, err = dual.lift(ctx, maxBits); err != nil {
		return x, y, err
	}
	return x.spread(basis.Cols, len(p.C)), y.spread(basis.Rows, len(p.B)), nil
}

func (p Program) systems(ctx context.Context, basis Basis) (primal, dual system, err error) {
	k, n := len(basis.Cols), len(p.C)
	primal = system{a: make([]*big.Int, k*k), b: make([]*big.Int, k)}
	dual = system{a: make([]*big.Int, k*k), b: make([]*big.Int, k), inverse: make([]uint64, k*k)}
	for i, row := range basis.Rows {
		primal.b[i], dual.b[i] = &p.B[row], &p.C[basis.Cols[i]]
		for j, col := range basis.Cols {
			primal.a[i*k+j], dual.a[j*k+i] = &p.A[row*n+col], &p.A[row*n+col]
		}
	}
	if primal.inverse, err = invert(ctx, primal.a, k); err != nil {
		return primal, dual, err
	}
	for at, v := range primal.inverse {
		dual.inverse[at%k*k+at/k] = v
	}
	return primal, dual, nil
}

func (v Vector) spread(places []int, n int) Vector {
	wide := Vector{make([]big.Int, n), v.Den}
	for i, place := range places {
		wide.Num[place].Set(&v.Num[i])
	}
	return wide
}

// mulAdd is a·b + c modulo the prime.
func mulAdd(a, b, c uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	lo, carry := bits.Add64(lo, c, 0)
	_, rem := bits.Div64(hi+carry, lo, prime)
	return rem
}

// invert is Gauss–Jordan elimination in place, modulo the prime.
func invert(ctx context.Context, a []*big.Int, k int) ([]uint64, error) {
	modulus, scratch := big.NewInt(prime), new(big.Int)
	cells := make([]uint64, k*k)
	for i, v := range a {
		cells[i] = scratch.Mod(v, modulus).Uint64()
	}
	swaps := make([]int, k)
	for c := range k {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r := c
		for r < k && cells[r*k+c] == 0 {
			r++
		}
		if r == k {
			return nil, errSingular
		}
		swaps[c] = r
		source := cells[c*k:][:k]
		for j := range source {
			source[j], cells[r*k+j] = cells[r*k+j], source[j]
		}
		reciprocal := scratch.ModInverse(scratch.SetUint64(source[c]), modulus).Uint64()
		source[c] = 1
		for j, v := range source {
			source[j] = mulAdd(v, reciprocal, 0)
		}
		for i := range k {
			row := cells[i*k:][:k]
			if i == c || row[c] == 0 {
				continue
			}
			factor := prime - row[c]
			row[c] = 0
			for j, v := range source {
				row[j] = mulAdd(factor, v, row[j])
			}
		}
	}
	for c := k - 1; c >= 0; c-- {
		for i := range k {
			cells[i*k+c], cells[i*k+swaps[c]] = cells[i*k+swaps[c]], cells[i*k+c]
		}
	}
	return cells, nil
}

// A system is a·x = b, with the inverse of a modulo the prime.
type system struct {
	a, b    []*big.Int
	inverse []uint64
}

// lift gathers digits of x until they spell fractions that solve the system, so a
// short answer comes quickly however large the determinant is.
func (s system) lift(ctx context.Context, maxBits int) (Vector, error) {
	k := len(s.b)
	base, power := big.NewInt(prime), big.NewInt(1)
	rest, digits, x := make([]big.Int, k), make([]big.Int, k), make([]big.Int, k)
	residues, words, short := make([]uint64, k), make([]uint64, k), shortCells(s.a)
	for i, v := range s.b {
		rest[i].Set(v)
	}
	var term big.Int
	for step, nextTry := 1, 1; ; step++ {
		if err := ctx.Err(); err != nil {
			return Vector{}, err
		}
		for i := range rest {
			residues[i] = term.Mod(&rest[i], base).Uint64()
		}
		for i := range digits {
			words[i] = dotModulo(s.inverse[i*k:][:k], residues)
			digits[i].SetUint64(words[i])
			x[i].Add(&x[i], term.Mul(&digits[i], power))
		}
		for i := range rest {
			if short != nil {
				subtractDot(&rest[i], short[i*k:][:k], words, &term)
			} else {
				s.subtractRow(&rest[i], i, digits, &term)
			}
			rest[i].Quo(&rest[i], base)
		}
		power.Mul(power, base)
		last := maxBits > 0 && power.BitLen()/2 > maxBits+1
		if step < nextTry && !last {
			continue
		}
		nextTry = step + step/4 + 1
		if v, ok := fractions(x, power); ok && s.solvedBy(v) {
			if maxBits > 0 && v.Den.BitLen() > maxBits {
				return Vector{}, ErrDigits
			}
			return v, nil
		}
		if last {
			return Vector{}, ErrDigits
		}
	}
}

// dotModulo keeps the sum in three words and reduces it once.
func dotModulo(a, b []uint64) uint64 {
	var top, middle, low, carry uint64
	for j, v := range a {
		hi, lo := bits.Mul64(v, b[j])
		low, carry = bits.Add64(low, lo, 0)
		middle, carry = bits.Add64(middle, hi, carry)
		top += carry
	}
	return bits.Rem64(bits.Rem64(top, middle, prime), low, prime)
}

// shortCells is a in machine words, or nil unless its rows' sums surely fit subtractDot.
func shortCells(a []*big.Int) []int64 {
	cells := make([]int64, len(a))
	for i, v := range a {
		if v.BitLen() > 44 {
			return nil
		}
		cells[i] = v.Int64()
	}
	return cells
}

// subtractDot takes a·x from sum, adding it up in 128 bits of two's complement.
func subtractDot(sum *big.Int, a []int64, x []uint64, scratch *big.Int) {
	var high, low, carry uint64
	for j, v := range a {
		hi, lo := bits.Mul64(uint64(v), x[j])
		low, carry = bits.Add64(low, lo, 0)
		high += hi + carry - uint64(v>>63)&x[j]
	}
	sum.Sub(sum, scratch.Lsh(scratch.SetInt64(int64(high)), 64))
	sum.Sub(sum, scratch.SetUint64(low))
}

// subtractRow takes row i of a, times x, from sum.
func (s system) subtractRow(sum *big.Int, i int, x []big.Int, scratch *big.Int) {
	for j, v := range s.a[i*len(x):][:len(x)] {
		if v.Sign() != 0 {
			sum.Sub(sum, scratch.Mul(v, &x[j]))
		}
	}
}

func (s system) solvedBy(x Vector) bool {
	var sum, scratch big.Int
	for i, b := range s.b {
		s.subtractRow(sum.Mul(b, x.Den), i, x.Num, &scratch)
		if sum.Sign() != 0 {
			return false
		}
	}
	return true
}

// fractions finds the short fractions that equal the residues modulo modulus. Most
// share the first one's denominator, and then cost one product each.
func fractions(residues []big.Int, modulus *big.Int) (Vector, bool) {
	limit := modulus.BitLen()/2 - 1
	v := Vector{make([]big.Int, len(residues)), big.NewInt(1)}
	for i := range residues {
		// Euclid's algorithm, stopped half way, keeps num ≡ den·residue.
		num := new(big.Int).Mul(&residues[i], v.Den)
		num.Mod(num, modulus)
		before, den, denBefore := new(big.Int).Set(modulus), big.NewInt(1), new(big.Int)
		var quotient, remainder big.Int
		for num.BitLen() > limit {
			quotient.QuoRem(before, num, &remainder)
			before, num = num, before.Set(&remainder)
			denBefore, den = den, denBefore.Sub(denBefore, quotient.Mul(&quotient, den))
		}
		if den.Sign() < 0 {
			num.Neg(num)
			den.Neg(den)
		}
		if den.BitLen() > 1 {
			if v.Den.Mul(v.Den, den).BitLen() > limit {
				return v, false
			}
			for j := range i {
				v.Num[j].Mul(&v.Num[j], den)
			}
		}
		v.Num[i].Set(num)
	}
	return v, true
}
