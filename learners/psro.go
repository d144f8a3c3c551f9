package learners

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
)

// This file uses the public API alone, so it is also an example of a learner for a whole game.

const (
	// leastGain is the share of the payoff range that a best response must gain to join a population.
	leastGain = 1e-10
	// farthestPayoff is how many payoff ranges from 0 the payoffs may lie, before rounding error passes leastGain.
	farthestPayoff = 1e5
)

func doubleOracle() Definition {
	return Definition{
		Name:    "psro",
		Aliases: []string{"double-oracle"},
		Summary: "The double oracle: add best responses to the equilibrium of the strategies so far",
		Suits:   psroSuits,
		New: func(game *games.Game, _ *games.Args, options Options) (Learner, error) {
			form, err := game.SequenceForm()
			if err != nil {
				return nil, err
			}
			l := &psro{game: game, form: form}
			l.Game = game.Digest()
			for player, plan := range form.Plans(*options.Start) {
				l.PlanSums[player] = make([]float64, len(plan))
				l.add(newMember(player, plan))
			}
			l.solve()
			return l, nil
		},
	}
}

func psroSuits(game *games.Game) error {
	switch {
	case game.Form() == games.Markov:
		return errors.New("it mixes strategies by realization plans, which a markov game lacks; use cfr+")
	case len(game.Players()) != 2 || !game.ConstantSum():
		return errors.New("it needs two players and a constant sum; use cfr+ or fp")
	}
	for _, payoff := range game.Uniform().Evaluate().Payoffs {
		if math.Abs(payoff)/farthestPayoff > game.PayoffRange() {
			return errors.New("the payoffs differ too little for their size; subtract a constant, or use cfr+")
		}
	}
	return nil
}

// psro is the double oracle (McMahan, Gordon and Blum, 2003), which is PSRO (Lanctot and others, 2017) with exact best
// responses. Each player has a population of strategies, at first only the start. An iteration adds each player's best
// response to the equilibrium of the table between the populations. Once neither gains, that is an equilibrium of the
// game, and nothing changes any more.
type psro struct {
	psroState
	game *games.Game
	form *games.SequenceForm

	populations [2][]member
	table       [][]float64 // the first player's payoffs between them
	equilibrium games.Strategy
}

// psroState is what a checkpoint saves. The rest follows from it.
type psroState struct {
	Game       string   // its digest
	Members    []member // of both populations, in the order in which they joined
	Iterations int64
	Settled    bool // whether an iteration has found nothing to add

	// For the regret: sums over the iterations that added a member, of the equilibrium's plans and payoffs.
	Summed     int64
	PlanSums   [2][]float64
	PayoffSums [2]float64
}

// A member is one player's strategy, as the entries of its realization plan that are not 0.
type member struct {
	Player    int
	Sequences []int
	Reach     []float64
}

func newMember(player int, plan []float64) member {
	m := member{Player: player}
	for sequence, reach := range plan {
		if reach != 0 {
			m.Sequences = append(m.Sequences, sequence)
			m.Reach = append(m.Reach, reach)
		}
	}
	return m
}

func (m member) equal(other member) bool {
	return slices.Equal(m.Sequences, other.Sequences) && slices.Equal(m.Reach, other.Reach)
}

func (m member) addTo(plan []float64, weight float64) {
	for i, sequence := range m.Sequences {
		plan[sequence] += float64(weight * m.Reach[i])
	}
}

func (m member) payoff(gradient []float64) (sum float64) {
	for i, sequence := range m.Sequences {
		sum += float64(m.Reach[i] * gradient[sequence])
	}
	return sum
}

func (l *psro) zeroPlans() [][]float64 {
	return [][]float64{make([]float64, l.form.Len(0)), make([]float64, l.form.Len(1))}
}

// add gives a population a member, and the table its row or column.
func (l *psro) add(m member) {
	other := 1 - m.Player
	plans := l.zeroPlans()
	m.addTo(plans[m.Player], 1)
	gradient := make([]float64, l.form.Len(other))
	l.form.Gradient(gradient, other, plans)
	if m.Player == 0 {
		sum := l.payoffSum()
		row := make([]float64, len(l.populations[other]))
		for i, column := range l.populations[other] {
			row[i] = sum - column.payoff(gradient)
		}
		l.table = append(l.table, row)
	} else {
		for i, row := range l.populations[other] {
			l.table[i] = append(l.table[i], row.payoff(gradient))
		}
	}
	l.populations[m.Player] = append(l.populations[m.Player], m)
	l.Members = append(l.Members, m)
}

// payoffSum returns what the players' payoffs always add up to.
func (l *psro) payoffSum() float64 {
	payoffs := l.game.Uniform().Evaluate().Payoffs
	return payoffs[0] + payoffs[1]
}

// solve finds the equilibrium of the table. A player mixes the members' realization plans, since mixing their
// probabilities decision by decision would give another strategy than drawing one member for a whole match.
func (l *psro) solve() {
	rows, columns, err := exact.Minimax(context.Background(), l.table)
	if err != nil {
		panic(err) // the table has finite payoffs
	}
	plans := l.zeroPlans()
	for player, weights := range [][]float64{rows, columns} {
		for i, m := range l.populations[player] {
			m.addTo(plans[player], weights[i])
		}
	}
	l.equilibrium = l.strategy(plans)
}

func (l *psro) strategy(plans [][]float64) games.Strategy {
	strategy, err := l.form.Strategy(plans)
	if err != nil {
		panic(err) // the plans are sums of valid ones
	}
	return strategy
}

func (l *psro) Step(n int64) {
	for i := int64(0); i < n && !l.Settled; i++ {
		l.iterate()
	}
	l.Iterations += n
}

func (l *psro) iterate() {
	played := l.equilibrium.Evaluate()
	l.Settled = true
	for player, gain := range played.Gain {
		response := newMember(player, l.form.Plans(l.equilibrium.BestResponse(player))[player])
		if gain > leastGain*l.game.PayoffRange() && !slices.ContainsFunc(l.populations[player], response.equal) {
			l.add(response)
			l.Settled = false
		}
	}
	if l.Settled {
		return
	}
	l.Summed++
	for player, plan := range l.form.Plans(l.equilibrium) {
		newMember(player, plan).addTo(l.PlanSums[player], 1)
		l.PayoffSums[player] += played.Payoffs[player]
	}
	l.solve()
}

// Current and Average are both the equilibrium of the table.
func (l *psro) Current() games.Strategy { return l.equilibrium }
func (l *psro) Average() games.Strategy { return l.equilibrium }

func (l *psro) Measures() map[string]float64 {
	return map[string]float64{"population": float64(len(l.Members))}
}

// Regret takes an iteration's play to be the equilibrium that it began with. With two players, the best strategy in
// hindsight is a best response to the other's mean plan.
func (l *psro) Regret() []float64 {
	regrets := make([]float64, 2)
	if l.Iterations == 0 {
		return regrets
	}
	unchanged := float64(l.Iterations - l.Summed)
	plans := [][]float64{slices.Clone(l.PlanSums[0]), slices.Clone(l.PlanSums[1])}
	for player, plan := range l.form.Plans(l.equilibrium) {
		newMember(player, plan).addTo(plans[player], unchanged)
	}
	best := l.strategy(plans).Evaluate().BestResponse
	for player, payoff := range l.equilibrium.Evaluate().Payoffs {
		earned := l.PayoffSums[player] + float64(unchanged*payoff)
		regrets[player] = best[player] - earned/float64(l.Iterations)
	}
	return regrets
}

func (l *psro) MarshalBinary() ([]byte, error) { return json.Marshal(l.psroState) }

// UnmarshalBinary adds the members again in their order, which gives the table the same bits.
func (l *psro) UnmarshalBinary(data []byte) error {
	var saved psroState
	if err := json.Unmarshal(data, &saved); err != nil || !l.fits(saved) {
		return errors.New("this is not the saved state of psro on this game")
	}
	*l = psro{psroState: saved, game: l.game, form: l.form}
	l.Members = nil
	for _, m := range saved.Members {
		l.add(m)
	}
	l.solve()
	return nil
}

// fits reports whether a state is for the learner's game, and starts with a member for each player.
func (l *psro) fits(saved psroState) bool {
	if saved.Game != l.Game || len(saved.Members) < 2 || saved.Members[0].Player != 0 || saved.Members[1].Player != 1 {
		return false
	}
	for _, m := range saved.Members {
		if m.Player < 0 || m.Player > 1 || len(m.Reach) == 0 || len(m.Reach) != len(m.Sequences) {
			return false
		}
		if slices.Min(m.Sequences) < 0 || slices.Max(m.Sequences) >= l.form.Len(m.Player) || slices.Min(m.Reach) < 0 {
			return false
		}
	}
	return len(saved.PlanSums[0]) == l.form.Len(0) && len(saved.PlanSums[1]) == l.form.Len(1)
}
