package sim

import (
	"context"
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/random"
)

// control plays matches and takes the luck out of them, as AIVAT does (Burch and
// others, 2018). With any guess V at the value of each fork, the luck of a draw is
// the reward plus V after it, minus the expectation of that over the fork's known
// odds. Luck has mean zero, so subtracting it leaves the estimate unbiased, and the
// better V is, the less noise is left.
type control struct {
	*course
	value    []float64 // V, by fork and player
	expected []float64 // of the reward plus V after the draw, by fork and player
}

// pilotSize is how many matches value the forks: a fraction of a second's worth.
func pilotSize(moves float64) int64 { return int64(max(1, min(1<<19, 1<<23/max(moves, 1)))) }

// swing returns how far one turn of luck can move what a match is worth. Rewards on the way add up to more than their range.
func swing(g *engine.Game, probs []float64) float64 {
	if g.Markov == nil {
		return g.Range
	}
	_, states := g.Markov.Play(context.Background(), probs).Values()
	states = append(states, 0)
	return max(g.Range, slices.Max(states)-slices.Min(states))
}

func newControl(ctx context.Context, c *course, seed uint64, pilot int64) (*control, error) {
	k := &control{course: c, value: make([]float64, c.forks()*c.players), expected: make([]float64, c.forks()*c.players)}
	if err := k.learnValues(ctx, random.New(seed, "pilot", 0), pilot); err != nil {
		return nil, err
	}
	for f := range c.forks() {
		total := 0.0
		for _, odds := range c.odds[c.first[f]:c.first[f+1]] {
			total += odds
		}
		for way := c.first[f]; way < c.first[f+1]; way++ {
			for p := range c.players {
				k.expected[f*c.players+p] += float64(c.odds[way] / total * k.after(way, p))
			}
		}
	}
	return k, nil
}

// learnValues sets V to the mean of what followed the first visit to each fork in a match.
func (k *control) learnValues(ctx context.Context, stream *random.Stream, matches int64) error {
	type visit struct {
		fork place
		paid float64 // to the first player before it
	}
	var path []visit
	visits, lastMatch := make([]float64, k.forks()), make([]int64, k.forks())
	for match := int64(1); match <= matches; match++ {
		path = path[:0]
		paid := 0.0
		ending, err := k.walk(ctx, stream, func(fork place, way int32) {
			if lastMatch[fork] != match {
				lastMatch[fork], path = match, append(path, visit{fork, paid})
			}
			paid += k.rewardOf(way, 0)
		})
		if err != nil {
			return err
		}
		for _, v := range path {
			visits[v.fork]++
			for p, payoff := range k.payoffsOf(int(^ending)) {
				mean := &k.value[int(v.fork)*k.players+p]
				*mean += (payoff + zeroSum(paid-v.paid, p) - *mean) / visits[v.fork]
			}
		}
	}
	return nil
}

// walk plays one match, and tells step of each way taken.
func (c *course) walk(ctx context.Context, stream *random.Stream, step func(fork place, way int32)) (ending place, err error) {
	at := c.start
	for steps := 0; at >= 0; steps++ {
		if steps%(1<<16) == 0 && ctx.Err() != nil {
			return 0, ctx.Err()
		}
		way := c.first[at] + int32(stream.Pick(c.odds[c.first[at]:c.first[at+1]]))
		step(at, way)
		at = c.to[way]
	}
	return at, nil
}

func zeroSum(first float64, player int) float64 {
	if player == 0 {
		return first
	}
	return -first
}

func (c *course) rewardOf(way int32, player int) float64 {
	if !c.hasRewards {
		return 0
	}
	return zeroSum(c.reward[way], player)
}

// after returns a player's reward on a way, plus the value of where it leads.
func (k *control) after(way int32, player int) float64 {
	to := k.to[way]
	if to < 0 {
		return k.rewardOf(way, player) + k.payoffsOf(int(^to))[player]
	}
	return k.rewardOf(way, player) + k.value[int(to)*k.players+player]
}

func (k *control) play(ctx context.Context, seed uint64, block, matches int64, into *tally) error {
	stream := random.New(seed, "matches", block)
	payoffs, estimates := make([]float64, k.players), make([]float64, k.players)
	for range matches {
		clear(payoffs)
		clear(estimates)
		ending, err := k.walk(ctx, stream, func(fork place, way int32) {
			into.moves += count(k.isMove[fork])
			for p := range payoffs {
				payoffs[p] += k.rewardOf(way, p)
				estimates[p] -= k.after(way, p) - k.expected[int(fork)*k.players+p]
			}
		})
		if err != nil {
			return err
		}
		for p, payoff := range k.payoffsOf(int(^ending)) {
			if payoffs[p] += payoff; k.hasRewards {
				payoffs[p] = settled(payoffs[p])
			}
			estimates[p] += payoffs[p]
		}
		if k.hasRewards {
			verdicts := zeroSumVerdicts(payoffs[0])
			into.add(1, verdicts[:], estimates)
		} else {
			into.add(1, k.verdictsOf(int(^ending)), estimates)
		}
		into.endless += count(ending == k.endless)
	}
	return nil
}
