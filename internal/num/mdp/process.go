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

	// Bonus, if set, adds to each choice's reward an amount that rounding would lose in it.
	// Only [Process.Gain], [Chain.Values] and [Quotient.Solve] count it.
	Bonus []float64
	// Done, if closed, cuts long work short and leaves results that mean nothing.
	Done <-chan struct{}
	// Checked says that the caller will check the results, and would rather have rough
	// ones than wait for the elimination of a huge component that iteration cannot solve.
	Checked bool

	merged []int32 // where the open choice keeps its edge to each state
}

// NewProcess returns an empty process for the given number of states. Build it
// state by state with AddEdge, CloseChoice and CloseState.
func NewProcess(states int) *Process {
	return &Process{Graph: emptyGraph(), merged: make([]int32, states+1)}
}

func emptyGraph() Graph { return Graph{Choices: []int32{0}, Edges: []int32{0}} }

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

// AddChoice adds the edges of another process's choice, taken with the given
// chance, to the open choice, and returns their share of its reward.
func (p *Process) AddChoice(from *Process, choice int32, chance float64) (reward float64) {
	if chance == 0 {
		return 0
	}
	for e := from.Edges[choice]; e < from.Edges[choice+1]; e++ {
		p.AddEdge(from.Next[e], float64(chance*from.Prob[e]))
	}
	return float64(chance * from.Reward[choice])
}

// CloseChoice ends the open choice and gives its expected reward.
func (p *Process) CloseChoice(reward float64) {
	p.Edges, p.Reward = append(p.Edges, int32(len(p.Next))), append(p.Reward, reward)
}

// CloseState ends the open state.
func (p *Process) CloseState() { p.Choices = append(p.Choices, int32(len(p.Reward))) }

// Gain returns how much more than the value of state s it is worth to take a choice
// once, the sum of the sizes of the terms (to which rounding error is proportional),
// and the chance that the choice leaves s. It adds up differences of values, so a
// tiny gain on a cycle that is seldom left does not drown in the values themselves.
func (p *Process) Gain(s, choice int32, values []DoubleDouble) (gain, size, leave float64) {
	gain, size, leave = p.gain(s, choice, p.Reward[choice], values)
	if p.Bonus != nil {
		gain, size = gain+p.Bonus[choice], size+p.Bonus[choice]
	}
	return gain, size, leave
}

func (p *Process) gain(s, choice int32, reward float64, values []DoubleDouble) (gain, size, leave float64) {
	here, ends := values[s], 0.0
	for e := p.Edges[choice]; e < p.Edges[choice+1]; e++ {
		if t := p.Next[e]; t == End {
			ends += p.Prob[e]
		} else if t != s {
			term := float64(p.Prob[e] * values[t].Minus(here))
			gain, size, leave = gain+term, size+math.Abs(term), leave+p.Prob[e]
		}
	}
	forgone := float64(ends * here.High)
	gain += (reward - forgone) - float64(ends*here.Low)
	return gain, size + math.Abs(reward) + math.Abs(forgone), leave + ends
}

// Maximize returns the greatest expected sum of rewards from each state, and for
// each state the position among its choices of one that attains it. The policy
// stalls for ever only where that pays best, and never merely puts off a win.
func (p *Process) Maximize() (values []float64, policy []int32) {
	values, policy = make([]float64, p.States()), make([]int32, p.States())
	parts := p.Components()
	for k := range parts.Len() {
		members := parts.Ranked(k)
		if s := members[0]; len(members) == 1 {
			values[s], policy[s] = p.maximizeState(s, values)
			continue
		}
		q := p.part(parts, k, values).Collapse()
		q.Solve()
		q.SettleDoubts()
		for i, choice := range q.spellOut() {
			values[members[i]], policy[members[i]] = q.Values[q.Of[i]].High, choice
		}
	}
	return values, policy
}

// maximizeState solves a state that is a component by itself. Each choice is worth
// what repeating it until it leaves is, however tiny the chance of that.
func (p *Process) maximizeState(s int32, values []float64) (best float64, position int32) {
	best, stall := math.Inf(-1), int32(-1)
	for choice := p.Choices[s]; choice < p.Choices[s+1]; choice++ {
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
			stall = choice - p.Choices[s]
		} else if total/leave > best {
			best, position = total/leave, choice-p.Choices[s]
		}
	}
	if stall >= 0 && best < 0 {
		return 0, stall
	}
	return best, position
}

// part returns component k as a process of its own, which ends with the given values where play leaves it.
func (p *Process) part(parts *Components, k int, values []float64) *Process {
	part := NewProcess(len(parts.Ranked(k)))
	part.Done, part.Checked = p.Done, p.Checked
	for _, s := range parts.Ranked(k) {
		for choice := p.Choices[s]; choice < p.Choices[s+1]; choice++ {
			reward := p.Reward[choice]
			for e := p.Edges[choice]; e < p.Edges[choice+1]; e++ {
				next := parts.Within(k, p.Next[e])
				if part.AddEdge(next, p.Prob[e]); next == End && p.Next[e] != End {
					reward += float64(p.Prob[e] * values[p.Next[e]])
				}
			}
			part.CloseChoice(reward)
		}
		part.CloseState()
	}
	return part
}

// follow returns the graph of one choice a state, and where each of its edges lies in g.
func (g *Graph) follow(policy []int32) (fixed Graph, source []int32) {
	fixed = Graph{Choices: make([]int32, len(policy)+1), Edges: make([]int32, len(policy)+1)}
	for s, choice := range policy {
		fixed.Choices[s+1], fixed.Edges[s+1] = int32(s+1), fixed.Edges[s]+g.Edges[choice+1]-g.Edges[choice]
	}
	source = slices.Grow(source, int(fixed.Edges[len(policy)]))
	for _, choice := range policy {
		for e := g.Edges[choice]; e < g.Edges[choice+1]; e++ {
			source = append(source, e)
		}
	}
	fixed.Next = gather(g.Next, source, End)
	return fixed, source
}

// gather returns the items at the given places, and missing for a negative place.
func gather[T any](items []T, places []int32, missing T) []T {
	picked := make([]T, len(places))
	for i, at := range places {
		if picked[i] = missing; at >= 0 {
			picked[i] = items[at]
		}
	}
	return picked
}

func halted(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
