package bimatrix

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/games/exact/internal/simplex"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// An Equilibrium holds each player's probabilities. Equilibria of one list may share them.
type Equilibrium [2][]*big.Rat

// A Game is a pair of payoff matrices, ready to solve.
type Game struct {
	actions [2]int   // before any was removed
	kept    [2][]int // the actions that survive strict dominance
	// In a player's polytope, A has the opponent's payoffs, a row for each of the
	// opponent's kept actions, as positive integers.
	polytopes [2]simplex.Program
}

// New takes both players' payoffs, each stored row by row.
func New(rows, cols int, first, second []*big.Rat) *Game {
	g := &Game{actions: [2]int{rows, cols}, kept: [2][]int{vec.UpTo(rows), vec.UpTo(cols)}}
	var payoffs [2][]big.Int
	payoffs[0], _, _ = rational.Standardize(first, 0)
	payoffs[1], _, _ = rational.Standardize(second, 0)
	strides := [2]int{cols, 1}
	payoff := func(player, own, other int) *big.Int {
		return &payoffs[player][own*strides[player]+other*strides[1-player]]
	}
	g.removeDominated(payoff)
	one := big.NewInt(1)
	for player, kept := range g.kept {
		replies := g.kept[1-player]
		p := simplex.Program{
			A: make([]big.Int, len(replies)*len(kept)),
			B: slices.Repeat([]big.Int{*one}, len(replies)),
			C: make([]big.Int, len(kept)),
		}
		for at := range p.A {
			p.A[at].Add(payoff(1-player, replies[at/len(kept)], kept[at%len(kept)]), one)
		}
		g.polytopes[player] = p
	}
	return g
}

// dominanceBudget bounds the comparisons in removeDominated, which only speeds up the search.
const dominanceBudget = 20_000_000

// removeDominated is iterated strict dominance by single actions, which changes no equilibrium.
func (g *Game) removeDominated(payoff func(player, own, other int) *big.Int) {
	budget := dominanceBudget
	dominates := func(player, better, worse int) bool {
		for _, other := range g.kept[1-player] {
			budget--
			if payoff(player, better, other).Cmp(payoff(player, worse, other)) <= 0 {
				return false
			}
		}
		return true
	}
	settled := 0 // players in a row who have no dominated action left
	for player := 0; settled < 2; player = 1 - player {
		before := slices.Clone(g.kept[player])
		g.kept[player] = slices.DeleteFunc(g.kept[player], func(worse int) bool {
			return budget > 0 && slices.ContainsFunc(before, func(better int) bool {
				return dominates(player, better, worse)
			})
		})
		settled++
		if len(g.kept[player]) < len(before) {
			settled = 1
		}
	}
}

// Size is how many actions survive iterated strict dominance by other actions.
func (g *Game) Size() (rows, cols int) { return len(g.kept[0]), len(g.kept[1]) }

func (g *Game) labels() int { return len(g.kept[0]) + len(g.kept[1]) }

// variable returns the variable of a player's polytope that is zero at the points with a label. A player's own
// actions come first there, and then the slacks of the opponent's.
func (g *Game) variable(player, label int) int {
	return (label + player*len(g.kept[1])) % g.labels()
}

// label is the inverse of variable.
func (g *Game) label(player, variable int) int {
	return (variable + player*len(g.kept[0])) % g.labels()
}

// strategy normalizes a point other than the origin, over all of the player's actions.
func (g *Game) strategy(player int, z simplex.Vector) []*big.Rat {
	probs := slices.Repeat([]*big.Rat{new(big.Rat)}, g.actions[player])
	for i, p := range z.Over(z.Sum()) {
		probs[g.kept[player][i]] = p
	}
	return probs
}

// Connected reports whether two of the equilibria have a player's strategy in common,
// in which case the whole segment between them consists of equilibria.
func Connected(list []Equilibrium) bool {
	seen := map[string]bool{}
	for _, e := range list {
		for player, probs := range e {
			key := fmt.Sprint(player, probs)
			if seen[key] {
				return true
			}
			seen[key] = true
		}
	}
	return false
}
