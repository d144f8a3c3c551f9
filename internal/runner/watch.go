package runner

import (
	"math"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/vec"
	"github.com/nashlab/nashlab/internal/records"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/learners"
)

// watch picks up to three actions at one decision for each of the first two players. It takes the
// first where the equilibrium mixes and learners can be expected to find that same mixture.
func watch(r *records.Game, game *games.Game) error {
	g := engine.Unwrap(game)
	weight := make([]float64, g.Size)
	for _, e := range r.Equilibria {
		for i, p := range e.Probs {
			weight[i] += p / float64(len(r.Equilibria))
		}
	}
	settled, err := settledDecisions(r, game)
	if err != nil {
		return err
	}
	choice := func(d engine.Decision) bool { return len(d.Actions) > 1 }
	mixed := func(d engine.Decision) bool { return choice(d) && slices.Max(d.Of(weight)) < 0.999 }
	telling := func(d engine.Decision) bool { return mixed(d) && settled(d) }
	for _, wanted := range []func(engine.Decision) bool{telling, mixed, choice} {
		for p, player := range g.Players[:min(len(g.Players), 2)] {
			decisions := g.Decisions[g.First[p]:g.First[p+1]]
			if i := slices.IndexFunc(decisions, wanted); i >= 0 {
				d := decisions[i]
				for _, a := range likeliest(d.Of(weight)) {
					r.Watched = append(r.Watched, records.Watched{Index: d.Offset + a, Player: player, Decision: text.Unless(g.Normal != nil, d.Name), Action: d.Actions[a]})
				}
			}
		}
		if len(r.Watched) > 0 {
			break
		}
	}
	return nil
}

// settledDecisions tells the decisions at which equilibria seem to agree. In a tree nothing is proved about
// that, so it looks whether two short runs from random starts end where the solver did.
func settledDecisions(r *records.Game, game *games.Game) (func(engine.Decision) bool, error) {
	if _, known := r.Value(); !known || game.Form() != games.Tree || !quickToSolve(game) {
		return func(d engine.Decision) bool { return r.UniqueAt(d.Offset) }, nil
	}
	probe, err := learners.Parse("cfr+:start=random")
	if err != nil {
		return nil, err
	}
	off := make([]float64, engine.Unwrap(game).Size)
	for seed := range uint64(2) {
		learner, err := probe.New(game, learners.Options{Seed: seed})
		if err != nil {
			return nil, err
		}
		learner.Step(2000)
		for i, p := range learner.Average().Probs() {
			off[i] = max(off[i], math.Abs(p-r.Equilibria[0].Probs[i]))
		}
	}
	return func(d engine.Decision) bool { return slices.Max(d.Of(off)) < 0.01 }, nil
}

// likeliest returns up to three actions in their own order, or one of two, since that settles the other.
func likeliest(weights []float64) []int {
	if len(weights) == 2 {
		return []int{0}
	}
	var actions []int
	unknown := slices.Max(weights) == 0
	for a, weight := range weights {
		if weight > 0 || unknown {
			actions = append(actions, a)
		}
	}
	return vec.Heaviest(actions, weights, 3)
}
