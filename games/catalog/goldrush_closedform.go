package catalog

import (
	"fmt"
	"math/big"

	"github.com/nashlab/nashlab/games"
)

// threshold is the share of the money at which neither player of the continuous game is sure to win.
// The first player wins for sure with more, and loses for sure with less.
type threshold struct {
	money   games.Number // the first player's, out of 2
	winProb games.Number // the first player's probability of winning with exactly that
	bid     games.Number // the one optimal bid there, for both players
}

// thresholdAt is for a first player who needs i more coins and a second who needs j. By Richman's theorem
// (Lazarus, Loeb, Propp and Ullman, 1996), the threshold follows from the game in which a fair toss gives each coin:
//
//	winProb = Σ_{k<j} C(i+j−1, k) / 2^(i+j−1)
//	money   = 2·(1 − winProb)
//	bid     = C(i+j−2, i−1) / 2^(i+j−2)
func thresholdAt(i, j int) threshold {
	// The first player wins if the second gets fewer than j of i+j−1 tosses.
	tosses := int64(i + j - 1)
	ways := new(big.Int)
	term := big.NewInt(1) // C(tosses, k)
	for k := range int64(j) {
		ways.Add(ways, term)
		term.Mul(term, big.NewInt(tosses-k))
		term.Quo(term, big.NewInt(k+1))
	}
	winProb := overPowerOfTwo(ways, tosses)
	return threshold{
		money:   two.Mul(one.Sub(winProb)),
		winProb: winProb,
		bid:     overPowerOfTwo(new(big.Int).Binomial(tosses-1, int64(i-1)), tosses-1),
	}
}

func overPowerOfTwo(n *big.Int, exponent int64) games.Number {
	return games.FromRat(new(big.Rat).SetFrac(n, new(big.Int).Lsh(big.NewInt(1), uint(exponent))))
}

// whyNoThresholds says why the continuous game's thresholds do not hold for this game, or is empty if they do.
func (g *goldrush) whyNoThresholds() string {
	const maxCoinsNeeded = 20 // past it, no grid that fits in memory is fine enough
	i, j := g.needs()
	switch {
	case g.coins%2 == 0:
		return "it needs an odd number of coins"
	case g.continuous:
		return ""
	case max(i, j) > maxCoinsNeeded:
		return "its thresholds do not all fall on whole chips"
	case g.chips%gridFor(i, j) != 0:
		return fmt.Sprint("its thresholds fall on whole chips only if chips is a multiple of ", gridFor(i, j))
	}
	return ""
}

func (g *goldrush) closedForm() *ClosedForm {
	i, j := g.needs()
	c := &ClosedForm{}
	if i == j && g.money.Cmp(one) == 0 {
		c.Value = symmetricValue()
	}
	if reason := g.whyNoThresholds(); reason != "" {
		c.Notes = []string{"The closed form does not apply: " + reason + "."}
		return c
	}

	at := thresholdAt(i, j)
	side := g.money.Cmp(at.money)
	var value games.Number
	var reason string
	switch side {
	case -1:
		value = one.Neg()
		reason = "less money than the threshold"
	case 0:
		value = two.Mul(at.winProb).Sub(one)
		reason = "at the threshold, 2·chance − 1"
	case 1:
		value = one
		reason = "more money than the threshold"
	}
	c.Value = exactly("value", value, reason)
	unit := games.Int(max(g.chips, 1)) // each player's starting money
	c.add("threshold", at.money.Mul(unit), "2·(1 − chance), times the starting money")
	c.add("chance at the threshold", at.winProb, "as if a fair toss gave each coin")
	c.add("bid at the threshold", at.bid.Mul(unit), "")

	// The same bid wins for whoever is above their threshold. The other may bid anything.
	bids := []games.Number{smaller(at.bid, g.money).Mul(unit), smaller(at.bid, two.Sub(g.money)).Mul(unit)}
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
	g.addThresholdTable(c, unit)
	return c
}

func smaller(x, y games.Number) games.Number {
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
			// Every denominator is a power of 2, so the largest is a multiple of the rest.
			chips = max(chips, int(thresholdAt(i+1, j+1).money.Rat().Denom().Int64()))
		}
	}
	return chips
}

// addThresholdTable lists the scores that can still come, round by round.
func (g *goldrush) addThresholdTable(c *ClosedForm, unit games.Number) {
	first, second := g.needs()
	rounds := first + second - 1
	if rounds > 101 {
		rounds = 10
		c.Notes = append(c.Notes, "The table covers the next 10 rounds; set won1 and won2 for a later score.")
	}
	table := Table{Title: "Thresholds by score", Header: []string{"Score", "Threshold", "Bid", "Chance of winning"}}
	for round := range rounds {
		for won := min(round, first-1); won >= 0 && round-won < second; won-- {
			at := thresholdAt(first-won, second-(round-won))
			score := fmt.Sprintf("%d-%d", int(g.start.won[0])+won, int(g.start.won[1])+round-won)
			row := []string{score, brief(at.money.Mul(unit)), brief(at.bid.Mul(unit)), brief(at.winProb)}
			table.Rows = append(table.Rows, row)
		}
	}
	c.Tables = []Table{table}
}
