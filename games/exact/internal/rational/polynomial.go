package rational

import (
	"context"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/internal/num/ratio"
)

// A Polynomial lists its coefficients from the constant up. The last is not 0, so the polynomial 0 is empty.
type Polynomial []*big.Rat

// FromBernstein returns Σ C(n, k)·tᵏ·(1 − t)ⁿ⁻ᵏ·values[k], where n + 1 values are given.
func FromBernstein(values []*big.Rat) (p Polynomial) {
	differences := ratio.Clone(values)
	n := len(values) - 1
	for k := range values {
		coefficient := new(big.Rat).SetInt(new(big.Int).Binomial(int64(n), int64(k)))
		p = append(p, coefficient.Mul(coefficient, differences[0]))
		for i := range n - k {
			differences[i] = new(big.Rat).Sub(differences[i+1], differences[i])
		}
	}
	return p.trimmed()
}

func (p Polynomial) trimmed() Polynomial {
	for len(p) > 0 && p[len(p)-1].Sign() == 0 {
		p = p[:len(p)-1]
	}
	return p
}

// At returns p(t).
func (p Polynomial) At(t *big.Rat) *big.Rat {
	sum := new(big.Rat)
	for _, coefficient := range slices.Backward(p) {
		sum.Add(sum.Mul(sum, t), coefficient)
	}
	return sum
}

// Derivative returns p′.
func (p Polynomial) Derivative() (derivative Polynomial) {
	for k := 1; k < len(p); k++ {
		derivative = append(derivative, new(big.Rat).Mul(p[k], big.NewRat(int64(k), 1)))
	}
	return derivative
}

func (p Polynomial) divide(divisor Polynomial) (quotient, remainder Polynomial) {
	remainder = slices.Clone(p)
	last := len(divisor) - 1
	for k := len(p) - len(divisor); k >= 0; k-- {
		quotient = append(quotient, new(big.Rat).Quo(remainder[k+last], divisor[last]))
		copy(remainder[k:], Eliminate(remainder[k:k+last+1], divisor, last))
	}
	slices.Reverse(quotient)
	return quotient, remainder.trimmed()
}

// sturm returns Sturm's sequence of p, divided by its last member so that every root of the first is simple.
func (p Polynomial) sturm() []Polynomial {
	chain := []Polynomial{p}
	for next := p.Derivative(); len(next) > 0; {
		_, remainder := chain[len(chain)-1].divide(next)
		chain = append(chain, next)
		next = nil
		for _, coefficient := range remainder {
			next = append(next, new(big.Rat).Neg(coefficient))
		}
	}
	common := chain[len(chain)-1]
	for i := range chain {
		chain[i], _ = chain[i].divide(common)
	}
	return chain
}

func signChanges(chain []Polynomial, t *big.Rat) (changes int) {
	last := 0
	for _, p := range chain {
		if sign := p.At(t).Sign(); sign != 0 {
			if sign == -last {
				changes++
			}
			last = sign
		}
	}
	return changes
}

// UnitRoots returns, in order, the distinct roots strictly between 0 and 1 of a polynomial that is not 0. A root that
// is a fraction of up to 60 bits is exact; any other is right to 128 bits of its distance from 0 and from 1.
// Some are missing if the context has ended.
func (p Polynomial) UnitRoots(ctx context.Context) (roots []*big.Rat) {
	chain := p.sturm()
	// isolate finds the roots above low and up to high, which the fall in sign changes counts.
	var isolate func(low, high *big.Rat)
	isolate = func(low, high *big.Rat) {
		switch count := signChanges(chain, low) - signChanges(chain, high); {
		case count == 0 || ctx.Err() != nil:
		case count == 1:
			if root := chain[0].refine(low, high); !root.IsInt() {
				roots = append(roots, root)
			}
		default:
			isolate(low, midpoint(low, high))
			isolate(midpoint(low, high), high)
		}
	}
	isolate(new(big.Rat), big.NewRat(1, 1))
	return roots
}

// refine bisects towards the one simple root above low and up to high.
func (p Polynomial) refine(low, high *big.Rat) *big.Rat {
	one := big.NewRat(1, 1)
	highSign := p.At(high).Sign()
	if highSign == 0 {
		return high
	}
	for bits := 0; bits < 128; {
		middle := midpoint(low, high)
		switch p.At(middle).Sign() {
		case 0:
			return middle
		case highSign:
			high = middle
		default:
			low = middle
		}
		if low.Sign() > 0 && high.Cmp(one) < 0 {
			bits++
		}
	}
	return ratio.Simplest(low, high)
}

func midpoint(a, b *big.Rat) *big.Rat {
	sum := new(big.Rat).Add(a, b)
	return sum.Mul(sum, big.NewRat(1, 2))
}
