package learners

import (
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/mdp"
)

// LongRunner is a learner that plays one unbroken run of moves, such as q-learning.
type LongRunner interface {
	// LongRun says what would follow if learning stopped now. It must not change the learner.
	LongRun() LongRun
}

// LongRun is what comes of playing a learner's answer for ever, from where its run stands.
// A discount ends no match, and a match that does end is followed by a new one.
type LongRun struct {
	// State is the first player's next decision in a markov game, as a place in [games.Game.Decisions].
	// It is -1 between matches, and in the other forms.
	State int
	// Payoffs has each player's expected mean reward in a round: a move of a markov game, and otherwise a match.
	Payoffs []float64
}

// An endlessChain is the Markov chain of a strategy that is played for ever. After the game's states it has one for
// the time between two matches.
type endlessChain struct {
	*mdp.Process
	rewards [][]float64 // expected, by player and state
	moves   []float64   // by state: 1, or 0 between matches
}

func newEndlessChain(g *engine.Game, strategy []float64) endlessChain {
	m := g.Markov()
	states := m.States()
	c := endlessChain{Process: mdp.NewProcess(states + 1), moves: append(slices.Repeat([]float64{1}, states), 0)}
	for range g.Players {
		c.rewards = append(c.rewards, make([]float64, states+1))
	}
	addState := func(s int, lotteries []int32, probs []float64) {
		for i, lottery := range lotteries {
			if probs[i] == 0 {
				continue
			}
			for branch := range continuations(g, m, lottery) {
				prob := float64(probs[i] * branch.prob)
				c.AddEdge(int32(branch.next), prob)
				for p, rewards := range c.rewards {
					rewards[s] += float64(prob * scaledReward(g, m, p, branch.branch))
				}
			}
		}
		c.CloseChoice(0)
		c.CloseState()
	}
	var probs []float64
	for s := range int32(states) {
		probs = m.CellProbs(probs, s, strategy)
		addState(int(s), m.Cells(s), probs)
	}
	addState(states, []int32{0}, []float64{1})
	return c
}

// anchors returns one state of each closed class.
func (c endlessChain) anchors() (anchors []int32) {
	parts := c.Components()
	for k := range parts.Len() {
		leaves := func(s int32) bool {
			return slices.ContainsFunc(c.Successors(s), func(next int32) bool { return int(parts.Of[next]) != k })
		}
		if !slices.ContainsFunc(parts.Members(k), leaves) {
			anchors = append(anchors, parts.Members(k)[0])
		}
	}
	return anchors
}

// stoppedAt returns the chain that ends on leaving any of the given states.
func (c endlessChain) stoppedAt(states []int32) *mdp.Chain {
	stops := make([]bool, c.States())
	for _, s := range states {
		stops[s] = true
	}
	stopped := mdp.NewProcess(len(stops))
	for s, stop := range stops {
		if stop {
			stopped.AddEdge(mdp.End, 1)
		} else {
			stopped.AddChoice(c.Process, int32(s), 1)
		}
		stopped.CloseChoice(0)
		stopped.CloseState()
	}
	return mdp.NewChain(stopped)
}

// longRunPayoffs returns each player's expected mean reward in a move, when a strategy of a markov game is played for
// ever from a state of its [endlessChain].
//
// By the renewal-reward theorem, the mean in a closed class is the expected reward between two visits to one of its
// states, over the expected number of moves. The classes count by the chance that play ends up in them.
func longRunPayoffs(g *engine.Game, strategy []float64, from int) []float64 {
	c := newEndlessChain(g, strategy)
	anchors := c.anchors()
	stopped := c.stoppedAt(anchors)
	// A lap takes in the states after an anchor, up to and including the anchor itself.
	perLap := func(amounts []float64) []float64 {
		untilAnchor := stopped.Totals(amounts)
		laps := make([]float64, len(amounts))
		for _, s := range anchors {
			for e := c.Edges[s]; e < c.Edges[s+1]; e++ {
				laps[s] += float64(c.Prob[e] * untilAnchor[c.Next[e]])
			}
		}
		return laps
	}
	moves := perLap(c.moves)
	payoffs := make([]float64, len(g.Players))
	for p := range payoffs {
		means := perLap(c.rewards[p])
		for _, s := range anchors {
			if moves[s] > 0 {
				means[s] /= moves[s]
			}
		}
		payoffs[p] = stopped.Totals(means)[from]*g.Unit + 0 // adding 0 turns −0 into 0
	}
	return payoffs
}
