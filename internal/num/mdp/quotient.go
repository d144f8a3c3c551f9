package mdp

import (
	"math"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/internal/num/ratio"
)

// Quotient is a process with its end components collapsed, and the best policy found for it so far.
type Quotient struct {
	collapsed
	Process *Process
	Values  []DoubleDouble // of its own states

	policy []int32
	chain  *Chain // of the policy
	order  []int32
}

// Collapse prepares a process for solving.
func (p *Process) Collapse() *Quotient {
	c := p.collapse()
	process := &Process{Graph: c.Graph, Prob: gather(p.Prob, c.source, 1), Reward: gather(p.Reward, c.Origin, 0), Done: p.Done, Checked: p.Checked}
	return &Quotient{collapsed: c, Process: process, Values: make([]DoubleDouble, c.States()), order: c.Components().Order}
}

// Noise returns the rounding error that Solve allows in the gain of each choice.
func (q *Quotient) Noise() []float64 {
	allowed, scale := make([]float64, len(q.Origin)), Largest(q.Values)
	for s := range int32(q.States()) {
		for choice := q.Choices[s]; choice < q.Choices[s+1]; choice++ {
			_, size, leave := q.Process.Gain(s, choice, q.Values)
			allowed[choice] = noise(size, leave, scale)
		}
	}
	return allowed
}

// Solve finds the optimal Values by policy iteration. It starts from its last
// policy, or at first from the choices that look best by what Values holds.
func (q *Quotient) Solve() {
	if q.policy == nil {
		q.start()
		q.chain = q.follow(q.policy)
	}
	q.Values = q.evaluate(q.chain, q.policy)
	tried, guess := slices.Clone(q.policy), slices.Clone(q.Values)
	peak := q.Values
	for doubt := 1.0; doubt < 1e24 && !halted(q.Process.Done) && q.improve(tried, guess, doubt); {
		for sweeps := 1; sweeps < 8 && q.improve(tried, guess, doubt); {
			sweeps++
		}
		chain := q.follow(tried)
		reached := q.evaluate(chain, tried)
		// A true gain can be smaller than the rounding error in other states, so only a clear loss undoes a step.
		rise, fall := compare(reached, peak)
		if fall <= 1e-14*Largest(peak) || rise > 0 {
			q.Values, q.chain = reached, chain
			copy(q.policy, tried)
		} else {
			doubt *= 8
			copy(tried, q.policy)
		}
		if rise > 0 {
			peak = reached
		} else {
			doubt *= 1.25
		}
		copy(guess, q.Values)
	}
}

// compare returns by how much the values rose in all, and the most that one fell.
func compare(after, before []DoubleDouble) (rise, fall float64) {
	for s := range after {
		change := after[s].Minus(before[s])
		rise, fall = rise+change, max(fall, -change)
	}
	return rise, fall
}

func (q *Quotient) start() {
	q.policy = slices.Clone(q.Choices[:q.States()])
	for _, s := range q.order {
		best := math.Inf(-1)
		for choice := q.Choices[s]; choice < q.Choices[s+1]; choice++ {
			if gain, _, leave := q.Process.Gain(s, choice, q.Values); gain/leave > best {
				best, q.policy[s] = gain/leave, choice
			}
		}
		q.Values[s] = q.Values[s].Plus(best)
	}
}

// improve makes one greedy pass, raising values as it goes so that a gain travels far.
// A gain counts if it is doubt times more than rounding error.
func (q *Quotient) improve(policy []int32, values []DoubleDouble, doubt float64) (changed bool) {
	scale := Largest(values)
	for _, s := range q.order {
		take := func(choice int32) bool {
			gain, size, leave := q.Process.Gain(s, choice, values)
			if !(gain > noise(float64(size*min(doubt, 1e4)), leave, float64(scale*doubt))) {
				return false
			}
			values[s] = values[s].Plus(gain / leave)
			return true
		}
		present := policy[s]
		take(present)
		for choice := q.Choices[s]; choice < q.Choices[s+1]; choice++ {
			if choice != present && take(choice) {
				policy[s], changed = choice, true
			}
		}
	}
	return changed
}

func (q *Quotient) follow(policy []int32) *Chain {
	p := q.Process
	graph, source := p.follow(policy)
	return NewChain(&Process{Graph: graph, Prob: gather(p.Prob, source, 0), Reward: gather(p.Reward, policy, 0), Done: p.Done, Checked: p.Checked})
}

func (q *Quotient) evaluate(chain *Chain, policy []int32) []DoubleDouble {
	if bonus := q.Process.Bonus; bonus != nil {
		chain.p.Bonus = gather(bonus, policy, 0)
	}
	return chain.Values(q.Values)
}

func (q *Quotient) spellOut() []int32 { return q.spell(q.policy) }

// SettleDoubts goes on in rationals, if that is quick, where chances are so tiny that a gain
// could hide below the last digit. It comes after the last call of Solve.
func (q *Quotient) SettleDoubts() {
	if q.States() > 200 || !q.doubtful() {
		return
	}
	exact := Exact{Graph: q.Graph, Prob: ratio.FromFloats(q.Process.Prob), Reward: ratio.FromFloats(q.Process.Reward)}
	policy := slices.Clone(q.policy)
	if slices.Contains(exact.Reward, nil) {
		return
	}
	for s, v := range exact.iterate(policy, &Budget{Work: 5e7, Done: q.Process.Done}) {
		high, _ := v.Float64()
		if rounded := new(big.Rat).SetFloat64(high); rounded != nil {
			low, _ := rounded.Sub(v, rounded).Float64()
			q.Values[s], q.policy[s] = DoubleDouble{high, low}, policy[s]
		}
	}
}

// doubtful reports whether choices that look optimal can keep play going for so long that hidden gains add up.
func (q *Quotient) doubtful() bool {
	const ages = 1e13
	p, rarest := q.Process, 1.0
	for s := range q.States() {
		rarest *= slices.Min(p.Prob[q.Edges[q.Choices[s]]:q.Edges[q.Choices[s+1]]])
	}
	if rarest > 1/ages {
		return false
	}
	moves, scale := NewProcess(q.States()), Largest(q.Values)
	for s := range int32(q.States()) {
		for choice := q.Choices[s]; choice < q.Choices[s+1]; choice++ {
			if gain, _, leave := p.Gain(s, choice, q.Values); choice == q.policy[s] || gain >= -1e-13*scale*leave {
				moves.AddChoice(p, choice, 1)
				moves.CloseChoice(leave)
			}
		}
		moves.CloseState()
	}
	if len(moves.Reward) == q.States() {
		return false // nothing ties with the policy
	}
	longest := moves.Collapse()
	longest.Solve()
	return !(Largest(longest.Values) < ages)
}
