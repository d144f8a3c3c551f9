package games

import (
	"encoding/binary"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/mdp"
)

func (c *markovCompiler[S]) forgetLotteries() {
	if len(c.certain)+len(c.random) > 1024 { // clearing costs as much as the map has ever held
		c.certain, c.random = nil, nil
	}
	clear(c.certain)
	clear(c.random)
}

// lottery returns the lottery for an outcome, which is new unless the state already has an equal one.
func (c *markovCompiler[S]) lottery(outcome *Outcome[S]) (int32, error) {
	m := c.form
	fresh := int32(len(m.Edges) - 1)
	first := len(m.Next)
	discounts := len(m.Discounts)
	if err := c.addBranches(outcome, Int(1), 0); err != nil {
		return 0, err
	}
	if known := c.findLottery(fresh, first, m.Discounts[discounts:]); known != fresh {
		m.Next = m.Next[:first]
		m.Reward = m.Reward[:first]
		m.Chance = m.Chance[:first]
		m.Discounts = m.Discounts[:discounts]
		for p := range c.others {
			c.others[p] = c.others[p][:first]
		}
		return known, nil
	}
	m.Edges = append(m.Edges, int32(len(m.Next)))
	if err := checkCount(len(m.Next), "branches"); err != nil {
		return 0, err
	}
	return fresh, c.charge(16 + c.branchBytes()*(len(m.Next)-first))
}

func (c *markovCompiler[S]) branchBytes() int { return 32 + 12*len(c.others) }

// findLottery returns the state's first lottery that equals the open one, whose branches start at first.
func (c *markovCompiler[S]) findLottery(open int32, first int, discounts []int32) int32 {
	m := c.form
	if c.certain == nil {
		c.certain = map[[2]int32]int32{}
		c.random = map[string]int32{}
	}
	if len(m.Next) == first+1 && c.others == nil {
		key := [2]int32{m.Next[first], m.Reward[first]}
		if known, ok := c.certain[key]; ok {
			return known
		}
		c.certain[key] = open
		return open
	}
	c.key = c.key[:0]
	add := func(n int32) { c.key = binary.LittleEndian.AppendUint32(c.key, uint32(n)) }
	add(int32(len(discounts)))
	for _, e := range discounts {
		add(e - int32(first))
	}
	for e := first; e < len(m.Next); e++ {
		add(m.Next[e])
		add(m.Reward[e])
		add(m.Chance[e])
		for _, rewards := range c.others {
			add(rewards[e])
		}
	}
	if known, ok := c.random[string(c.key)]; ok {
		return known
	}
	c.random[string(c.key)] = open
	return open
}

// addBranches flattens an outcome, reached with the given probability, into the open lottery.
func (c *markovCompiler[S]) addBranches(outcome *Outcome[S], prob Number, depth int) error {
	if err := c.checkPayment(&outcome.payment); err != nil {
		return err
	}
	switch outcome.kind {
	case chanceOutcome:
		return c.addChance(outcome.branches, prob, depth)
	case endOutcome:
		c.addBranch(mdp.End, &outcome.payment, prob)
	case stateOutcome:
		next, _ := c.states.Add(outcome.state)
		c.addBranch(next, &outcome.payment, prob)
	case discountOutcome:
		if err := outcome.checkDiscount(); err != nil {
			return err
		}
		next, _ := c.states.Add(outcome.state)
		c.form.Discounts = append(c.form.Discounts, int32(len(c.form.Next)))
		c.addBranch(next, &outcome.payment, prob.Mul(outcome.branches[0].Weight))
		c.addBranch(mdp.End, &outcome.payment, prob.Mul(outcome.branches[1].Weight))
	default:
		return errNoOutcome
	}
	return nil
}

func (c *markovCompiler[S]) addBranch(next int32, reward *payment, prob Number) {
	m := c.form
	c.generalSum = c.generalSum || reward.sum(len(c.menus)).Sign() != 0
	if c.generalSum && c.others == nil {
		c.storeSecondRewards()
	}
	m.Next = append(m.Next, next)
	m.Reward = append(m.Reward, c.intern(reward.to(0)))
	m.Chance = append(m.Chance, c.intern(prob))
	for p := range c.others {
		c.others[p] = append(c.others[p], c.intern(reward.to(p+1)))
	}
}

// storeSecondRewards is called when a game of two turns out not to be zero-sum. Until then the second player's
// rewards were implied by the first's.
func (c *markovCompiler[S]) storeSecondRewards() {
	negated := map[int32]int32{}
	second := make([]int32, len(c.form.Reward))
	for e, id := range c.form.Reward {
		if _, ok := negated[id]; !ok {
			negated[id] = c.intern(FromRat(c.game.Numbers.Exact[id]).Neg())
		}
		second[e] = negated[id]
	}
	c.others = [][]int32{second}
	c.bytes += 12 * int64(len(second))
	c.forgetLotteries() // their keys lack the second player's rewards
}

func (c *markovCompiler[S]) addChance(branches []Branch[S], prob Number, depth int) error {
	total, err := totalWeight(branches)
	if err != nil {
		return err
	}
	if depth > maxDepth {
		return fault.Inputf("chance events are nested deeper than the limit of %d", maxDepth)
	}
	open := len(c.form.Next) - int(c.form.Edges[len(c.form.Edges)-1])
	if err := c.options.Fits(float64(c.bytes) + float64(c.branchBytes()*(open+len(branches)))); err != nil {
		return err
	}
	for i := range branches {
		if b := &branches[i]; b.Weight.Sign() > 0 {
			if err := c.addBranches(&b.Outcome, prob.Mul(b.Weight.Quo(total)), depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}
