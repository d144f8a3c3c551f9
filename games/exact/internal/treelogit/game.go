package treelogit

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/nashlab/nashlab/internal/engine"
)

// Game is a tree in sequence form. All players' sequences are numbered together, and sequence 0 is the empty one.
// A strategy has for each sequence the probability of its last action.
type Game struct {
	Sequences int
	Decisions []Decision  // each after the one that leads to it, and each with a choice
	Chance    []float64   // by leaf
	Last      [][]int32   // by player and leaf: the sequence played on the way there
	Payoff    [][]float64 // by player and leaf, with a range of about 1
}

// Decision extends the sequence Parent to the Count sequences from First.
type Decision struct{ Player, Parent, First, Count int }

func (d Decision) of(bySequence []float64) []float64 { return bySequence[d.First:][:d.Count] }

// Of returns a whole tree with payoffs in its Unit, and the sequence of each place in its strategies.
// The action of a decision without a choice has the sequence that leads to it.
func Of(g *engine.Game) (game *Game, sequences []int) {
	t := g.Tree()
	game = &Game{Sequences: 1, Last: make([][]int32, len(g.Players)), Payoff: make([][]float64, len(g.Players))}
	sequenceOf := func(place int32) int {
		if place < 0 {
			return 0
		}
		return sequences[place]
	}
	for i, d := range g.Decisions {
		parent := sequenceOf(t.Parent[i])
		if len(d.Actions) == 1 {
			sequences = append(sequences, parent)
			continue
		}
		game.Decisions = append(game.Decisions, Decision{d.Player, parent, game.Sequences, len(d.Actions)})
		for range d.Actions {
			sequences = append(sequences, game.Sequences)
			game.Sequences++
		}
	}
	t.EachTerminal(func(outcome int32, chance float64, last []int32) {
		game.Chance = append(game.Chance, chance)
		for p, place := range last {
			game.Last[p] = append(game.Last[p], int32(sequenceOf(place)))
			game.Payoff[p] = append(game.Payoff[p], g.ScaledPayoff(p, t.Payoff[p][outcome]))
		}
	})
	return game, sequences
}

// plan returns the realization plans of a strategy: the product of the probabilities along each sequence.
func (g *Game) plan(probs []float64) []float64 {
	plan := make([]float64, g.Sequences)
	plan[0] = 1
	for _, d := range g.Decisions {
		floats.ScaleTo(d.of(plan), plan[d.Parent], d.of(probs))
	}
	return plan
}

// reach returns the probability that chance and all players but two lead to a leaf. The two may be the same.
func (g *Game) reach(leaf int, plan []float64, without, andWithout int) float64 {
	reach := g.Chance[leaf]
	for p, last := range g.Last {
		if p != without && p != andWithout {
			reach *= plan[last[leaf]]
		}
	}
	return reach
}

// gradient returns what each sequence earns against the others' plans, at the leaves where it is the last.
func (g *Game) gradient(plan []float64) []float64 {
	earnings := make([]float64, g.Sequences)
	for p, last := range g.Last {
		for leaf, sequence := range last {
			earnings[sequence] += float64(g.reach(leaf, plan, p, p) * g.Payoff[p][leaf])
		}
	}
	return earnings
}

// bestResponses returns the counterfactual value of each decision under a best response, and NashConv.
func (g *Game) bestResponses(plan []float64) (values []float64, nashConv float64) {
	earnings := g.gradient(plan)
	values = make([]float64, len(g.Decisions))
	for k, d := range slices.Backward(g.Decisions) {
		values[k] = slices.Max(d.of(earnings))
		earnings[d.Parent] += values[k]
		for a, earning := range d.of(earnings) {
			nashConv += float64(plan[d.First+a] * (values[k] - earning))
		}
	}
	return values, nashConv
}
