// Package parse reads the numbers, counts and names that people type.
package parse

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/internal/fault"
)

// Limits on one number. They are checked before it is built, because 1e999999999
// is short to write and long to compute.
const (
	MaxDigits   = 1000
	MaxExponent = 300
)

// Rat reads an integer, a decimal with an optional exponent, or a fraction of two such numbers.
func Rat(text string) (*big.Rat, error) {
	clean := strings.ReplaceAll(strings.TrimSpace(text), "−", "-")
	top, bottom, isFraction := strings.Cut(clean, "/")
	value, err := decimal(strings.TrimSpace(top), text)
	if err != nil || !isFraction {
		return value, err
	}
	divisor, err := decimal(strings.TrimSpace(bottom), text)
	if err != nil {
		return nil, err
	}
	if divisor.Sign() == 0 {
		return nil, fault.Inputf("%s divides by zero", Quote(text))
	}
	return value.Quo(value, divisor), nil
}

func decimal(part, whole string) (*big.Rat, error) {
	mantissa, exponent, hasExponent := strings.Cut(strings.ToLower(part), "e")
	digits := strings.Replace(unsigned(mantissa), ".", "", 1)
	if !allDigits(digits) || hasExponent && !allDigits(unsigned(exponent)) {
		return nil, fault.Inputf("%s is not a number", Quote(whole))
	}
	if len(digits) > MaxDigits {
		return nil, fault.Inputf("%s has more digits than the limit of %d", Quote(whole), MaxDigits)
	}
	if hasExponent {
		if e, err := strconv.Atoi(exponent); err != nil || e < -MaxExponent || e > MaxExponent {
			return nil, fault.Inputf("the exponent of %s is beyond the limit of ±%d", Quote(whole), MaxExponent)
		}
	}
	value, ok := new(big.Rat).SetString(part)
	if !ok {
		return nil, fault.Inputf("%s is not a number", Quote(whole))
	}
	return value, nil
}

func unsigned(s string) string {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		return s[1:]
	}
	return s
}

func allDigits(s string) bool {
	return s != "" && strings.Trim(s, "0123456789") == ""
}

var multiples = map[byte]int64{'k': 1e3, 'm': 1e6, 'g': 1e9, 'b': 1e9}

// Int reads a whole number written as 1000000, 1e6, 1M or 1_000_000.
func Int(text string) (int64, error) {
	clean := strings.ToLower(strings.ReplaceAll(strings.TrimSpace(text), "_", ""))
	multiple := int64(1)
	if n := len(clean); n > 0 && multiples[clean[n-1]] != 0 {
		multiple = multiples[clean[n-1]]
		clean = clean[:n-1]
	}
	value, err := Rat(clean)
	if err != nil || !value.Mul(value, big.NewRat(multiple, 1)).IsInt() {
		return 0, fault.Inputf("%s is not a whole number (such as 1000, 1e6 or 1M)", Quote(text))
	}
	if !value.Num().IsInt64() {
		return 0, fault.Inputf("%s is beyond the limit for a whole number, about 9e18", Quote(text))
	}
	return value.Num().Int64(), nil
}

// Count is [Int] for numbers that cannot be negative.
func Count(text string) (int64, error) {
	n, err := Int(text)
	if err == nil && n < 0 {
		return 0, fault.Inputf("%s is negative, which a count cannot be", Quote(text))
	}
	return n, err
}

// Bytes reads a size such as 512MiB, 4G or 1000000. Every unit is a power of 1024.
func Bytes(text string) (int64, error) {
	clean := strings.ToLower(strings.ReplaceAll(strings.TrimSpace(text), "_", ""))
	clean = strings.TrimSuffix(strings.TrimSuffix(clean, "b"), "i")
	shift := 0
	if n := len(clean); n > 0 {
		if unit := strings.IndexByte("kmgt", clean[n-1]); unit >= 0 {
			clean = clean[:n-1]
			shift = 10 * (unit + 1)
		}
	}
	if value, err := Rat(clean); err == nil {
		size, _ := value.Mul(value, big.NewRat(1<<shift, 1)).Float64()
		if size >= 1 && size < 1<<62 {
			return int64(size), nil
		}
	}
	return 0, fault.Inputf("%s is not a size (such as 512MiB or 4GiB)", Quote(text))
}
