package mdp

import (
	"math"
	"slices"
)

// Process is a decision process with its chances and rewards. No reward may lie inside an end component.
type Process struct {
	Graph
	Prob   []float64 // of each edge; positive
	Reward []float64 // expected, of each choice

	merged []int32 // where the open choice keeps its edge to each state
}

// NewProcess returns an empty process for the given number of states. Build it
// state by state with AddEdge, CloseChoice and CloseState.
func NewProcess(states int) *Process {
	return &Process{Graph: Graph{Choices: []int32{0}, Edges: []int32{0}}, merged: make([]int32, states+1)}
}

// AddEdge adds to the chance that the open choice leads to next.
func (p *Process) AddEdge(next int32, prob float64) {
	if prob == 0 {
		return
	}
	if at := p.merged[next+1] - 1; at >= p.Edges[len(p.Edges)-1] {
		p.Prob[at] += prob
		return
	}
	p.Next, p.Prob = append(p.Next, next), append(p.Prob, prob)
	p.merged[next+1] = int32(len(p.Next))
}

// CloseChoice ends the open choice and gives its expected reward.
func (p *Process) CloseChoice(reward float64) {
	p.Edges, p.Reward = append(p.Edges, int32(len(p.Next))), append(p.Reward, reward)
}

// CloseState ends the open state.
func (p *Process) CloseState() { p.Choices = append(p.Choices, int32(len(p.Reward))) }

// stall stands in a policy for keeping play inside an end component, which is worth 0.
const stall = -1

// Maximize returns the greatest expected sum of rewards from each state, and for
// each state the position among its choices of one that attains it.
//
// It is policy iteration in which stalling is a choice of its own. It starts from
// a policy that ends and changes only for a strict gain, so that a choice which
// merely puts off a win never ties with taking it.
func (p *Process) Maximize() (values []float64, policy []int32) {
	region, stays := p.EndComponents()
	order := p.Components().Order
	policy = slices.Clone(p.Choices[:p.States()])
	for s := range policy {
		if region[s] >= 0 {
			policy[s] = stall
		}
	}
	values = p.evaluate(policy)
	for noise := 2e-15; noise < 1e-6; {
		tolerance := noise * max(largest(values), largest(p.Reward))
		tried := slices.Clone(policy)
		if !p.improve(order, tried, slices.Clone(values), tolerance) {
			break
		}
		if reached := p.evaluate(tried); better(reached, values, tolerance) {
			policy, values = tried, reached
		} else {
			noise *= 4 // the gain was rounding error
		}
	}
	p.spellOutStalling(policy, region, stays)
	for s := range policy {
		policy[s] -= p.Choices[s]
	}
	return values, policy
}

// improve makes one greedy pass, raising values as it goes so that a gain travels far.
func (p *Process) improve(order, policy []int32, values []float64, tolerance float64) (changed bool) {
	for _, s := range order {
		if policy[s] != stall {
			values[s] = max(values[s], p.worth(s, policy[s], values))
		}
		for choice := p.Choices[s]; choice < p.Choices[s+1]; choice++ {
			if worth := p.worth(s, choice, values); worth > values[s]+tolerance {
				policy[s], values[s], changed = choice, worth, true
			}
		}
	}
	return changed
}

// worth is the value of repeating a choice until it leaves the state. Dividing the
// loop out keeps a tiny chance of leaving from drowning in rounding error.
func (p *Process) worth(s, choice int32, values []float64) float64 {
	total, leave := p.Reward[choice], 0.0
	for e := p.Edges[choice]; e < p.Edges[choice+1]; e++ {
		if t := p.Next[e]; t != s {
			leave += p.Prob[e]
			if t != End {
				total += float64(p.Prob[e] * values[t])
			}
		}
	}
	if leave == 0 {
		return math.Inf(-1)
	}
	return total / leave
}

func (p *Process) evaluate(policy []int32) []float64 {
	fixed := NewProcess(len(policy))
	for _, choice := range policy {
		reward := 0.0
		if choice != stall {
			reward = p.Reward[choice]
			for e := p.Edges[choice]; e < p.Edges[choice+1]; e++ {
				fixed.AddEdge(p.Next[e], p.Prob[e])
			}
		}
		fixed.CloseChoice(reward)
		fixed.CloseState()
	}
	return NewChain(fixed).Totals(fixed.Reward)
}

// spellOutStalling replaces stall by real choices. All states of an end component
// are worth the same, so where one stalls all may.
func (p *Process) spellOutStalling(policy, region []int32, stays []bool) {
	stalled := map[int32]bool{}
	for s, choice := range policy {
		if choice == stall {
			stalled[region[s]] = true
		}
	}
	for s := range policy {
		if stalled[region[s]] {
			policy[s] = p.Choices[s] + int32(slices.Index(stays[p.Choices[s]:p.Choices[s+1]], true))
		}
	}
}

func better(after, before []float64, tolerance float64) bool {
	gain := 0.0
	for s := range after {
		change := after[s] - before[s]
		if change < -64*tolerance {
			return false
		}
		gain += change
	}
	return gain > 0
}

func largest(values []float64) (most float64) {
	for _, v := range values {
		most = max(most, math.Abs(v))
	}
	return most
}
