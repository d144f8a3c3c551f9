package simplex

import (
	"context"
	"errors"
	"math/big"
	"math/bits"
)

var errSingular = errors.New("singular basis")

// solveBasis returns the primal and dual solutions of a basis.
func (p Program) solveBasis(ctx context.Context, basis Basis, maxBits int) (x, y Vector, err error) {
	primal, dual, err := p.systems(ctx, basis)
	if err != nil {
		return x, y, err
	}
	x, err = primal.lift(ctx, maxBits)
	if err != nil {
		return x, y, err
	}
	y, err = dual.lift(ctx, maxBits)
	if err != nil {
		return x, y, err
	}
	return x.scatter(basis.Cols, len(p.C)), y.scatter(basis.Rows, len(p.B)), nil
}

// systems returns the equations B·x = b and Bᵀ·y = c of a basis B, which share one inversion.
func (p Program) systems(ctx context.Context, basis Basis) (primal, dual system, err error) {
	k, n := len(basis.Cols), len(p.C)
	primal = system{a: make([]*big.Int, k*k), b: make([]*big.Int, k)}
	dual = system{a: make([]*big.Int, k*k), b: make([]*big.Int, k), inverse: make([]uint64, k*k)}
	for i, row := range basis.Rows {
		primal.b[i] = &p.B[row]
		dual.b[i] = &p.C[basis.Cols[i]]
		for j, col := range basis.Cols {
			primal.a[i*k+j] = &p.A[row*n+col]
			dual.a[j*k+i] = &p.A[row*n+col]
		}
	}
	primal.inverse, err = invert(ctx, primal.a, k)
	if err != nil {
		return primal, dual, err
	}
	for at, v := range primal.inverse {
		dual.inverse[at%k*k+at/k] = v
	}
	return primal, dual, nil
}

// A system is a·x = b, with the inverse of a modulo the prime.
type system struct {
	a, b    []*big.Int
	inverse []uint64
}

// lift solves the system by p-adic lifting (Dixon 1982). Starting from r = b, each step finds one more digit of x in
// base p:
//
//	d = a⁻¹·r mod p,  r ← (r − a·d) / p
//
// Now and then it tries to reconstruct fractions from the digits so far, and stops if they solve the system. So a
// short answer comes quickly however large the determinant is.
func (s system) lift(ctx context.Context, maxBits int) (Vector, error) {
	k := len(s.b)
	base := big.NewInt(prime)
	power := big.NewInt(1)
	rest := make([]big.Int, k)
	digits := make([]big.Int, k)
	x := make([]big.Int, k)
	residues := make([]uint64, k)
	words := make([]uint64, k)
	short := shortCells(s.a)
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
		if v, ok := reconstruct(x, power); ok && s.solvedBy(v) {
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

// shortCells returns a in machine words, or nil if a row's sum might overflow in subtractDot.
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
