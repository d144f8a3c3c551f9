package generalsum

import (
	"github.com/nashlab/nashlab/internal/engine"
)

// maxJacobian is the most numbers that the factors of a Jacobian may hold. Past it, only value iteration is tried.
const maxJacobian = 1 << 23

// extent is the size of a component.
type extent struct {
	states, cells, branches int64
	jacobian                int64 // the numbers in the blocks and in the Schur complement
}

func extentOf(g *engine.Game, k int) (e extent) {
	m := g.Markov()
	players := int64(len(g.Players))
	for _, s := range m.Parts.Members(k) {
		block := players
		for p := range g.Players {
			block += int64(len(m.Decision(s, p).Actions))
		}
		e.states++
		e.cells += int64(len(m.Cells(s)))
		e.branches += int64(len(m.Successors(s)))
		e.jacobian += block * block
	}
	e.jacobian += e.states * players * e.states * players
	return e
}

// Bytes estimates the peak memory of solving and certifying a game, with the garbage collector's slack.
// The factors are measured.
func Bytes(g *engine.Game) int64 {
	m := g.Markov()
	players := int64(len(g.Players))
	var largest int64
	for k := range m.Parts.Len() {
		e := extentOf(g, k)
		bytes := 100*players*e.cells + 150*e.branches
		if m.OnCycle(m.Parts, k) {
			bytes += 1000*e.states + 32*min(e.jacobian, maxJacobian)
		}
		largest = max(largest, bytes)
	}
	return largest + 1000*players*int64(m.States()) + 100*int64(g.Size) + 20*players*int64(len(m.Next))
}

// Quick reports whether [Solve] can be expected to answer within seconds.
func Quick(g *engine.Game) bool {
	if g.Markov().Size()*len(g.Players) > 400_000 {
		return false
	}
	m := g.Markov()
	var searched extent
	for k := range m.Parts.Len() {
		if _, alone := soleMover(g, k); !alone && m.OnCycle(m.Parts, k) {
			e := extentOf(g, k)
			searched.cells += e.cells
			searched.jacobian += e.jacobian
		}
	}
	return searched.cells <= 5000 && searched.jacobian <= 40_000
}
