package markov

import (
	"slices"

	"github.com/nashlab/nashlab/internal/num/mdp"
)

// adopt makes a plan the player's best if it secures as much, and returns it with what it secures.
func (c *cycle) adopt(player int, x plan) (tried secured, loss float64) {
	best := &c.best[player]
	tried = c.secure(player, x, 0, best.values)
	loss, _ = spread(player, tried.values, best.values)
	if loss = -loss / c.scale(best.values); loss <= sameValue {
		*best = tried
	}
	return tried, loss
}

// dropRareActions clears away what the search left behind. If a gap is still open
// and the plan collapses without its rare actions, the value is only a limit.
func (c *cycle) dropRareActions(player int) {
	x := c.best[player].plan
	rounded := c.without(player, x, 1e-6, func(int) bool { return true })
	if rounded == nil {
		return
	}
	tried, loss := c.adopt(player, rounded)
	if loss < 1e-3 || c.Rare != nil || !c.canStall {
		return
	}
	for i, s := range c.states {
		low, high := c.best[0].values[i], c.best[1].values[i]
		if -sign(player)*tried.values[i].Minus(c.best[player].values[i]) < 1e-3*c.game.Range || high.Minus(low) < 1e-15*c.game.Range {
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

// hasten switches to actions that are just as good and end play sooner, unless the other player could exploit that.
func (c *cycle) hasten(player int) {
	best, tied := c.best[player], c.tiedActions(player)
	if tied == nil {
		return
	}
	_, policy := c.timetable(player, tied).Maximize()
	quick := slices.Clone(best.plan)
	for i, choice := range policy {
		if mix := c.mix(player, quick, i); choice > 0 {
			clear(mix)
			mix[tied[i][choice-1]] = 1
		}
	}
	for try := 0; try < 2 && !slices.Equal(quick, best.plan); try++ {
		tried, loss := c.adopt(player, quick)
		if loss <= sameValue {
			return
		}
		same := sameValue * c.scale(best.values)
		for i := range c.states {
			if sign(player)*tried.values[i].Minus(best.values[i]) < -same {
				copy(c.mix(player, quick, i), c.mix(player, best.plan, i))
			}
		}
	}
}

// tiedActions lists for each state the other actions that are as good as the player's mix, or is nil if none is.
func (c *cycle) tiedActions(player int) [][]int {
	best, found := c.best[player], false
	tied := make([][]int, len(c.states))
	var pure []float64
	for i := range c.states {
		c.loadStage(i, best.values)
		mix := c.mix(player, best.plan, i)
		held, _ := c.worstCase(i, player, mix)
		pure = append(pure[:0], make([]float64, len(mix))...)
		for a := range mix {
			pure[a] = 1
			if worst, doubt := c.worstCase(i, player, pure); mix[a] < 1 && worst >= held-4*doubt {
				tied[i], found = append(tied[i], a), true
			}
			pure[a] = 0
		}
	}
	if !found {
		return nil
	}
	return tied
}

// timetable returns the process in which each move costs 1, and a player picks between
// their mix and the tied actions against the other's plan. Endless play costs a billion.
func (c *cycle) timetable(player int, tied [][]int) *mdp.Process {
	m, process := c.game.Markov, c.newProcess()
	add := func(i, action int, chance float64) (moves float64) {
		other := c.best[1-player].plan
		c.addAction(process, i, player, action, chance, other)
		for b, y := range c.mix(1-player, other, i) {
			if y > 0 && chance > 0 {
				moves += float64(chance * y * c.length(m.Choices[c.states[i]]+c.lottery(i, c.cell(i, player, action, b))))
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
		for a, x := range c.mix(player, c.best[player].plan, i) {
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
