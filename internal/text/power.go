package text

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/internal/num/portable"
)

// PowerOfTen writes 10^exponent to so many digits, even where that is beyond a float64.
func PowerOfTen(exponent float64, digits int) string {
	switch size := math.Abs(exponent); {
	case size < 300:
		return Digits(portable.Pow(10, exponent), digits)
	case size > 1e9: // the exponent's own rounding leaves no digits
		return "10^" + Digits(exponent, digits)
	}
	whole := math.Floor(exponent)
	mantissa, carry, _ := strings.Cut(fmt.Sprintf("%.*e", min(digits, 3)-1, portable.Pow(10, exponent-whole)), "e")
	extra, _ := strconv.Atoi(carry) // 1 if the mantissa was rounded up to 10
	return fmt.Sprintf("%se%+d", mantissa, int(whole)+extra)
}
