package engine

import "math/big"

// ExactActionValues returns what each action of a normal-form game earns against the others' mixes.
// It is for showing, and so is nil without a strategy in fractions or past 10,000 profiles.
func (g *Game) ExactActionValues(strategy []*big.Rat) []*big.Rat {
	if strategy == nil || g.Normal.Profiles() > 10_000 {
		return nil
	}
	values := make([]*big.Rat, g.Size)
	for i := range values {
		values[i] = new(big.Rat)
	}
	choices, term := make([]int, len(g.Players)), new(big.Rat)
	for profile := range g.Normal.Profiles() {
		for p, own := range choices {
			term.Set(g.Numbers.Exact[g.Normal.Payoff[p][profile]])
			for other, action := range choices {
				if other != p {
					term.Mul(term, strategy[g.Decisions[other].Offset+action])
				}
			}
			value := values[g.Decisions[p].Offset+own]
			value.Add(value, term)
		}
		g.Normal.Advance(choices)
	}
	return values
}
