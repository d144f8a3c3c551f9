package mdp

import (
	"maps"
	"math/big"
	"slices"
)

// Budget limits rational arithmetic. The zero value is no limit.
type Budget struct {
	Work    int64 // in units of about a nanosecond, counted and never timed
	MaxBits int   // of one number
	Done    <-chan struct{}

	spent   int64
	tooLong bool
}

// Charge accounts for so many operations on numbers as long as x.
func (b *Budget) Charge(x *big.Rat, operations int) {
	bits := x.Num().BitLen()
	if !x.IsInt() {
		bits = max(bits, x.Denom().BitLen())
	}
	words := int64(bits / 64)
	b.spent += int64(operations) * (400 + 1000*words + 10*words*words)
	b.tooLong = b.tooLong || b.MaxBits > 0 && bits > b.MaxBits
}

// Spent reports whether the work must stop.
func (b *Budget) Spent() bool {
	return b.tooLong || b.Work > 0 && b.spent > b.Work || cancelled(b.Done)
}

// Exact is a decision process in rationals. The probabilities of a choice need not sum
// to 1, if its reward is scaled like them. Its methods return nil when the budget is spent.
type Exact struct {
	Graph
	Prob   []*big.Rat // of each edge; positive
	Reward []*big.Rat // expected, of each choice
}

// NewExact returns an empty process, to be built like a [Process].
func NewExact() *Exact { return &Exact{Graph: emptyGraph()} }

// AddEdge adds an edge to the open choice.
func (p *Exact) AddEdge(next int32, prob *big.Rat) {
	p.Next = append(p.Next, next)
	p.Prob = append(p.Prob, prob)
}

// CloseChoice ends the open choice and gives its expected reward.
func (p *Exact) CloseChoice(reward *big.Rat) {
	p.Edges = append(p.Edges, int32(len(p.Next)))
	p.Reward = append(p.Reward, reward)
}

// CloseState ends the open state.
func (p *Exact) CloseState() { p.Choices = append(p.Choices, int32(len(p.Reward))) }

// IsUpperBound reports whether values are proof that no policy earns more than they say: no
// choice gains on them, and they are not negative wherever play can stall.
func (p *Exact) IsUpperBound(values []*big.Rat, budget *Budget) bool {
	region, _ := p.EndComponents()
	for s := range int32(p.States()) {
		if region[s] >= 0 && values[s].Sign() < 0 || budget.Spent() {
			return false
		}
		for choice := p.Choices[s]; choice < p.Choices[s+1]; choice++ {
			if p.gain(s, choice, values, budget).Sign() > 0 {
				return false
			}
		}
	}
	return true
}

// gain is [Process.Gain] in rationals.
func (p *Exact) gain(s, choice int32, values []*big.Rat, budget *Budget) *big.Rat {
	gain := new(big.Rat).Set(p.Reward[choice])
	var term big.Rat
	for e := p.Edges[choice]; e < p.Edges[choice+1]; e++ {
		if t := p.Next[e]; t == End {
			term.Neg(values[s])
		} else {
			term.Sub(values[t], values[s])
		}
		if term.Sign() != 0 {
			budget.Charge(gain.Add(gain, term.Mul(&term, p.Prob[e])), 3)
		}
	}
	return gain
}

// Maximize returns the greatest expected sum of rewards from each state.
func (p *Exact) Maximize(budget *Budget) []*big.Rat {
	c := p.collapse()
	quotient := Exact{
		Graph:  c.Graph,
		Prob:   gather(p.Prob, c.source, big.NewRat(1, 1)),
		Reward: gather(p.Reward, c.Origin, new(big.Rat)),
	}
	values := quotient.policyIteration(slices.Clone(c.Choices[:c.States()]), budget)
	if values == nil {
		return nil
	}
	return gather(values, c.Of, nil)
}

// policyIteration improves a policy in place until it is optimal, and returns its values.
// The process must have no end components.
func (p *Exact) policyIteration(policy []int32, budget *Budget) []*big.Rat {
	for {
		graph, source := p.underPolicy(policy)
		fixed := Exact{graph, gather(p.Prob, source, nil), gather(p.Reward, policy, nil)}
		values := fixed.Totals(budget)
		changed := false
		for s := range int32(len(policy)) {
			if budget.Spent() {
				return nil
			}
			best := new(big.Rat)
			for choice := p.Choices[s]; choice < p.Choices[s+1]; choice++ {
				if gain := p.gain(s, choice, values, budget); gain.Cmp(best) > 0 {
					best = gain
					policy[s] = choice
					changed = true
				}
			}
		}
		if !changed {
			return values
		}
	}
}

// Totals returns the expected sum of rewards from each state of a process with one choice a state.
// It uses GTH elimination, as [Chain] does.
func (p *Exact) Totals(budget *Budget) []*big.Rat {
	totals := make([]*big.Rat, p.States())
	parts := p.Components()
	for k := range parts.Len() {
		states := parts.Sorted(k)
		rows := make([]equation, len(states))
		for i, s := range states {
			rows[i] = p.equation(s, parts, k, totals)
			if !rows[i].reduce(int32(i), rows, budget) {
				return nil
			}
		}
		for i, s := range slices.Backward(states) {
			totals[s] = rows[i].rhs
			for _, j := range rows[i].targets() {
				addProduct(totals[s], rows[i].weight[j], totals[states[j]], budget)
			}
			budget.Charge(totals[s], 0) // checks its length
			if budget.Spent() {
				return nil
			}
		}
	}
	return totals
}

// equation is the row of a state s in the linear system of its component:
//
//	(exit + Σ weight[j])·v(s) = rhs + Σ weight[j]·v(j)
type equation struct {
	weight    map[int32]*big.Rat
	exit, rhs *big.Rat
}

// equation returns the row of state s in component k, given the totals of the components that it leads to.
func (p *Exact) equation(s int32, parts *Components, k int, totals []*big.Rat) equation {
	q := equation{map[int32]*big.Rat{}, new(big.Rat), new(big.Rat).Set(p.Reward[s])}
	for e := p.Edges[s]; e < p.Edges[s+1]; e++ {
		t := p.Next[e]
		sum := q.exit
		if j := parts.IndexIn(k, t); j != End {
			sum = q.at(j)
		} else if t != End {
			q.rhs.Add(q.rhs, new(big.Rat).Mul(p.Prob[e], totals[t]))
		}
		sum.Add(sum, p.Prob[e])
	}
	return q
}

// at returns the weight of state j, which it creates if need be.
func (q *equation) at(j int32) *big.Rat {
	if q.weight[j] == nil {
		q.weight[j] = new(big.Rat)
	}
	return q.weight[j]
}

func (q *equation) targets() []int32 { return slices.Sorted(maps.Keys(q.weight)) }

// reduce substitutes the equations before number i into it, and scales it so that its weights and exit sum to 1.
func (q *equation) reduce(i int32, rows []equation, budget *Budget) bool {
	for targets := q.targets(); len(targets) > 0 && targets[0] < i; targets = q.targets() {
		earlier := rows[targets[0]]
		weight := q.weight[targets[0]]
		delete(q.weight, targets[0])
		addProduct(q.exit, weight, earlier.exit, budget)
		addProduct(q.rhs, weight, earlier.rhs, budget)
		for j, w := range earlier.weight {
			addProduct(q.at(j), weight, w, budget)
		}
		if budget.Spent() {
			return false
		}
	}
	delete(q.weight, i)
	leave := new(big.Rat).Set(q.exit)
	for _, w := range q.weight {
		leave.Add(leave, w)
	}
	if leave.Sign() == 0 { // play never leaves the component, so it has no rewards
		return true
	}
	for _, w := range append(slices.Collect(maps.Values(q.weight)), q.exit, q.rhs) {
		w.Quo(w, leave)
	}
	return true
}

func addProduct(sum, x, y *big.Rat, budget *Budget) {
	budget.Charge(sum.Add(sum, new(big.Rat).Mul(x, y)), 2)
}
