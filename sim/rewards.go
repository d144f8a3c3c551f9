package sim

import "math"

// rewardID numbers the distinct rewards that edges pay on the way, each an amount for every player.
type rewardID int32

const noReward rewardID = 0

// allowRewards prepares a graph for addRewardEdge. It will hold the rewards of so many players: all,
// or only the first of two, when the second loses as much.
func (g *playGraph) allowRewards(players int) {
	g.amounts = make([][]float64, players)
	g.addReward(func(int) float64 { return 0 })
}

// zeroSum reports whether the graph holds only the first of two players' rewards.
func (g *playGraph) zeroSum() bool { return len(g.amounts) == 1 && g.players == 2 }

// hasRewards reports whether some edge pays on the way.
func (g *playGraph) hasRewards() bool { return g.amounts != nil && len(g.amounts[0]) > 1 }

func (g *playGraph) addReward(amountOf func(player int) float64) rewardID {
	for p := range g.amounts {
		g.amounts[p] = append(g.amounts[p], amountOf(p))
	}
	return rewardID(len(g.amounts[0]) - 1)
}

// addRewardEdge is addEdge with a reward. A graph must get all its edges from one of the two.
func (g *playGraph) addRewardEdge(prob float64, target vertex, reward rewardID) {
	g.addEdge(prob, target)
	g.reward = append(g.reward, reward)
}

// addUnpaidTerminal adds a terminal that pays nobody.
func (g *playGraph) addUnpaidTerminal() vertex {
	for range g.players {
		g.payoffs = append(g.payoffs, 0)
		g.verdicts = append(g.verdicts, draw)
	}
	return terminalVertex(g.terminals() - 1)
}

// addZeroSumTerminal adds a terminal at which the second player pays the first.
func (g *playGraph) addZeroSumTerminal(payoff float64) vertex {
	g.payoffs = append(g.payoffs, payoff, 0-payoff)
	g.verdicts = append(g.verdicts, verdictOf(payoff, 0), verdictOf(-payoff, 0))
	return terminalVertex(g.terminals() - 1)
}

// rewardOf returns a player's reward on an edge.
func (g *playGraph) rewardOf(edge int32, player int) float64 {
	switch {
	case g.amounts == nil:
		return 0
	case player == len(g.amounts): // the second player of a zero-sum game
		return -g.amounts[0][g.reward[edge]]
	}
	return g.amounts[player][g.reward[edge]]
}

// roundingOfTotals is the relative error allowed to a sum of rewards, so that a match in which
// 0.1 + 0.2 meets 0.3 counts as a draw.
const roundingOfTotals = 1e-13

// snapToZero returns 0 for a total of rewards that cancel but for rounding error.
func snapToZero(total float64) float64 {
	if math.Abs(total) < roundingOfTotals {
		return 0
	}
	return total
}

// verdictOf returns the verdict on a payoff that lies so far above the best rival's, with a margin for draws.
func verdictOf(lead, margin float64) verdict {
	return verdict(int64(draw) - indicator(lead > margin) + indicator(lead < -margin))
}

// judgeTotals sets the verdicts of a match from the players' total rewards. A lone player's is compared with 0.
func judgeTotals(totals []float64, verdicts []verdict) {
	if len(totals) == 1 {
		verdicts[0] = verdictOf(totals[0], roundingOfTotals)
		return
	}
	best := totals[0]
	second := math.Inf(-1)
	for _, total := range totals[1:] {
		second = max(second, min(best, total))
		best = max(best, total)
	}
	margin := roundingOfTotals * max(1, math.Abs(best))
	atTheTop := verdictOf(best-second, margin)
	for p, total := range totals {
		own := atTheTop
		if best-total > margin {
			own = loss
		}
		verdicts[p] = own
	}
}

// collectRewards adds what the last step of the live matches paid to the sums of the players after the first.
func (b *matchBatch[D]) collectRewards(live int) {
	paid := b.paid[:live]
	for p := 1; p < len(b.rewardSums); p++ {
		amounts := b.amounts[p]
		sums := &b.rewardSums[p]
		for i, at := range b.live[:live] {
			sums[matchOf(at)] += amounts[paid[i]]
		}
	}
}

// tallyTotals counts the n ended matches of a batch by their total rewards.
func (b *matchBatch[D]) tallyTotals(n int, into *tally) {
	if b.zeroSum() {
		b.tallyZeroSumTotals(n, into)
		return
	}
	for _, at := range b.ended[:n] {
		terminal := int(indexOf(at))
		for p, payoff := range b.payoffsOf(terminal) {
			b.totals[p] = b.rewardSums[p][matchOf(at)] + payoff
		}
		judgeTotals(b.totals, b.totalVerdicts)
		into.add(1, b.totalVerdicts, b.totals, terminalVertex(terminal) == b.endless)
	}
}

// tallyZeroSumTotals needs only the first player's totals.
func (b *matchBatch[D]) tallyZeroSumTotals(n int, into *tally) {
	var wins, losses, endless, endlessDraws int64
	var sum, squares float64
	totals := &b.rewardSums[0]
	for _, at := range b.ended[:n] {
		total := snapToZero(totals[matchOf(at)] + b.payoffs[2*indexOf(at)])
		totals[matchOf(at)] = total
		sum += total
		wins += indicator(total > 0)
		losses += indicator(total < 0)
		if terminalVertex(int(indexOf(at))) == b.endless {
			endless++
			endlessDraws += indicator(total == 0)
		}
	}
	mean := sum / float64(n)
	for _, total := range totals[:n] {
		squares += float64((total - mean) * (total - mean))
	}
	first := playerTally{mean: mean, squares: squares, endlessDraws: endlessDraws}
	first.verdicts = [3]int64{win: wins, draw: int64(n) - wins - losses, loss: losses}
	second := first
	second.mean = 0 - mean
	second.verdicts[win] = losses
	second.verdicts[loss] = wins
	into.merge(&tally{matches: int64(n), endless: endless, players: []playerTally{first, second}})
}
