package sim

import (
	"context"
	"encoding/binary"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/mdp"
)

// maxWays keeps the tables of the simulator within about 4 GiB.
const maxWays = 60_000_000

var errTooWide = fault.Inputf("the strategy can make more different moves than the simulator's limit of %d million", maxWays/1_000_000)

// place is a fork's number, or ^n for ending n.
type place int32

// course is a game of any form with its strategy fixed: each move and each chance
// event is a fork, and ways that are never taken are left out. Payoffs are leads, in the game's Unit.
type course struct {
	players int
	start   place

	first  []int32 // fork f has the ways first[f] up to first[f+1]
	isMove []bool  // whether a fork counts towards the length of the match

	odds   []float64 // of each way
	to     []place
	reward []float64 // the first player's on each way, in a markov game; the second loses as much

	payoffs    []float64 // by ending and player
	verdicts   []verdict // beside payoffs
	endless    place     // the ending of play that can never end; 0 if there is none
	hasRewards bool
}

func newCourse(g *engine.Game, probs []float64) (*course, error) {
	c := &course{players: len(g.Players), first: []int32{0}}
	switch {
	case g.Markov != nil:
		c.layMarkov(g, probs)
	case g.Normal != nil:
		c.layNormal(g, probs)
	default:
		c.layTree(g, probs)
	}
	if len(c.to) > maxWays {
		return nil, errTooWide
	}
	return c, nil
}

func (c *course) forks() int { return len(c.isMove) }

func (c *course) endings() int { return len(c.payoffs) / c.players }

func (c *course) payoffsOf(ending int) []float64 { return c.payoffs[ending*c.players:][:c.players] }

func (c *course) verdictsOf(ending int) []verdict { return c.verdicts[ending*c.players:][:c.players] }

func (c *course) addWay(odds float64, to place) {
	c.odds, c.to = append(c.odds, odds), append(c.to, to)
}

func (c *course) closeFork(isMove bool) {
	c.first, c.isMove = append(c.first, int32(len(c.to))), append(c.isMove, isMove)
}

func (c *course) addEnding(g *engine.Game, payoff [][]int32, outcome int) place {
	for p := range c.players {
		c.payoffs = append(c.payoffs, g.ScaledPayoff(p, payoff[p][outcome]))
		c.verdicts = append(c.verdicts, judge(g.Numbers, payoff, outcome, p))
	}
	return ^place(c.endings() - 1)
}

// Each lay function numbers a fork when it first meets it, and lays the forks in that order.

func (c *course) layTree(g *engine.Game, probs []float64) {
	for outcome := range g.Tree.Payoff[0] {
		c.addEnding(g, g.Tree.Payoff, outcome)
	}
	var met []int32
	meet := func(node int32) place {
		if n := g.Tree.Nodes[node]; n.Player == engine.TerminalNode {
			return ^place(n.Ref)
		}
		met = append(met, node)
		return place(len(met) - 1)
	}
	c.start = meet(0)
	for f := 0; f < len(met) && len(c.to) <= maxWays; f++ {
		n := g.Tree.Nodes[met[f]]
		for i := range n.Count {
			switch odds, child := g.Tree.BranchProb(n, i, probs), g.Tree.Nodes[n.First+i]; {
			case odds == 0:
			case n.Player == engine.ChanceNode && child.Player == engine.ChanceNode && int(n.Count)*int(child.Count) <= draw16:
				for j := range child.Count { // one draw deals two cards
					if both := odds * g.Tree.BranchProb(child, j, probs); both > 0 {
						c.addWay(both, meet(child.First+j))
					}
				}
			default:
				c.addWay(odds, meet(n.First+i))
			}
		}
		c.closeFork(n.Player != engine.ChanceNode)
	}
}

func (c *course) layNormal(g *engine.Game, probs []float64) {
	type partial struct{ seat, profile int }
	met, endings := []partial{{}}, map[string]place{}
	var key []byte
	meet := func(at partial) place {
		if at.seat < c.players {
			met = append(met, at)
			return place(len(met) - 1)
		}
		key = key[:0]
		for _, payoff := range g.Normal.Payoff {
			key = binary.LittleEndian.AppendUint32(key, uint32(payoff[at.profile]))
		}
		ending, ok := endings[string(key)]
		if !ok {
			ending = c.addEnding(g, g.Normal.Payoff, at.profile)
			endings[string(key)] = ending
		}
		return ending
	}
	for f := 0; f < len(met) && len(c.to) <= maxWays; f++ {
		at := met[f]
		mix := g.Decisions[at.seat].Of(probs)
		for a, odds := range mix {
			if odds > 0 {
				c.addWay(odds, meet(partial{at.seat + 1, at.profile*len(mix) + a}))
			}
		}
		c.closeFork(at.seat == 0)
	}
}

// markovFork is the first player's move in a state, the second's after some row, or a lottery.
type markovFork struct {
	kind       uint8
	state, ref int32 // ref is the row or the lottery
}

const (
	firstMoves = iota
	secondMoves
	chanceMoves
)

type markovLayer struct {
	*course
	game    *engine.Game
	play    *engine.Play
	met     []markovFork
	known   map[markovFork]place
	endings map[int32]place // by the final reward
}

func (c *course) layMarkov(g *engine.Game, probs []float64) {
	l := &markovLayer{course: c, game: g, play: g.Markov.Play(context.Background(), probs), known: map[markovFork]place{}, endings: map[int32]place{}}
	c.endless = l.addEnding(0)
	m := g.Markov
	if m.Edges[1] == 1 && m.Reward[0] == 0 {
		c.start, _ = l.branch(0)
	} else {
		c.start = l.meet(markovFork{kind: chanceMoves})
	}
	for f := 0; f < len(l.met) && len(c.to) <= maxWays; f++ {
		l.lay(l.met[f], probs)
		c.closeFork(l.met[f].kind == firstMoves)
	}
}

func (l *markovLayer) lay(fork markovFork, probs []float64) {
	m := l.game.Markov
	if fork.kind == chanceMoves {
		for e := m.Edges[fork.ref]; e < m.Edges[fork.ref+1]; e++ {
			to, reward := l.branch(e)
			l.add(l.game.Numbers.Float[m.Chance[e]], to, reward)
		}
		return
	}
	first, second := l.game.Markov.StateDecisions(fork.state)
	if fork.kind == firstMoves {
		for a, odds := range first.Of(probs) {
			if odds > 0 {
				l.add(odds, l.meet(markovFork{secondMoves, fork.state, int32(a)}), 0)
			}
		}
		return
	}
	row := m.Cells(fork.state)[int(fork.ref)*len(second.Actions):]
	for b, odds := range second.Of(probs) {
		switch lottery := row[b]; {
		case odds == 0:
		case m.Edges[lottery+1]-m.Edges[lottery] == 1:
			to, reward := l.branch(m.Edges[lottery])
			l.add(odds, to, reward)
		default:
			l.add(odds, l.meet(markovFork{kind: chanceMoves, ref: lottery}), 0)
		}
	}
}

func (l *markovLayer) add(odds float64, to place, reward float64) {
	l.addWay(odds, to)
	l.reward, l.hasRewards = append(l.reward, reward), l.hasRewards || reward != 0
}

func (l *markovLayer) addEnding(reward float64) place {
	verdicts := zeroSumVerdicts(reward)
	l.payoffs, l.verdicts = append(l.payoffs, reward, 0-reward), append(l.verdicts, verdicts[:]...)
	return ^place(l.course.endings() - 1)
}

func (l *markovLayer) meet(fork markovFork) place {
	at, ok := l.known[fork]
	if !ok {
		at = place(len(l.met))
		l.known[fork], l.met = at, append(l.met, fork)
	}
	return at
}

// branch returns where a branch of a lottery leads, and its reward unless the ending pays that.
func (l *markovLayer) branch(e int32) (place, float64) {
	id, next := l.game.Markov.Reward[e], l.game.Markov.Next[e]
	reward := l.game.Numbers.Float[id] / l.game.Unit
	switch {
	case next == mdp.End:
		if _, ok := l.endings[id]; !ok {
			l.endings[id] = l.addEnding(reward)
		}
		return l.endings[id], 0
	case l.play.Endless(next):
		return l.endless, reward
	}
	return l.meet(markovFork{kind: firstMoves, state: next}), reward
}
