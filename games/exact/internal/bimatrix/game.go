// Package bimatrix finds exact equilibria of two-player games in normal form.
//
// Each player has a best-response polytope: their unnormalized strategies z ≥ 0 that
// hold every action of the opponent to a payoff of at most 1. Every action of either
// player is a label, rows first. A point has a label if that action of its own is
// unused, or that action of the opponent is a best response. Two points other than
// the origins that have all labels between them are an equilibrium, and it is extreme
// if both are vertices (von Stengel 2002).
package bimatrix

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/simplex"
	"github.com/nashlab/nashlab/games/exact/internal/tableau"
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
	payoffs[0], _, _ = tableau.Standardize(first, 0)
	payoffs[1], _, _ = tableau.Standardize(second, 0)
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

// dominanceBudget bounds the comparisons spent on what is only a shortcut.
const dominanceBudget = 20_000_000

// removeDominated drops actions that another always beats, which changes no equilibrium.
func (g *Game) removeDominated(payoff func(player, own, other int) *big.Int) {
	budget := dominanceBudget
	for player, quiet := 0, 0; quiet < 2; player = 1 - player {
		before := slices.Clone(g.kept[player])
		g.kept[player] = slices.DeleteFunc(g.kept[player], func(worse int) bool {
			return budget > 0 && slices.ContainsFunc(before, func(better int) bool {
				return !slices.ContainsFunc(g.kept[1-player], func(other int) bool {
					budget--
					return payoff(player, better, other).Cmp(payoff(player, worse, other)) <= 0
				})
			})
		})
		if quiet++; len(g.kept[player]) < len(before) {
			quiet = 1
		}
	}
}

// Size is how many actions survive iterated strict dominance by other actions.
func (g *Game) Size() (rows, cols int) { return len(g.kept[0]), len(g.kept[1]) }

func (g *Game) labels() int { return len(g.kept[0]) + len(g.kept[1]) }

// variable is what is zero in a player's polytope at the points that have a label.
// A player's own actions come first there, and then the slacks of the opponent's.
func (g *Game) variable(player, label int) int {
	return (label + player*len(g.kept[1])) % g.labels()
}

func (g *Game) label(player, variable int) int {
	return (variable + player*len(g.kept[0])) % g.labels()
}

// origin is a player's polytope as a tableau.
func (g *Game) origin(player int) *tableau.Tableau {
	p := g.polytopes[player]
	t := tableau.New(len(p.B), len(p.C))
	for i := range p.B {
		t.RHS(i).Set(&p.B[i])
		for j := range p.C {
			t.At(i, j).Set(&p.A[i*len(p.C)+j])
		}
	}
	return t
}

// point reads a player's own variables from a tableau.
func (g *Game) point(player int, t *tableau.Tableau) simplex.Vector {
	z := simplex.Vector{Num: make([]big.Int, len(g.kept[player])), Den: new(big.Int).Set(t.Det())}
	for i := range z.Num {
		if row := t.Row(i); row >= 0 {
			z.Num[i].Set(t.RHS(row))
		}
	}
	return z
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
