package simplex

import (
	"context"
	"math/big"
	"math/bits"
)

// prime is the largest below 2^62. A matrix that is singular only modulo it is harmless: the caller then pivots
// instead.
const prime = 1<<62 - 57

// mulAdd is a·b + c modulo the prime.
func mulAdd(a, b, c uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	lo, carry := bits.Add64(lo, c, 0)
	_, rem := bits.Div64(hi+carry, lo, prime)
	return rem
}

// invert is Gauss–Jordan elimination in place, modulo the prime.
func invert(ctx context.Context, a []*big.Int, k int) ([]uint64, error) {
	modulus := big.NewInt(prime)
	scratch := new(big.Int)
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

// dotModulo is a·b modulo the prime. It keeps the sum in three words and reduces it once.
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

// reconstruct is rational reconstruction: it finds the short fractions that are congruent to the residues. Most share
// the first one's denominator, and then cost one product each.
func reconstruct(residues []big.Int, modulus *big.Int) (Vector, bool) {
	limit := modulus.BitLen()/2 - 1
	v := Vector{make([]big.Int, len(residues)), big.NewInt(1)}
	for i := range residues {
		// Euclid's algorithm, stopped half way, keeps num ≡ den·residue.
		num := new(big.Int).Mul(&residues[i], v.Den)
		num.Mod(num, modulus)
		before := new(big.Int).Set(modulus)
		den := big.NewInt(1)
		denBefore := new(big.Int)
		var quotient, remainder big.Int
		for num.BitLen() > limit {
			quotient.QuoRem(before, num, &remainder)
			before.Set(&remainder)
			denBefore.Sub(denBefore, quotient.Mul(&quotient, den))
			before, num = num, before
			denBefore, den = den, denBefore
		}
		if den.Sign() < 0 {
			num.Neg(num)
			den.Neg(den)
		}
		if den.BitLen() > 1 {
			v.Den.Mul(v.Den, den)
			if v.Den.BitLen() > limit {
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
