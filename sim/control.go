package sim

import (
	"context"

	"github.com/nashlab/nashlab/internal/num/random"
)

// controlVariate is the blockPlayer of [Options.Control]. With V any estimate of the value of each node, a match
// that takes edges e from nodes n, with rewards r, gives the estimate
//
//	payoff − Σ (r(e) + V(target of e) − E[r + V | n])
//
// Each term has mean 0, since the probabilities of the edges are known. So the estimate is unbiased for any V, and
// its variance is 0 for the true one. AIVAT uses the same terms (Burch, Schmid, Moravčík, Morrill and Bowling, 2018).
type controlVariate struct {
	*playGraph

	// By node and player.
	value    []float64 // V
	expected []float64 // E[r + V | n]
}

// pilotSize returns how many matches are played to estimate V: a fraction of a second's worth.
func pilotSize(movesPerMatch float64) int64 {
	const maxMatches, maxMoves = 1 << 19, 1 << 23
	return int64(max(1, min(maxMatches, maxMoves/max(movesPerMatch, 1))))
}

func newControlVariate(ctx context.Context, g *playGraph, seed uint64, pilotMatches int64) (*controlVariate, error) {
	c := &controlVariate{
		playGraph: g,
		value:     make([]float64, g.nodes()*g.players),
		expected:  make([]float64, g.nodes()*g.players),
	}
	if err := c.estimateValues(ctx, random.New(seed, "pilot", 0), pilotMatches); err != nil {
		return nil, err
	}
	for node := range g.nodes() {
		total := 0.0
		for _, prob := range g.probsOf(node) {
			total += prob
		}
		for edge := g.first[node]; edge < g.first[node+1]; edge++ {
			for p := range g.players {
				c.expected[node*g.players+p] += float64(g.prob[edge] / total * c.edgeValue(edge, p))
			}
		}
	}
	return c, nil
}

// estimateValues sets V to the mean return after the first visit to each node in a match. That is first-visit
// Monte Carlo prediction (Sutton and Barto, 2018, section 5.1).
func (c *controlVariate) estimateValues(ctx context.Context, stream *random.Stream, matches int64) error {
	type visit struct {
		node      vertex
		rewardSum float64 // the first player's, before the visit
	}
	var firstVisits []visit
	visits := make([]float64, c.nodes())
	lastMatch := make([]int64, c.nodes()) // that visited each node
	for match := int64(1); match <= matches; match++ {
		firstVisits = firstVisits[:0]
		rewardSum := 0.0
		end, err := c.walk(ctx, stream, func(node vertex, edge int32) {
			if lastMatch[node] != match {
				lastMatch[node] = match
				firstVisits = append(firstVisits, visit{node, rewardSum})
			}
			rewardSum += c.rewardOf(edge, 0)
		})
		if err != nil {
			return err
		}
		for _, v := range firstVisits {
			visits[v.node]++
			for p, payoff := range c.payoffsOf(end.terminal()) {
				mean := &c.value[int(v.node)*c.players+p]
				*mean += (payoff + zeroSumPayoff(rewardSum-v.rewardSum, p) - *mean) / visits[v.node]
			}
		}
	}
	return nil
}

// edgeValue returns r + V: a player's reward on an edge, plus the value of its target.
func (c *controlVariate) edgeValue(edge int32, player int) float64 {
	target := c.target[edge]
	if target < 0 {
		return c.rewardOf(edge, player) + c.payoffsOf(target.terminal())[player]
	}
	return c.rewardOf(edge, player) + c.value[int(target)*c.players+player]
}

func (c *controlVariate) play(ctx context.Context, seed uint64, block, matches int64, into *tally) error {
	stream := random.New(seed, "matches", block)
	payoffs := make([]float64, c.players)
	estimates := make([]float64, c.players)
	for range matches {
		clear(payoffs)
		clear(estimates)
		end, err := c.walk(ctx, stream, func(node vertex, edge int32) {
			into.moves += indicator(c.isMove[node])
			for p := range payoffs {
				payoffs[p] += c.rewardOf(edge, p)
				estimates[p] -= c.edgeValue(edge, p) - c.expected[int(node)*c.players+p]
			}
		})
		if err != nil {
			return err
		}
		for p, payoff := range c.payoffsOf(end.terminal()) {
			payoffs[p] += payoff
			if c.hasRewards {
				payoffs[p] = snapToZero(payoffs[p])
			}
			estimates[p] += payoffs[p]
		}
		if c.hasRewards {
			verdicts := zeroSumVerdicts(payoffs[0])
			into.add(1, verdicts[:], estimates)
		} else {
			into.add(1, c.verdictsOf(end.terminal()), estimates)
		}
		into.endless += indicator(end == c.endless)
	}
	return nil
}
