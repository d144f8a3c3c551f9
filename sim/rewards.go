package sim

import "math"

// Rewards on edges are those of a two-player zero-sum game: the graph holds the first player's, and the second
// loses as much. This file has the code that relies on that.

// addRewardEdge is addEdge with a reward. A graph must get all its edges from one of the two.
func (g *playGraph) addRewardEdge(prob float64, target vertex, reward float64) {
	g.addEdge(prob, target)
	g.reward = append(g.reward, reward)
	g.hasRewards = g.hasRewards || reward != 0
}

// addZeroSumTerminal adds a terminal at which the second player pays the first.
func (g *playGraph) addZeroSumTerminal(payoff float64) vertex {
	verdicts := zeroSumVerdicts(payoff)
	g.payoffs = append(g.payoffs, payoff, 0-payoff)
	g.verdicts = append(g.verdicts, verdicts[:]...)
	return terminalVertex(g.terminals() - 1)
}

// rewardOf returns a player's reward on an edge.
func (g *playGraph) rewardOf(edge int32, player int) float64 {
	if !g.hasRewards {
		return 0
	}
	return zeroSumPayoff(g.reward[edge], player)
}

// zeroSumPayoff returns a player's payoff, given the first player's.
func zeroSumPayoff(first float64, player int) float64 {
	if player == 0 {
		return first
	}
	return -first
}

// zeroSumVerdicts returns both players' verdicts, given the first player's total.
func zeroSumVerdicts(total float64) [2]verdict {
	switch {
	case total > 0:
		return [2]verdict{win, loss}
	case total < 0:
		return [2]verdict{loss, win}
	}
	return [2]verdict{draw, draw}
}

// snapToZero returns 0 for a total of rewards that cancel but for rounding error, as 0.1 + 0.2 - 0.3 do,
// so that such a match counts as a draw.
func snapToZero(total float64) float64 {
	if math.Abs(total) < 1e-13 {
		return 0
	}
	return total
}

// tallyTotals counts the n ended matches of a batch by their total rewards.
func (b *matchBatch[D]) tallyTotals(n int, into *tally) {
	var wins, losses, endless int64
	var sum, squares float64
	for _, at := range b.ended[:n] {
		total := snapToZero(b.rewardSums[matchOf(at)] + b.payoffs[2*indexOf(at)])
		b.rewardSums[matchOf(at)] = total
		sum += total
		wins += indicator(total > 0)
		losses += indicator(total < 0)
		endless += indicator(terminalVertex(int(indexOf(at))) == b.endless)
	}
	mean := sum / float64(n)
	for _, total := range b.rewardSums[:n] {
		squares += float64((total - mean) * (total - mean))
	}
	draws := int64(n) - wins - losses
	players := [2]playerTally{
		{mean: mean, squares: squares, verdicts: [3]int64{win: wins, draw: draws, loss: losses}},
		{mean: 0 - mean, squares: squares, verdicts: [3]int64{win: losses, draw: draws, loss: wins}},
	}
	into.merge(&tally{matches: int64(n), endless: endless, players: players[:]})
}
