package ratio

import "math/big"

// Simplest returns the fraction of least denominator from low to high, which are not negative.
//
// It expands both as continued fractions, for as long as their terms agree. The last term is then the least integer
// between what remains of the two. Each term t gives the next convergent, num/den, by
//
//	num(k) = t·num(k−1) + num(k−2),  den(k) = t·den(k−1) + den(k−2).
func Simplest(low, high *big.Rat) *big.Rat {
	// What remains of low is a/b, and of high c/d.
	a := new(big.Int).Set(low.Num())
	b := new(big.Int).Set(low.Denom())
	c := new(big.Int).Set(high.Num())
	d := new(big.Int).Set(high.Denom())
	num, den := big.NewInt(1), big.NewInt(0)
	lastNum := big.NewInt(0)
	lastDen := big.NewInt(1)
	var term, product, rest big.Int
	for {
		term.QuoRem(a, b, &rest)
		a.Set(&rest)
		c.Sub(c, product.Mul(&term, d))
		done := a.Sign() == 0 || c.Cmp(d) >= 0 // an integer lies between them
		if done && a.Sign() != 0 {
			term.Add(&term, big.NewInt(1))
		}
		lastNum.Add(lastNum, product.Mul(&term, num))
		lastDen.Add(lastDen, product.Mul(&term, den))
		num, lastNum = lastNum, num
		den, lastDen = lastDen, den
		if done {
			return new(big.Rat).SetFrac(num, den)
		}
		a, b, c, d = d, c, b, a // the reciprocals, of which that of high is the lower
	}
}
