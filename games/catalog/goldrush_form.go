package catalog

import (
	"fmt"
	"math/big"

	"github.com/nashlab/nashlab/games"
)

// balance is the point at which neither player of the continuous game is sure to win.
// The first wins for sure with more money than the threshold, and loses for sure with less.
type balance struct {
	threshold games.Number
	chance    games.Number // of winning with exactly the threshold
	bid       games.Number // the one optimal bid there, for both players
}

// balanceAt is for a first player who needs i more coins and a second who needs j.
func balanceAt(i, j int) balance {
	// A fair coin gives the first i before the second j if it gives the second fewer than j of i+j−1 tosses.
	tosses := int64(i + j - 1)
	ways, term := new(big.Int), big.NewInt(1)
	for k := range int64(j) {
		ways.Add(ways, term)
		term.Mul(term, big.NewInt(tosses-k)).Quo(term, big.NewInt(k+1))
	}
	halved := func(n *big.Int, times int64) games.Number {
		return games.FromRat(new(big.Rat).SetFrac(n, new(big.Int).Lsh(big.NewInt(1), uint(times))))
	}
	chance := halved(ways, tosses)
	return balance{two.Mul(one.Sub(chance)), chance, halved(new(big.Int).Binomial(tosses-1, int64(i-1)), tosses-1)}
}

func (g *goldrush) closedForm() *ClosedForm {
	i, j := g.needs()
	c := &ClosedForm{}
	if i == j && g.money.Cmp(one) == 0 {
		c.Value = symmetric()
	}
	const mostNeededWithChips = 20 // past it, no grid that fits in memory is fine enough
	switch {
	case g.coins%2 == 0:
		c.Notes = []string{"The closed form does not apply: it needs an odd number of coins."}
		return c
	case g.continuous:
	case max(i, j) > mostNeededWithChips:
		c.Notes = []string{"The closed form does not apply: its thresholds do not all fall on whole chips."}
		return c
	case g.chips%gridFor(i, j) != 0:
		c.Notes = []string{fmt.Sprintf("The closed form does not apply: its thresholds fall on whole chips only if chips is a multiple of %d.", gridFor(i, j))}
		return c
	}

	at := balanceAt(i, j)
	side := g.money.Cmp(at.threshold)
	value := games.Int(side)
	if side == 0 {
		value = two.Mul(at.chance).Sub(one)
	}
	c.Value = exactly("value", value, [...]string{"less money than the threshold", "at the threshold, 2·chance − 1", "more money than the threshold"}[side+1])
	unit := games.Int(max(g.chips, 1))
	c.add("threshold", at.threshold.Mul(unit), "2·(1 − chance), times the starting money")
	c.add("chance at the threshold", at.chance, "as if a fair toss gave each coin")
	c.add("bid at the threshold", at.bid.Mul(unit), "")

	// The same bid wins for whoever is above their threshold. The other may bid anything.
	bids := []games.Number{least(at.bid, g.money).Mul(unit), least(at.bid, two.Sub(g.money)).Mul(unit)}
	payoffs := []games.Number{value, value.Neg()}
	if side == 0 {
		c.Opening = pure(bids, payoffs).opening()
	}
	if g.continuous {
		c.Continuous = &ContinuousSolution{
			Players: numbered("Player ", 2),
			Moves:   bids,
			Payoffs: payoffs,
			Score:   games.Stakes{Win: one, Loss: one.Neg()}.Score(value).Rat(),
		}
	}
	c.Notes = []string{"With more money than the threshold the first player wins for sure, and with less loses for sure. " +
		"With ε more, any affordable bid less than ε from the listed one wins."}
	g.addBalances(c, unit)
	return c
}

func least(x, y games.Number) games.Number {
	if x.Cmp(y) < 0 {
		return x
	}
	return y
}

// gridFor returns the fewest chips that put every threshold from here on at a whole number.
func gridFor(first, second int) int {
	chips := 1
	for i := range first {
		for j := range second {
			chips = max(chips, int(balanceAt(i+1, j+1).threshold.Rat().Denom().Int64())) // all are powers of 2
		}
	}
	return chips
}

// addBalances lists the scores that can still come, round by round.
func (g *goldrush) addBalances(c *ClosedForm, unit games.Number) {
	first, second := g.needs()
	rounds := first + second - 1
	if rounds > 101 {
		rounds = 10
		c.Notes = append(c.Notes, "The table covers the next 10 rounds; set won1 and won2 for a later score.")
	}
	table := Table{Title: "Thresholds by score", Header: []string{"Score", "Threshold", "Bid", "Chance of winning"}}
	for round := range rounds {
		for won := min(round, first-1); won >= 0 && round-won < second; won-- {
			at := balanceAt(first-won, second-(round-won))
			score := fmt.Sprintf("%d-%d", int(g.start.won[0])+won, int(g.start.won[1])+round-won)
			table.Rows = append(table.Rows, []string{score, brief(at.threshold.Mul(unit)), brief(at.bid.Mul(unit)), brief(at.chance)})
		}
	}
	c.Tables = []Table{table}
}
