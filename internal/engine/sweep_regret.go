package engine

import "github.com/nashlab/nashlab/internal/num/vec"

// regretTally keeps what a player's external regret follows from. With xₜ the player's plan in iteration t, and gₜ
// the gradient of their payoff against the others' plans at their turn, it is
//
//	maxₓ x·Σₜ gₜ − Σₜ xₜ·gₜ
//
// A sweep computes gₜ anyway, so an iteration only adds to the two sums. The maximum is taken on demand.
type regretTally struct {
	form      *Sequences
	gradients [][]float64 // Σ gₜ, by player and sequence
	earned    [][]float64 // Σ xₜ·gₜ, by player and part, so that the order of the workers does not matter

	payoffsGiven bool // whether the sweep adds to earned itself
}

func newRegretTally(q *Sequences, payoffsGiven bool) *regretTally {
	r := &regretTally{form: q, gradients: q.vectors(), payoffsGiven: payoffsGiven}
	for _, x := range q.Treeplex {
		r.earned = append(r.earned, make([]float64, len(x.Parts)))
	}
	return r
}

// add takes in one iteration, over one part of a player's treeplex.
func (r *regretTally) add(player, part int, gradient, plan []float64) {
	own := &r.form.Treeplex[player].Parts[part]
	gradient = gradient[own.Start:own.End]
	vec.AddScaled(r.gradients[player][own.Start:], 1, gradient)
	if !r.payoffsGiven {
		r.earned[player][part] += vec.Dot(gradient, plan[own.Start:])
	}
}

// setMean is add for a caller who has the mean of the t gradients so far, and not the last of them.
func (r *regretTally) setMean(player, part int, t int64, mean, plan []float64) {
	own := &r.form.Treeplex[player].Parts[part]
	sum := r.gradients[player][own.Start:own.End]
	plan = plan[own.Start:own.End]
	before := vec.Dot(sum, plan)
	clear(sum)
	vec.AddScaled(sum, float64(t), mean[own.Start:own.End])
	r.earned[player][part] += vec.Dot(sum, plan) - before
}

// totals returns each player's regret, in the game's Unit.
func (r *regretTally) totals() []float64 {
	regrets := make([]float64, len(r.gradients))
	value := r.form.valueVector()
	lanes := vec.Aligned(maxLanes)
	for p, x := range r.form.Treeplex {
		copy(value, r.gradients[p])
		regrets[p] = x.maximize(value, lanes) - vec.SumInOrder(r.earned[p])
	}
	return regrets
}
