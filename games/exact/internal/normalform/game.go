package normalform

import (
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
)

// maxIntegralBits limits the memory of a payoff table over one denominator.
const maxIntegralBits = 2_000_000_000

// Of returns the table of a compiled normal-form game.
func Of(g *engine.Game) Table {
	return New(g.Normal().Shape, func(player, profile int) *big.Rat {
		return g.Numbers.Exact[g.Normal().Payoff[player][profile]]
	})
}

// CheckIntegral refuses a normal-form game that would not fit in memory as whole numbers.
func CheckIntegral(g *engine.Game) error {
	if scaled, _ := rational.Integers(g.Numbers.Exact, max(64, maxIntegralBits/g.Normal().Profiles())); scaled == nil {
		return fault.Inputf("the payoffs have too many different denominators for exact arithmetic; round them to decimals, or ask for %s", fault.Option("Pure"))
	}
	return nil
}
