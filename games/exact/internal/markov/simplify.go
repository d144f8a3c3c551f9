package markov

import (
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
)

// adoptIfNoWorse makes a policy the player's best if it guarantees as much in every state. It returns the policy's
// guarantee, and its greatest loss relative to the scale of the values.
func (c *component) adoptIfNoWorse(player int, x policy) (tried guarantee, loss float64) {
	best := &c.best[player]
	tried = c.guaranteeOf(player, x, 0, best.values)
	loss, _ = changeRange(player, tried.values, best.values)
	loss = -loss / c.scale(best.values)
	if loss <= sameValue {
		*best = tried
	}
	return tried, loss
}

// dropRareActions removes the tiny probabilities that the search left. If a gap is still open and the policy
// guarantees much less without them, no policy attains the value, and Rare is set.
func (c *component) dropRareActions(player int) {
	x := c.best[player].policy
	rounded := c.dropUnlikely(player, x, 1e-6, func(int) bool { return true })
	if rounded == nil {
		return
	}
	tried, loss := c.adoptIfNoWorse(player, rounded)
	if loss < 1e-3 || c.Rare != nil || !c.canStall {
		return
	}
	for i, s := range c.states {
		low, high := c.best[0].values[i], c.best[1].values[i]
		lossHere := -sign(player) * tried.values[i].Minus(c.best[player].values[i])
		if lossHere < 1e-3*c.game.Range || high.Minus(low) < 1e-15*c.game.Range {
			continue
		}
		for a, p := range c.mix(player, x, i) {
			if p > 0 && c.mix(player, rounded, i)[a] == 0 {
				c.Rare = &Rare{c.game.First[player] + int(s), a}
				return
			}
		}
	}
}

// shortenPlay switches to equally good actions that end play sooner, unless the other player could exploit that.
func (c *component) shortenPlay(player int) {
	best := c.best[player]
	tied := c.tiedActions(player)
	if tied == nil {
		return
	}
	_, choices := c.durationProcess(player, tied).Maximize()
	quick := slices.Clone(best.policy)
	for i, choice := range choices {
		if mix := c.mix(player, quick, i); choice > 0 {
			clear(mix)
			mix[tied[i][choice-1]] = 1
		}
	}
	for try := 0; try < 2 && !slices.Equal(quick, best.policy); try++ {
		tried, loss := c.adoptIfNoWorse(player, quick)
		if loss <= sameValue {
			return
		}
		same := sameValue * c.scale(best.values)
		for i := range c.states {
			if sign(player)*tried.values[i].Minus(best.values[i]) < -same {
				copy(c.mix(player, quick, i), c.mix(player, best.policy, i))
			}
		}
	}
}

// tiedActions lists for each state the other actions that are as good as the player's mix, or is nil if none is.
func (c *component) tiedActions(player int) [][]int {
	best := c.best[player]
	found := false
	tied := make([][]int, len(c.states))
	var pure []float64
	for i := range c.states {
		c.loadStage(i, best.values)
		mix := c.mix(player, best.policy, i)
		current, _ := c.worstCase(i, player, mix)
		pure = append(pure[:0], make([]float64, len(mix))...)
		for a := range mix {
			pure[a] = 1
			if worst, roundoff := c.worstCase(i, player, pure); mix[a] < 1 && worst >= current-4*roundoff {
				tied[i] = append(tied[i], a)
				found = true
			}
			pure[a] = 0
		}
	}
	if !found {
		return nil
	}
	return tied
}

// durationProcess returns the decision process in which each move costs 1, and a player picks between their mix and the
// tied actions against the other's policy. It is discounted so that endless play costs 1e9.
func (c *component) durationProcess(player int, tied [][]int) *mdp.Process {
	m := c.game.Markov()
	process := c.newProcess()
	add := func(i, action int, chance float64) (moves float64) {
		other := c.best[1-player].policy
		c.addAction(process, i, player, action, chance, other)
		for b, y := range c.mix(1-player, other, i) {
			if y > 0 && chance > 0 {
				lottery := m.Choices[c.states[i]] + c.lottery(i, c.cell(i, player, action, b))
				moves += float64(chance * y * c.length(lottery))
			}
		}
		return moves
	}
	closeChoice := func(moves float64) {
		process.AddEdge(mdp.End, 1e-9)
		process.CloseChoice(-moves)
	}
	for i := range c.states {
		moves := 0.0
		for a, x := range c.mix(player, c.best[player].policy, i) {
			moves += add(i, a, x)
		}
		closeChoice(moves)
		if tied != nil {
			for _, a := range tied[i] {
				closeChoice(add(i, a, 1))
			}
		}
		process.CloseState()
	}
	return process
}
