// Package rational converts and compares the big numbers that the exact solvers work with.
package rational

import (
	"cmp"
	"math"
	"math/big"
)

// Integers returns the values times their least common denominator, and that
// denominator. Results may share memory with each other and with the values, so
// none may be changed. If the denominator passes maxBits (0 for no limit), both are nil.
func Integers(values []*big.Rat, maxBits int) (scaled []*big.Int, denominator *big.Int) {
	denominator = big.NewInt(1)
	var gcd, factor big.Int
	for _, v := range values {
		if v.IsInt() || factor.Rem(denominator, v.Denom()).Sign() == 0 {
			continue
		}
		gcd.GCD(nil, nil, &factor, v.Denom())
		denominator.Mul(denominator, factor.Quo(v.Denom(), &gcd))
		if maxBits > 0 && denominator.BitLen() > maxBits {
			return nil, nil
		}
	}
	scaled = make([]*big.Int, len(values))
	for i, v := range values {
		switch {
		case denominator.BitLen() == 1:
			scaled[i] = v.Num()
		case v.IsInt():
			scaled[i] = new(big.Int).Mul(v.Num(), denominator)
		default:
			scaled[i] = new(big.Int).Mul(v.Num(), factor.Quo(denominator, v.Denom()))
		}
	}
	return scaled, denominator
}

// Standardize returns the least non-negative integers that are the values up to a
// shift and a positive scale: value = offset + unit·integer. Payoffs that differ only
// in their origin and unit thus give a solver the very same numbers. If the common
// denominator passes maxBits (0 for no limit), all three results are nil.
func Standardize(values []*big.Rat, maxBits int) (integers []big.Int, offset, unit *big.Rat) {
	scaled, denominator := Integers(values, maxBits)
	if scaled == nil {
		return nil, nil, nil
	}
	least := scaled[0]
	for _, v := range scaled {
		if v.Cmp(least) < 0 {
			least = v
		}
	}
	integers = make([]big.Int, len(values))
	gcd := new(big.Int)
	for i, v := range scaled {
		integers[i].Sub(v, least)
		if gcd.BitLen() != 1 {
			gcd.GCD(nil, nil, gcd, &integers[i])
		}
	}
	if gcd.Sign() == 0 {
		gcd.SetInt64(1)
	}
	if gcd.BitLen() > 1 {
		for i := range integers {
			integers[i].Quo(&integers[i], gcd)
		}
	}
	return integers, new(big.Rat).SetFrac(least, denominator), new(big.Rat).SetFrac(gcd, denominator)
}

// Compare is Cmp, but allocates nothing for the short fractions that most games have.
func Compare(a, b *big.Rat) int {
	if a == b {
		return 0
	}
	if a.IsInt() && b.IsInt() {
		return a.Num().Cmp(b.Num())
	}
	if p, q, ok := short(a); ok {
		if r, s, ok := short(b); ok {
			return cmp.Compare(p*s, r*q)
		}
	}
	return a.Cmp(b)
}

// short returns the parts of v, and whether they are small enough for two to multiply within an int64.
func short(v *big.Rat) (num, den int64, ok bool) {
	if v.IsInt() {
		return v.Num().Int64(), 1, v.Num().BitLen() < 32
	}
	return v.Num().Int64(), v.Denom().Int64(), v.Num().BitLen() < 32 && v.Denom().BitLen() < 32
}

// Quotient returns a/b as a float, to within rounding however long a and b are.
func Quotient(a, b *big.Int) float64 {
	if a.IsInt64() && b.IsInt64() {
		return float64(a.Int64()) / float64(b.Int64())
	}
	var x, y big.Float
	quotient, _ := x.Quo(x.SetPrec(64).SetInt(a), y.SetPrec(64).SetInt(b)).Float64()
	return quotient
}

// Bits converts a budget of decimal digits to bits; 0, for no limit, stays 0.
func Bits(digits int) int { return int(min(math.Ceil(float64(digits)*math.Log2(10)), 1<<30)) }
