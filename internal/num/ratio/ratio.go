// Package ratio has helpers for rationals, with shortcuts for those whose two parts each
// fit a machine word, as those of 17-digit decimals do. Except for those of [Clone], its
// results share memory: never change one.
package ratio

import (
	"math"
	"math/big"
	"math/bits"
)

var half = big.NewRat(1, 2)

// setWords makes x the fraction with the given words, without copying them. It must be in lowest terms.
func setWords(x *big.Rat, negative bool, num, den []big.Word) *big.Rat {
	*x = *half // gives x a denominator of its own to set; both parts are then replaced
	x.Denom().SetBits(den[:len(den):len(den)])
	top := x.Num().SetBits(num[:len(num):len(num)])
	if negative {
		top.Neg(top)
	}
	return x
}

// New returns ±num/den, which must be in lowest terms, with one allocation.
func New(negative bool, num, den uint64) *big.Rat {
	const _ = uint(bits.UintSize - 64) // a word must have 64 bits
	x := &struct {
		big.Rat
		words [2]big.Word
	}{words: [2]big.Word{big.Word(num), big.Word(den)}}
	return setWords(&x.Rat, negative, x.words[:1], x.words[1:])
}

// Neg returns -x.
func Neg(x *big.Rat) *big.Rat {
	return setWords(new(big.Rat), x.Sign() > 0, x.Num().Bits(), x.Denom().Bits())
}

// Float returns the float64 nearest to x.
func Float(x *big.Rat) float64 {
	top := x.Num().Bits()
	bottom := x.Denom().Bits()
	if len(top) != 1 || len(bottom) != 1 {
		f, _ := x.Float64()
		return f
	}
	numShift := bits.LeadingZeros64(uint64(top[0]))
	denShift := bits.LeadingZeros64(uint64(bottom[0]))
	num := uint64(top[0]) << numShift
	den := uint64(bottom[0]) << denShift
	quotient, rest := bits.Div64(num>>1, num<<63, den) // at least 63 bits
	if rest != 0 {
		quotient |= 1 // a sticky bit, so that a near tie is not rounded as a tie
	}
	return math.Ldexp(float64(quotient), denShift-numShift-63) * float64(x.Sign())
}

// Decimal reads a plain decimal such as -0.25 or 1.5e-3 in lowest terms. It gives up
// on any other text, and on a number whose parts do not fit.
func Decimal(text string) (negative bool, num, den uint64, ok bool) {
	negative, text = cutSign(text)
	digits := 0
	places := 0
	point := false
	for ; text != "" && text[0] != 'e' && text[0] != 'E'; text = text[1:] {
		if text[0] == '.' && !point {
			point = true
			continue
		}
		digit := uint64(text[0] - '0')
		if digit > 9 || num >= 1e18 || digits > 40 {
			return false, 0, 0, false
		}
		num = 10*num + digit
		digits++
		if point {
			places++
		}
	}
	exponent, ok := shortExponent(text)
	if !ok || digits == 0 {
		return false, 0, 0, false
	}
	// The denominator is 2^twos · 5^fives. Cancel what the numerator shares with it.
	twos := places - exponent
	fives := twos
	for ; twos > 0 && num%2 == 0; twos-- {
		num /= 2
	}
	for ; fives > 0 && num%5 == 0; fives-- {
		num /= 5
	}
	num, numFits := scale(num, -twos, -fives)
	den, denFits := scale(1, twos, fives)
	return negative, num, den, numFits && denFits
}

func cutSign(text string) (negative bool, rest string) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[0] == '-', text[1:]
	}
	return false, text
}

// shortExponent reads nothing, or a letter and a number of one or two digits.
func shortExponent(text string) (exponent int, ok bool) {
	if text == "" {
		return 0, true
	}
	negative, text := cutSign(text[1:])
	for _, c := range []byte(text) {
		if c-'0' > 9 {
			return 0, false
		}
		exponent = 10*exponent + int(c-'0')
	}
	if negative {
		exponent = -exponent
	}
	return exponent, len(text) == 1 || len(text) == 2
}

// scale multiplies n by the powers of 2 and 5 that are positive.
func scale(n uint64, twos, fives int) (product uint64, fits bool) {
	for range fives {
		if n > math.MaxUint64/5 {
			return 0, false
		}
		n *= 5
	}
	return n << max(twos, 0), twos <= bits.LeadingZeros64(n)
}
