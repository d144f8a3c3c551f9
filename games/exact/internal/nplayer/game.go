package nplayer

import (
	"iter"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// A game gives the expected regret of each action as a smooth function of a strategy x.
type game interface {
	strategies() layout
	// cells is the cost of one call of values, in multiplications.
	cells() int
	// values sets out to the expected regret of each action, from −1 to 0.
	values(out, x []float64)
	// derivatives fills in ∂values[a]/∂x[b], in a matrix that is zero on entry.
	// With usedOnly it may leave out the columns where x[b] is 0.
	derivatives(out *mat.Dense, x []float64, usedOnly bool)
	// restrict returns the game that has only the actions of a support.
	restrict(support) game
	// withoutOutliers returns a similar game whose payoffs span fewer orders of magnitude.
	withoutOutliers() game
}

// layout says where each player's probabilities lie in a strategy.
type layout struct {
	shape []int // by player, the number of actions
	first []int // by player, the index of the first action
	size  int
}

func newLayout(shape []int) layout {
	l := layout{shape: shape}
	for _, actions := range shape {
		l.first = append(l.first, l.size)
		l.size += actions
	}
	return l
}

func (l layout) strategies() layout { return l }

// of returns a player's part of a slice that is laid out as a strategy.
func (l layout) of(player int, x []float64) []float64 { return x[l.first[player]:][:l.shape[player]] }

// normalize raises negative weights to 0, and scales each player's to sum to 1.
func (l layout) normalize(x []float64) {
	for player := range l.shape {
		mix := l.of(player, x)
		for a, weight := range mix {
			mix[a] = max(weight, 0)
		}
		sum := vec.SumInOrder(mix)
		for a := range mix {
			mix[a] /= sum
		}
	}
}

// A support lists some actions of each player, in order.
type support [][]int

// supportWhere returns the actions whose index in a strategy passes a test.
func (l layout) supportWhere(used func(index int) bool) support {
	s := make(support, len(l.shape))
	for player, actions := range l.shape {
		for action := range actions {
			if used(l.first[player] + action) {
				s[player] = append(s[player], action)
			}
		}
	}
	return s
}

func (s support) shape() []int {
	shape := make([]int, len(s))
	for player, actions := range s {
		shape[player] = len(actions)
	}
	return shape
}

func (s support) equal(other support) bool { return slices.EqualFunc(s, other, slices.Equal) }

// gather returns the part of a strategy that lies in a support.
func (l layout) gather(s support, x []float64) (part []float64) {
	for player, actions := range s {
		for _, action := range actions {
			part = append(part, x[l.first[player]+action])
		}
	}
	return part
}

// scatter is the inverse of gather, with 0 outside the support.
func (l layout) scatter(s support, part []float64) []float64 {
	x := make([]float64, l.size)
	for player, actions := range s {
		for i, action := range actions {
			x[l.first[player]+action] = part[i]
		}
		part = part[len(actions):]
	}
	return x
}

// shortfalls returns by how much each action earns less than its player's best, and the greatest that any player
// would gain by a best response. Both are relative to the player's expected regret.
func shortfalls(g game, x []float64) (short []float64, gap float64) {
	l := g.strategies()
	short = make([]float64, l.size)
	g.values(short, x)
	for player := range l.shape {
		values := l.of(player, short)
		best := floats.Max(values)
		scale := max(-floats.Dot(values, l.of(player, x)), 1e-300)
		for a, value := range values {
			values[a] = (best - value) / scale
		}
		gap = max(gap, floats.Dot(values, l.of(player, x)))
	}
	return short, gap
}

// supports yields each support with so many actions in all. It reuses the memory of what it yields.
func (l layout) supports(size int) iter.Seq[support] {
	return func(yield func(support) bool) {
		s := make(support, len(l.shape))
		// extend goes on from one action of a player, with so many still to be chosen.
		var extend func(player, from, left int) bool
		extend = func(player, from, left int) bool {
			if player == len(s) {
				return left > 0 || yield(s)
			}
			later := len(s) - player - 1
			if left < later || left > l.size-l.first[player]-from {
				return true
			}
			if len(s[player]) > 0 && !extend(player+1, 0, left) {
				return false
			}
			for action := from; action < l.shape[player] && left > later; action++ {
				s[player] = append(s[player], action)
				more := extend(player, action+1, left-1)
				s[player] = s[player][:len(s[player])-1]
				if !more {
					return false
				}
			}
			return true
		}
		extend(0, 0, size)
	}
}
