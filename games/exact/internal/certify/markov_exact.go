package certify

import (
	"context"
	"math/big"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/mdp"
)

func exactSeat(g *engine.Game, player int, probs, values []fraction) *seat[fraction] {
	number := func(id int32) fraction { return fraction{g.Numbers.Exact[id]} }
	return &seat[fraction]{game: g, player: player, probs: probs, number: number, values: values}
}

// Referee judges a rational strategy of a markov game component by component, successors first.
type Referee struct {
	play *seat[fraction]    // with the first player's payoffs under the strategy
	best [2]*seat[fraction] // with what each player's best response earns
	fair bool               // so far, no best response earns more than the strategy
}

// NewReferee returns a referee that has judged nothing yet.
func NewReferee(g *engine.Game) *Referee {
	probs := make([]fraction, g.Size)
	sit := func(player int) *seat[fraction] {
		return exactSeat(g, player, probs, make([]fraction, g.Markov.States()))
	}
	return &Referee{play: sit(0), best: [2]*seat[fraction]{sit(0), sit(1)}, fair: true}
}

// ProveCycle returns the values of the Ranked states of component k if the strategy is an
// equilibrium from each, given the values of the states that it leads to. It returns nil
// if it is not, or if the budget is spent.
func (r *Referee) ProveCycle(k int, strategy, values []*big.Rat, budget *mdp.Budget) []*big.Rat {
	g := r.play.game
	for _, s := range g.Markov.Parts.Ranked(k) {
		for p := range r.best {
			d := &g.Decisions[g.First[p]+int(s)]
			copy(r.play.probs[d.Offset:], fractions(strategy[d.Offset:][:len(d.Actions)]))
		}
		for _, next := range g.Markov.Successors(s) {
			if next != mdp.End && g.Markov.Parts.Within(k, next) == mdp.End {
				r.agree(next, fraction{values[next]})
			}
		}
	}
	return r.proveCycle(k, budget)
}

func (r *Referee) agree(s int32, value fraction) {
	r.play.values[s], r.best[0].values[s], r.best[1].values[s] = value, value, value.neg()
}

// proveCycle needs one elimination: in an equilibrium, the payoffs cap both best responses.
func (r *Referee) proveCycle(k int, budget *mdp.Budget) []*big.Rat {
	payoffs := exactProcess(r.play, k, true).Totals(budget)
	if payoffs == nil {
		return nil
	}
	opposite := make([]*big.Rat, len(payoffs))
	for i, v := range payoffs {
		opposite[i] = new(big.Rat).Neg(v)
	}
	if !exactProcess(r.best[0], k, false).IsUpperBound(payoffs, budget) || !exactProcess(r.best[1], k, false).IsUpperBound(opposite, budget) {
		return nil
	}
	return payoffs
}

func (r *Referee) judgeCycle(k int, budget *mdp.Budget) {
	states := r.play.game.Markov.Parts.Ranked(k)
	if r.fair {
		if values := r.proveCycle(k, budget); values != nil {
			for i, s := range states {
				r.agree(s, fraction{values[i]})
			}
			return
		}
	}
	r.fair = false
	for _, t := range []*seat[fraction]{r.play, r.best[0], r.best[1]} {
		for i, v := range exactProcess(t, k, t == r.play).Maximize(budget) {
			t.values[states[i]] = fraction{v}
		}
	}
}

func (r *Referee) judgeState(s int32) {
	worths := r.best[0].actions(s, r.best[0].value)
	r.best[0].values[s] = greatest(worths)
	r.best[1].values[s] = greatest(r.best[1].actions(s, r.best[1].value))
	if !r.fair {
		worths = r.play.actions(s, r.play.value)
	}
	var payoff fraction
	for a, x := range r.play.own(s) {
		payoff = payoff.add(x.mul(worths[a]))
	}
	r.play.values[s] = payoff
	r.fair = r.fair && r.best[0].values[s].cmp(r.best[1].values[s].neg()) == 0
}

// exactProcess returns what the player faces in component k, or if mixed is set,
// the chain that their own strategy makes of that.
func exactProcess(t *seat[fraction], k int, mixed bool) *mdp.Exact {
	process := mdp.NewExact()
	for _, s := range t.game.Markov.Parts.Ranked(k) {
		var reward fraction
		for a, x := range t.own(s) {
			if !mixed {
				x = one
			} else if x.isZero() {
				continue
			}
			t.eachBranch(k, s, a, func(chance fraction, place int32, pay fraction) {
				chance = x.mul(chance)
				process.AddEdge(place, chance.rat())
				reward = reward.add(chance.mul(pay))
			})
			if !mixed {
				process.CloseChoice(reward.rat())
				reward = fraction{}
			}
		}
		if mixed {
			process.CloseChoice(reward.rat())
		}
		process.CloseState()
	}
	return process
}

func exactMarkov(ctx context.Context, g *engine.Game, strategy []*big.Rat) (*Proof, error) {
	m, r := g.Markov, NewReferee(g)
	copy(r.play.probs, fractions(strategy))
	for k := range m.Parts.Len() {
		if m.OnCycle(m.Parts, k) {
			r.judgeCycle(k, &mdp.Budget{Done: ctx.Done()})
		} else {
			r.judgeState(m.Parts.Members(k)[0])
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	start := func(t *seat[fraction]) fraction { return t.expect(0, t.value) }
	payoff, first, second := start(r.play), start(r.best[0]), start(r.best[1])
	proof := &Proof{Payoffs: []*big.Rat{payoff.rat(), payoff.neg().rat()}, Best: []*big.Rat{first.rat(), second.rat()}, NashConv: first.add(second).rat()}
	if r.fair {
		proof.StateValues = make([]*big.Rat, m.States()) // not nil even in a game that ends at once
		for s, v := range r.play.values {
			proof.StateValues[s] = v.rat()
		}
	}
	return proof, nil
}
