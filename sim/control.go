package sim

import (
	"context"
	"math"

	"github.com/nashlab/nashlab/internal/num/random"
)

// controlVariate is the blockPlayer of [Options.Control]. With V any estimate of the value of each node, a match
// that takes edges e from nodes n, with rewards r, gives the estimate
//
//	payoff − Σ (r(e) + V(target of e) − E[r + V | n])
//
// Each term has mean 0, since the probabilities of the edges are known. So the estimate is unbiased for any V, and
// its variance is 0 for the true one. AIVAT uses the same terms (Burch, Schmid, Moravčík, Morrill and Bowling, 2018).
//
// A node that the pilot never reached has no V. An edge to it has no term, and the expectation is over the other
// edges, which keeps the mean of each term at 0. Any default value would add noise that a sample can miss.
type controlVariate struct {
	*playGraph

	visits []float64 // by node: how many pilot matches reached it

	// By node and player.
	value    []float64 // V
	expected []float64 // E[r + V | n]

	largestTerm []float64 // by player, in absolute value
}

// pilotSize returns how many matches are played to estimate V: a fraction of a second's worth.
func pilotSize(movesPerMatch float64) int64 {
	const maxMatches, maxMoves = 1 << 19, 1 << 23
	return int64(max(1, min(maxMatches, maxMoves/max(movesPerMatch, 1))))
}

func newControlVariate(ctx context.Context, g *playGraph, seed uint64, pilotMatches int64) (*controlVariate, error) {
	c := &controlVariate{
		playGraph:   g,
		visits:      make([]float64, g.nodes()),
		value:       make([]float64, g.nodes()*g.players),
		expected:    make([]float64, g.nodes()*g.players),
		largestTerm: make([]float64, g.players),
	}
	if err := c.estimateValues(ctx, random.New(seed, "pilot", 0), pilotMatches); err != nil {
		return nil, err
	}
	for node := range vertex(g.nodes()) {
		c.setExpected(node)
		c.measureTerms(node)
	}
	return c, nil
}

// setExpected computes E[r + V] over the edges of a node whose targets have a value.
func (c *controlVariate) setExpected(node vertex) {
	total := 0.0
	for edge := c.first[node]; edge < c.first[node+1]; edge++ {
		if c.valued(edge) {
			total += c.prob[edge]
		}
	}
	for edge := c.first[node]; edge < c.first[node+1] && total > 0; edge++ {
		for p := 0; p < c.players && c.valued(edge); p++ {
			c.expected[int(node)*c.players+p] += float64(c.prob[edge] / total * c.edgeValue(edge, p))
		}
	}
}

// measureTerms raises largestTerm to the terms of a node's edges.
func (c *controlVariate) measureTerms(node vertex) {
	for edge := c.first[node]; edge < c.first[node+1]; edge++ {
		for p := 0; p < c.players && c.valued(edge); p++ {
			term := c.edgeValue(edge, p) - c.expected[int(node)*c.players+p]
			c.largestTerm[p] = max(c.largestTerm[p], math.Abs(term))
		}
	}
}

// valued reports whether an edge leads to a terminal, or to a node that the pilot reached.
func (c *controlVariate) valued(edge int32) bool {
	target := c.target[edge]
	return target < 0 || c.visits[target] > 0
}

// estimateValues sets V to the mean return after the first visit to each node in a match. That is first-visit
// Monte Carlo prediction (Sutton and Barto, 2018, section 5.1).
func (c *controlVariate) estimateValues(ctx context.Context, stream *random.Stream, matches int64) error {
	var firstVisits []vertex
	var sumsBefore []float64 // the rewards up to each first visit, by player
	rewardSums := make([]float64, c.players)
	lastMatch := make([]int64, c.nodes()) // that visited each node
	for match := int64(1); match <= matches; match++ {
		firstVisits = firstVisits[:0]
		sumsBefore = sumsBefore[:0]
		clear(rewardSums)
		end, err := c.walk(ctx, stream, func(node vertex, edge int32) {
			if lastMatch[node] != match {
				lastMatch[node] = match
				firstVisits = append(firstVisits, node)
				sumsBefore = append(sumsBefore, rewardSums...)
			}
			for p := 0; p < c.players && c.hasRewards(); p++ {
				rewardSums[p] += c.rewardOf(edge, p)
			}
		})
		if err != nil {
			return err
		}
		for i, node := range firstVisits {
			c.visits[node]++
			for p, payoff := range c.payoffsOf(end.terminal()) {
				mean := &c.value[int(node)*c.players+p]
				*mean += (payoff + (rewardSums[p] - sumsBefore[i*c.players+p]) - *mean) / c.visits[node]
			}
		}
	}
	return nil
}

// edgeValue returns r + V: a player's reward on an edge, plus the value of its target.
func (c *controlVariate) edgeValue(edge int32, player int) float64 {
	return c.rewardOf(edge, player) + c.valuesOf(c.target[edge])[player]
}

// valuesOf returns V by player. That of a terminal is what it pays.
func (c *controlVariate) valuesOf(v vertex) []float64 {
	if v < 0 {
		return c.payoffsOf(v.terminal())
	}
	return c.value[int(v)*c.players:][:c.players]
}

func (c *controlVariate) play(ctx context.Context, seed uint64, block, matches int64, into *tally) error {
	stream := random.New(seed, "matches", block)
	payoffs := make([]float64, c.players)
	estimates := make([]float64, c.players)
	judged := make([]verdict, c.players)
	for range matches {
		clear(payoffs)
		clear(estimates)
		end, err := c.walk(ctx, stream, func(node vertex, edge int32) {
			into.moves += indicator(c.isMove[node])
			valued := c.valued(edge)
			expected := c.expected[int(node)*c.players:]
			for p, value := range c.valuesOf(c.target[edge]) {
				reward := c.rewardOf(edge, p)
				payoffs[p] += reward
				if valued {
					estimates[p] -= reward + value - expected[p]
				}
			}
		})
		if err != nil {
			return err
		}
		for p, payoff := range c.payoffsOf(end.terminal()) {
			payoffs[p] += payoff
			if c.hasRewards() && c.zeroSum() {
				payoffs[p] = snapToZero(payoffs[p])
			}
			estimates[p] += payoffs[p]
		}
		verdicts := c.verdictsOf(end.terminal())
		if c.hasRewards() {
			judgeTotals(payoffs, judged)
			verdicts = judged
		}
		into.add(1, verdicts, estimates, end == c.endless)
	}
	return nil
}
