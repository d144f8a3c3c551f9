package games

import (
	"fmt"
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

// SequenceForm is the sequence form (von Stengel, 1996) of a tree or a table.
//
// A player's sequence is one of their actions, together with their own actions before it. Each player's sequences
// are numbered on their own: 0 is the empty sequence, and from 1 on they are the player's actions in the order of
// [Strategy.Probs]. A decision comes after the decision of its parent sequence.
//
// A realization plan x gives each sequence the product of the probabilities of its actions. So x[0] = 1, and the
// actions of a decision sum to x at its parent. A player's payoff is linear in their plan.
//
// Only one goroutine may call [SequenceForm.Gradient] at a time. Give each goroutine a SequenceForm of its own;
// those of one game share their payoff matrices.
type SequenceForm struct {
	game     *Game
	parents  []int32 // by decision: the last own action before it, as a place in a strategy, or -1
	starts   []int   // by player: where their part of a strategy starts; then the length of a strategy
	gradient func(out []float64, player int, plans [][]float64)
}

// SequenceForm returns the game's sequence form, or an [InputError] for a markov game, which has none.
func (g *Game) SequenceForm() (*SequenceForm, error) {
	e := engine.Unwrap(g)
	sequences := e.Sequences()
	if sequences == nil {
		return nil, fault.Inputf("%s has no sequence form: it is a %s game, in which many sequences of moves can lead to one state",
			e.Name, g.Form())
	}
	f := &SequenceForm{game: g, parents: sequences.Parent, gradient: sequences.NewGradient()}
	for player := range e.Players {
		start, _ := e.Span(player)
		f.starts = append(f.starts, start)
	}
	f.starts = append(f.starts, e.Size)
	return f, nil
}

// Len returns the number of a player's sequences, the empty one included.
func (f *SequenceForm) Len(player int) int { return 1 + f.starts[player+1] - f.starts[player] }

// Sequence returns the sequence that ends with an action at one of [Game.Decisions].
// The actions of a decision have consecutive numbers.
func (f *SequenceForm) Sequence(decision, action int) int {
	d := &engine.Unwrap(f.game).Decisions[decision]
	if action < 0 || action >= len(d.Actions) {
		panic(fmt.Sprintf("games: decision %d has no action %d", decision, action))
	}
	return 1 + d.Offset + action - f.starts[d.Player]
}

// Parent returns the sequence of its player's own actions that leads to one of [Game.Decisions].
func (f *SequenceForm) Parent(decision int) int {
	parent := int(f.parents[decision])
	if parent < 0 {
		return 0
	}
	return 1 + parent - f.starts[engine.Unwrap(f.game).Decisions[decision].Player]
}

// Plans returns each player's realization plan under a strategy. It panics if that is for a different game.
func (f *SequenceForm) Plans(s Strategy) [][]float64 {
	if !f.takes(s) {
		panic("games: the strategy is for a different game")
	}
	plans := f.zeroPlans()
	for _, plan := range plans {
		plan[0] = 1
	}
	for i, d := range engine.Unwrap(f.game).Decisions {
		plan := plans[d.Player]
		reach := plan[f.Parent(i)]
		first := f.Sequence(i, 0)
		for a, prob := range d.Of(s.probs) {
			plan[first+a] = reach * prob
		}
	}
	return plans
}

// Strategy returns the strategy that plays the actions of each decision in proportion to their entries in the
// plans, and uniformly where those are all 0. It is the inverse of [SequenceForm.Plans] at every decision that its
// player's own moves can reach. A plan may have any scale, so a weighted sum of plans gives their average.
func (f *SequenceForm) Strategy(plans [][]float64) (Strategy, error) {
	e := engine.Unwrap(f.game)
	if len(plans) != len(e.Players) {
		return Strategy{}, fault.Inputf("%s needs %d plans, one a player, not %d", e.Name, len(e.Players), len(plans))
	}
	weights := make([]float64, 0, e.Size)
	for player, plan := range plans {
		what := "the plan of " + parse.Quote(e.Players[player])
		if len(plan) != f.Len(player) {
			return Strategy{}, fault.Inputf("%s needs %d entries, one a sequence, not %d",
				what, f.Len(player), len(plan))
		}
		if err := checkWeights(what, plan); err != nil {
			return Strategy{}, err
		}
		weights = append(weights, plan[1:]...)
	}
	for _, d := range e.Decisions {
		scaleToUnitMax(d.Of(weights))
	}
	e.Normalize(weights)
	return f.game.NewStrategy(weights)
}

// Mix returns the strategy that is worth the same as this: before the match each player, independently of the
// others, draws one of the strategies in proportion to the weights, and then follows it (Kuhn, 1953). Its plans are
// the weighted averages of theirs. In a tree, averaging the probabilities at each decision gives a different strategy.
//
// To give each player other weights, mix once for each and join the results with [Strategy.With].
func (f *SequenceForm) Mix(strategies []Strategy, weights []float64) (Strategy, error) {
	if len(weights) != len(strategies) {
		return Strategy{}, fault.Inputf("%d strategies need as many weights, not %d", len(strategies), len(weights))
	}
	if err := checkWeights("the list of weights", weights); err != nil {
		return Strategy{}, err
	}
	weights = slices.Clone(weights)
	if !scaleToUnitMax(weights) {
		return Strategy{}, fault.Inputf("a mixture needs a strategy of positive weight")
	}
	sums := f.zeroPlans()
	for i, s := range strategies {
		if !f.takes(s) {
			return Strategy{}, fault.Inputf("the strategy at index %d is not one for %s", i, f.game.Name())
		}
		for player, plan := range f.Plans(s) {
			for sequence, reach := range plan {
				sums[player][sequence] += float64(weights[i] * reach)
			}
		}
	}
	return f.Strategy(sums)
}

// Gradient sets out to the gradient of a player's payoff with respect to their plan, in the payoffs' own units.
// With c(z) the chance of a terminal z, and σⱼ(z) the last sequence of player j on the way to it,
//
//	out[s] = Σ c(z)·uᵢ(z)·Π_{j≠i} plans[j][σⱼ(z)], over the terminals with σᵢ(z) = s
//
// So the payoff of any plan of the player's is its dot product with out. The player's own entry of plans is not
// read. Gradient allocates nothing, and costs less than [Strategy.Evaluate] unless the payoffs all lie far from 0.
// It panics unless out and the others' plans have the lengths that [SequenceForm.Len] gives.
func (f *SequenceForm) Gradient(out []float64, player int, plans [][]float64) {
	if players := len(f.starts) - 1; len(plans) != players {
		panic(fmt.Sprintf("games: a gradient needs %d plans, not %d", players, len(plans)))
	}
	if len(out) != f.Len(player) {
		panic(fmt.Sprintf("games: the gradient of player %d has %d entries, not %d", player, f.Len(player), len(out)))
	}
	for other, plan := range plans {
		if other != player && len(plan) != f.Len(other) {
			panic(fmt.Sprintf("games: a plan of player %d has %d entries, not %d", other, f.Len(other), len(plan)))
		}
	}
	f.gradient(out, player, plans)
}

// takes reports whether a strategy is for the form's game.
func (f *SequenceForm) takes(s Strategy) bool {
	return s.game == f.game || s.game != nil && s.game.Digest() == f.game.Digest()
}

func (f *SequenceForm) zeroPlans() [][]float64 {
	plans := make([][]float64, len(f.starts)-1)
	for player := range plans {
		plans[player] = make([]float64, f.Len(player))
	}
	return plans
}

// checkWeights refuses a list with an entry that is negative or not finite.
func checkWeights(what string, weights []float64) error {
	for i, x := range weights {
		if !(x >= 0) || math.IsInf(x, 1) {
			return fault.Inputf("%s has %v at index %d, but each entry must be finite and not negative", what, x, i)
		}
	}
	return nil
}

// scaleToUnitMax divides weights by the greatest, so that no sum of them overflows.
// It reports whether any is positive.
func scaleToUnitMax(weights []float64) bool {
	if len(weights) == 0 {
		return false
	}
	greatest := slices.Max(weights)
	if greatest == 0 {
		return false
	}
	for i := range weights {
		weights[i] /= greatest
	}
	return true
}
