package games_test

import (
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/testutil/property"
)

func TestNumbersAgreeWithBigRat(t *testing.T) {
	// The edges of the small form are where an overflow would hide.
	integer := rapid.OneOf(rapid.IntRange(-20, 20), rapid.IntRange(math.MaxInt32-2, math.MaxInt32+2),
		rapid.IntRange(math.MinInt32-2, math.MinInt32+2), rapid.Int())
	nonzero := integer.Filter(func(n int) bool { return n != 0 })
	property.Check(t, func(t *rapid.T) {
		a := integer.Draw(t, "a")
		b := nonzero.Draw(t, "b")
		c := nonzero.Draw(t, "c")
		d := nonzero.Draw(t, "d")
		x := games.Fraction(a, b)
		y := games.Fraction(c, d)
		p := big.NewRat(int64(a), int64(b))
		q := big.NewRat(int64(c), int64(d))
		for _, pair := range []struct {
			got  games.Number
			want *big.Rat
		}{
			{x.Add(y), new(big.Rat).Add(p, q)}, {x.Sub(y), new(big.Rat).Sub(p, q)},
			{x.Mul(y), new(big.Rat).Mul(p, q)}, {x.Quo(y), new(big.Rat).Quo(p, q)}, {games.FromRat(p), p},
			{x.Sub(x), new(big.Rat)},
		} {
			float, _ := pair.want.Float64()
			parsed, err := games.ParseNumber(pair.got.String())
			if pair.got.Rat().Cmp(pair.want) != 0 || pair.got.Float() != float || err != nil ||
				parsed.Cmp(pair.got) != 0 {
				t.Fatalf("got %v, want %v", pair.got, pair.want)
			}
		}
		if x.Cmp(y) != p.Cmp(q) || x.Sign() != p.Sign() {
			t.Fatalf("%v and %v compare wrongly", x, y)
		}
	})
}
