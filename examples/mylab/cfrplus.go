package main

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/learners"
)

var cfrPlusLearner = learners.Definition{
	Name:    "my-cfr+",
	Summary: "CFR+ written on the sequence form",
	Suits: func(game *games.Game) error {
		_, err := game.SequenceForm()
		return err
	},
	New: newCFRPlus,
}

// cfrPlus is CFR+ (Tammelin, 2014). The players update in turn. At each decision, with v the counterfactual values:
//
//	R ← max(R + v − π·v, 0),  π ∝ R
//
// Iteration t has the weight t in the average.
type cfrPlus struct {
	form      *games.SequenceForm
	decisions [][]decision // by player
	t         int64

	// By player and sequence.
	regrets, policies, plans, planSums, values [][]float64
}

// decision has the sequences from first up to end, and follows the sequence parent.
type decision struct{ parent, first, end int }

func newCFRPlus(game *games.Game, _ *games.Args, options learners.Options) (learners.Learner, error) {
	form, err := game.SequenceForm()
	if err != nil {
		return nil, err
	}
	c := &cfrPlus{form: form, decisions: make([][]decision, len(game.Players())), plans: form.Plans(*options.Start)}
	c.regrets = c.zeros()
	c.policies = c.zeros()
	c.planSums = c.zeros()
	c.values = c.zeros()
	for i, d := range game.Decisions() {
		first := form.Sequence(i, 0)
		c.decisions[d.Player] = append(c.decisions[d.Player], decision{form.Parent(i), first, first + len(d.Actions)})
		copy(c.policies[d.Player][first:], options.Start.At(i))
	}
	return c, nil
}

func (c *cfrPlus) zeros() (vectors [][]float64) {
	for player := range c.decisions {
		vectors = append(vectors, make([]float64, c.form.Len(player)))
	}
	return vectors
}

func (c *cfrPlus) Step(n int64) {
	for range n {
		c.t++
		for player := range c.decisions {
			c.form.Gradient(c.values[player], player, c.plans)
			c.updatePolicy(player)
			c.updatePlan(player)
		}
	}
}

// updatePolicy goes from the last decisions to the first. Each adds its value to that of its parent sequence,
// which turns the gradient into counterfactual values.
func (c *cfrPlus) updatePolicy(player int) {
	values := c.values[player]
	regrets := c.regrets[player][:len(values)] // equal lengths save bounds checks
	policy := c.policies[player][:len(values)]
	for _, d := range slices.Backward(c.decisions[player]) {
		var mean, total float64
		for s := d.first; s < d.end; s++ {
			mean += float64(policy[s] * values[s]) // the conversion keeps the bits the same on every CPU
		}
		values[d.parent] += mean
		for s := d.first; s < d.end; s++ {
			regret := regrets[s] + (values[s] - mean)
			if regret < 0 {
				regret = 0
			}
			regrets[s] = regret
			total += regret
		}
		for s := d.first; s < d.end; s++ {
			if total > 0 {
				policy[s] = regrets[s] / total
			} else {
				policy[s] = 1 / float64(d.end-d.first)
			}
		}
	}
}

// updatePlan adds the old plan to the average, and replaces it by that of the new policy.
func (c *cfrPlus) updatePlan(player int) {
	plan := c.plans[player]
	sum := c.planSums[player][:len(plan)]
	policy := c.policies[player][:len(plan)]
	weight := float64(c.t)
	for _, d := range c.decisions[player] {
		reach := plan[d.parent]
		for s := d.first; s < d.end; s++ {
			sum[s] += float64(weight * plan[s])
			plan[s] = reach * policy[s]
		}
	}
}

func (c *cfrPlus) Current() games.Strategy { return c.strategy(c.policies) }

func (c *cfrPlus) Average() games.Strategy {
	if c.t == 0 {
		return c.Current()
	}
	return c.strategy(c.planSums)
}

func (c *cfrPlus) strategy(weights [][]float64) games.Strategy {
	strategy, err := c.form.Strategy(weights)
	if err != nil {
		panic(err) // the weights have the right lengths, and none is negative
	}
	return strategy
}

// Measures implements [learners.Measurer]. Its measure bounds the sum of the players' average regrets.
func (c *cfrPlus) Measures() map[string]float64 {
	bound := 0.0
	for player, decisions := range c.decisions {
		for _, d := range decisions {
			bound += slices.Max(c.regrets[player][d.first:d.end])
		}
	}
	return map[string]float64{"regret_bound": bound / float64(max(c.t, 1))}
}

func (c *cfrPlus) state() [][]float64 {
	return slices.Concat(c.regrets, c.policies, c.plans, c.planSums)
}

func (c *cfrPlus) MarshalBinary() ([]byte, error) {
	data := binary.LittleEndian.AppendUint64(nil, uint64(c.t))
	return binary.Append(data, binary.LittleEndian, slices.Concat(c.state()...))
}

func (c *cfrPlus) UnmarshalBinary(data []byte) error {
	numbers := slices.Concat(c.state()...)
	if len(data) != 8+binary.Size(numbers) {
		return errors.New("the saved state is for another game or learner")
	}
	if _, err := binary.Decode(data[8:], binary.LittleEndian, numbers); err != nil {
		return err
	}
	c.t = int64(binary.LittleEndian.Uint64(data))
	for _, vector := range c.state() {
		numbers = numbers[copy(vector, numbers):]
	}
	return nil
}
