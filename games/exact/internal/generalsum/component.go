package generalsum

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// component is a set of states as a game of its own, in floats. What follows after play has left it is part of the
// rewards. Slices with an entry for each player hold those side by side: values by state, rewards by lottery.
type component struct {
	mdp.Process // the lotteries of each state, as its choices

	players int
	states  []state
	size    int       // of a strategy, which holds each state's actions together
	rewards []float64 // expected
	units   []float64 // in which each player's rewards and values are counted
}

// state is a stage game of a component.
type state struct {
	*shape
	offset    int     // of its actions in a strategy
	lotteries []int32 // of each cell
}

// in returns the state's part of a strategy.
func (s *state) in(strategy []float64) []float64 { return strategy[s.offset:][:s.size()] }

// component returns component k of the game.
func (v *solver) component(k int) *component {
	m := v.game.Markov()
	states := m.Parts.Sorted(k)
	c := &component{Process: *mdp.NewProcess(len(states)), players: len(v.game.Players)}
	for i, s := range states {
		stage := state{v.shapeOf(s), c.size, slices.Clone(m.Cells(s))}
		for cell := range stage.lotteries {
			stage.lotteries[cell] += c.Choices[i] - m.Choices[s]
		}
		c.states = append(c.states, stage)
		c.size += stage.size()
		for lottery := m.Choices[s]; lottery < m.Choices[s+1]; lottery++ {
			for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
				c.AddEdge(m.Parts.IndexIn(k, m.Next[e]), v.game.Numbers.Float[m.Chance[e]])
			}
			c.CloseChoice(0)
			for p, values := range v.values { // which are still 0 inside the component
				c.rewards = append(c.rewards, m.QValueOf(p, lottery, values))
			}
		}
		c.CloseState()
	}
	c.rescale()
	return c
}

// stageGame returns a state as a component by itself, given the Q-values of all lotteries.
func (c *component) stageGame(s *state, qValues []float64) *component {
	stage := &component{Process: *mdp.NewProcess(1), players: c.players, size: s.size()}
	stage.states = []state{{s.shape, 0, make([]int32, s.cells())}}
	stage.rewards = make([]float64, 0, s.cells()*c.players)
	origin := c.at(qValues, s.lotteries[0])
	for cell, lottery := range s.lotteries {
		stage.states[0].lotteries[cell] = int32(cell)
		stage.AddEdge(mdp.End, 1)
		stage.CloseChoice(0)
		for p, q := range c.at(qValues, lottery) {
			stage.rewards = append(stage.rewards, q-origin[p])
		}
	}
	stage.CloseState()
	stage.rescale()
	return stage
}

// at returns the players' entries for one state or one lottery.
func (c *component) at(byPlayer []float64, index int32) []float64 {
	return byPlayer[int(index)*c.players:][:c.players]
}

// rescale counts each player's rewards in units of their spread, so that one tolerance serves any game.
func (c *component) rescale() {
	for p := range c.players {
		low, high := math.Inf(1), math.Inf(-1)
		for i := p; i < len(c.rewards); i += c.players {
			low = min(low, c.rewards[i])
			high = max(high, c.rewards[i])
		}
		unit := max(high-low, 1e-6*max(high, -low), math.SmallestNonzeroFloat64)
		for i := p; i < len(c.rewards); i += c.players {
			c.rewards[i] /= unit
		}
		c.units = append(c.units, unit)
	}
}

// uniform returns the strategy that gives all actions of a decision the same chance.
func (c *component) uniform() []float64 {
	strategy := make([]float64, c.size)
	c.normalize(strategy)
	return strategy
}

func (c *component) normalize(weights []float64) {
	for i := range c.states {
		c.states[i].normalize(c.states[i].in(weights))
	}
}

// addOnward adds to each lottery's entries the expected values of the next state.
func (c *component) addOnward(byLottery, values []float64) {
	for lottery := range int32(len(c.Edges) - 1) {
		sums := c.at(byLottery, lottery)
		for e := c.Edges[lottery]; e < c.Edges[lottery+1]; e++ {
			if next := c.Next[e]; next != mdp.End {
				for p, value := range c.at(values, next) {
					sums[p] += float64(c.Prob[e] * value)
				}
			}
		}
	}
}

// qValues sets buffer to each lottery's reward plus the value of the next state, and returns it.
func (c *component) qValues(buffer, values []float64) []float64 {
	buffer = append(buffer[:0], c.rewards...)
	c.addOnward(buffer, values)
	return buffer
}

// actionValues sets buffer to what each action of a state earns against the others' mixes, and returns it.
func (c *component) actionValues(buffer []float64, s *state, mixes, qValues []float64) []float64 {
	buffer = vec.Zeros(buffer, s.size())
	for cell, lottery := range s.lotteries {
		profile := s.profile(cell)
		for p, q := range c.at(qValues, lottery) {
			buffer[profile[p]] += float64(chanceWithout(profile, mixes, p, nobody) * q)
		}
	}
	return buffer
}

// gain returns the most that a player gains by deviating once in a state, given what each action earns.
func (h *shape) gain(mixes, earns []float64) (most float64) {
	for p := range h.players() {
		best := slices.Max(h.of(p, earns))
		gain := 0.0
		for a := h.first[p]; a < h.first[p+1]; a++ {
			gain += float64(mixes[a] * (best - earns[a]))
		}
		most = max(most, gain)
	}
	return most
}

// evaluation is a strategy of a component with what it is worth.
type evaluation struct {
	strategy []float64
	values   []float64
	horizon  float64 // the most moves that play is expected to last from a state
	gain     float64 // the most that a player gains by deviating once
	// tolerance is a gain that is rounding error, or that stays negligible if it is made at every move.
	tolerance float64
}

func (e *evaluation) isEquilibrium() bool { return e.gain <= e.tolerance }

// evaluate solves for the values of a strategy, which it copies.
func (c *component) evaluate(ctx context.Context, strategy []float64) *evaluation {
	n := len(c.states)
	process := mdp.NewProcess(n)
	process.Done = ctx.Done()
	rewards := make([]float64, c.players*n) // player by player
	for i := range c.states {
		s := &c.states[i]
		for cell, lottery := range s.lotteries {
			if chance := chanceWithout(s.profile(cell), s.in(strategy), nobody, nobody); chance > 0 {
				process.AddChoice(&c.Process, lottery, chance)
				for p, reward := range c.at(c.rewards, lottery) {
					rewards[p*n+i] += float64(chance * reward)
				}
			}
		}
		process.CloseChoice(0)
		process.CloseState()
	}
	chain := mdp.NewChain(process)
	e := &evaluation{strategy: slices.Clone(strategy), values: make([]float64, len(rewards))}
	e.horizon = max(1, slices.Max(chain.Totals(slices.Repeat([]float64{1}, n))))
	for p := range c.players {
		for i, value := range chain.Totals(rewards[p*n:][:n]) {
			e.values[i*c.players+p] = value
		}
	}
	e.tolerance = max(1e-12/e.horizon, 2e-15*floats.Norm(e.values, math.Inf(1)))
	qValues := c.qValues(nil, e.values)
	var earns []float64
	for i := range c.states {
		s := &c.states[i]
		earns = c.actionValues(earns, s, s.in(strategy), qValues)
		e.gain = max(e.gain, s.gain(s.in(strategy), earns))
	}
	return e
}

// optimize solves a component in which no other player than the given one has a choice.
func (c *component) optimize(ctx context.Context, player int) *evaluation {
	process := mdp.NewProcess(len(c.states))
	process.Done = ctx.Done()
	for _, s := range c.states {
		for _, lottery := range s.lotteries {
			process.AddChoice(&c.Process, lottery, 1)
			process.CloseChoice(c.at(c.rewards, lottery)[player])
		}
		process.CloseState()
	}
	_, policy := process.Maximize()
	strategy := make([]float64, c.size)
	for i, s := range c.states {
		s.playCell(s.in(strategy), int(policy[i]))
	}
	return c.evaluate(ctx, strategy)
}

// playCell makes the mixes pure.
func (h *shape) playCell(mixes []float64, cell int) {
	clear(mixes)
	for _, action := range h.profile(cell) {
		mixes[action] = 1
	}
}
