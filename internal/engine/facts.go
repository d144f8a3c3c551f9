package engine

import (
	"math/big"

	"github.com/nashlab/nashlab/internal/memory"
)

// DefaultMemory is the limit on the bytes of a compiled game, unless another is given.
const DefaultMemory = memory.Default

// Nodes returns the number of profiles, stage-game cells or nodes, whichever the game's form has.
func (g *Game) Nodes() int { return g.Form.Size() }

// WinMargin returns what a win pays beyond a draw, if the game is one between two players
// that is simply won, lost or drawn. Otherwise it returns nil.
func (g *Game) WinMargin() *big.Rat {
	if !g.TwoPlayerConstantSum() {
		return nil
	}
	draw := new(big.Rat).Quo(g.Sum, big.NewRat(2, 1))
	seen := make([]bool, len(g.Numbers.Exact))
	var margin *big.Rat
	for _, id := range g.Form.finalPayoffIDs() {
		if seen[id] {
			continue
		}
		seen[id] = true
		distance := new(big.Rat).Sub(g.Numbers.Exact[id], draw)
		distance.Abs(distance)
		if distance.Sign() == 0 {
			continue
		}
		if margin != nil && margin.Cmp(distance) != 0 {
			return nil
		}
		margin = distance
	}
	return margin
}
