package learners

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/mdp"
)

// A continuation is a branch of a lottery as a learner from play sees it: a discount lowers what follows, and does
// not end the match.
type continuation struct {
	branch   int32
	next     int // a state, or the number of states if the match ends
	prob     float64
	discount float64 // 1 if there is none
}

// continuations merges each discounted branch of a lottery with its twin.
func continuations(g *engine.Game, m *engine.Markov, lottery int32) iter.Seq[continuation] {
	return func(yield func(continuation) bool) {
		for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
			c := continuation{branch: e, next: int(m.Next[e]), prob: g.Numbers.Float[m.Chance[e]], discount: 1}
			if c.next == mdp.End {
				c.next = m.States()
			}
			if m.Discounted(e) {
				e++
				goesOn := c.prob
				c.prob += g.Numbers.Float[m.Chance[e]]
				c.discount = goesOn / c.prob
			}
			if !yield(c) {
				return
			}
		}
	}
}

// scaledReward returns a player's reward on a branch, in the game's Unit.
func scaledReward(g *engine.Game, m *engine.Markov, player int, branch int32) float64 {
	ids, sign := m.RewardsOf(player)
	return sign * g.ScaledPayoff(player, ids[branch])
}

// qMarkov plays a markov game on a copy of its transitions, in which states share equal lotteries and equal stage
// games. That of a repeated game then fits the processor's first cache.
//
// One more state stands for the end of a match. All values are 0 there.
type qMarkov struct {
	game   *engine.Game
	markov *engine.Markov

	firstCell []int     // by state
	cells     []int32   // the first outcome of each cell's lottery
	outcomeOf []int32   // the same by the game's lottery
	outcomes  []outcome // those of a lottery lie together
	probs     []float64 // by outcome
	rewards   []float64 // by outcome, then player

	greedy []outcome // by state, the first outcome of greedy play
	state  int64     // where the match stands
}

type outcome struct {
	next     int32
	siblings int32 // how many outcomes the lottery has
	discount float64
}

func newQMarkov(g *engine.Game) *qMarkov {
	m := g.Markov()
	k := &qMarkov{game: g, markov: m, greedy: make([]outcome, m.States()), state: int64(m.States())}
	k.addLotteries()
	stages := map[string]int{}
	var key []byte
	for s := range int32(m.States()) {
		key = key[:0]
		for _, lottery := range m.Cells(s) {
			key = binary.LittleEndian.AppendUint32(key, uint32(k.outcomeOf[lottery]))
		}
		first, known := stages[string(key)]
		if !known {
			first = len(k.cells)
			stages[string(key)] = first
			for _, lottery := range m.Cells(s) {
				k.cells = append(k.cells, k.outcomeOf[lottery])
			}
		}
		k.firstCell = append(k.firstCell, first)
	}
	return k
}

// addLotteries copies each distinct lottery.
func (k *qMarkov) addLotteries() {
	m := k.markov
	k.outcomeOf = make([]int32, len(m.Edges)-1)
	lotteries := map[string]int32{}
	discounts := m.Discounts // those of the lotteries to come
	var key []byte
	for lottery := range int32(len(k.outcomeOf)) {
		key = k.appendKey(key[:0], lottery)
		for ; len(discounts) > 0 && discounts[0] < m.Edges[lottery+1]; discounts = discounts[1:] {
			key = binary.AppendVarint(key, int64(discounts[0]-m.Edges[lottery]))
		}
		first, known := lotteries[string(key)]
		if !known {
			first = int32(len(k.outcomes))
			lotteries[string(key)] = first
			for c := range continuations(k.game, m, lottery) {
				k.outcomes = append(k.outcomes, outcome{next: int32(c.next), discount: c.discount})
				k.probs = append(k.probs, c.prob)
				for p := range k.game.Players {
					k.rewards = append(k.rewards, scaledReward(k.game, m, p, c.branch))
				}
			}
			k.outcomes[first].siblings = int32(len(k.outcomes)) - first
		}
		k.outcomeOf[lottery] = first
	}
}

// appendKey appends a lottery's branches, apart from which of them are discounted.
func (k *qMarkov) appendKey(key []byte, lottery int32) []byte {
	m := k.markov
	key = binary.AppendVarint(key, int64(m.Edges[lottery+1]-m.Edges[lottery]))
	for e := m.Edges[lottery]; e < m.Edges[lottery+1]; e++ {
		key = binary.AppendVarint(key, int64(m.Next[e]))
		key = binary.AppendVarint(key, int64(m.Chance[e]))
		for p := range k.game.Players {
			ids, _ := m.RewardsOf(p)
			key = binary.AppendVarint(key, int64(ids[e]))
		}
	}
	return key
}

func (k *qMarkov) position() []*int64 { return []*int64{&k.state} }

// decisions puts those of one state side by side.
func (k *qMarkov) decisions() (order []int) {
	for s := range k.markov.States() {
		for p := range k.game.Players {
			order = append(order, k.game.First[p]+s)
		}
	}
	return append(order, slices.Repeat([]int{-1}, len(k.game.Players))...)
}

// firstValues gives each action its expected reward against the others. If a discount can follow the action, that is
// divided by 1 less the mean of such discounts, as if the same reward came for ever.
func (k *qMarkov) firstValues(start games.Strategy) []float64 {
	probs := start.Probs()
	values := make([]float64, len(probs))
	var stage engine.Stage
	for s := range int32(k.markov.States()) {
		for p := range k.game.Players {
			k.markov.ViewStage(&stage, s, p, probs)
			for a := range stage.Own.Actions {
				stage.Own.Of(values)[a] = k.firstValue(&stage, p, a)
			}
		}
	}
	return values
}

func (k *qMarkov) firstValue(stage *engine.Stage, player, action int) float64 {
	var reward, discounted, lost float64
	for others, chance := range stage.Others {
		first := k.outcomeOf[stage.Lottery(action, others)]
		for i := int(first); i < int(first+k.outcomes[first].siblings); i++ {
			prob := float64(chance * k.probs[i])
			reward += float64(prob * k.rewards[i*len(k.game.Players)+player])
			if discount := k.outcomes[i].discount; discount < 1 {
				discounted += prob
				lost += float64(prob * (1 - discount))
			}
		}
	}
	if lost > 0 {
		return reward / (lost / discounted)
	}
	return reward
}

func (k *qMarkov) longRun(strategy games.Strategy) LongRun {
	run := LongRun{State: int(k.state), Payoffs: longRunPayoffs(k.game, strategy.Probs(), int(k.state))}
	if run.State == k.markov.States() {
		run.State = -1
	}
	return run
}
