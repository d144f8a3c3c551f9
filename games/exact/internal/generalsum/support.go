package generalsum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// supportSolver finds the equilibrium of a stage game in which given actions are used. It keeps its buffers, since a
// sweep calls it for most states.
type supportSolver struct {
	*search

	row          []int // of each action in the system, or −1 if it is not used
	system       []float64
	earns, trial []float64
}

// solve is Newton's method from the mixes, on the equations that each player is indifferent among the actions that
// they use. It reports whether the mixes have become an equilibrium; if not, they mean nothing.
func (u *supportSolver) solve(s *state, mixes, qValues []float64, tolerance float64) bool {
	u.row = u.row[:0]
	used := 0
	for _, prob := range mixes {
		if prob > 0 {
			u.row = append(u.row, used)
			used++
		} else {
			u.row = append(u.row, -1)
		}
	}
	n := used + u.players
	for range 6 {
		*u.work -= float64(n*n*n + 4*u.players*len(s.actions))
		u.linearize(s, mixes, qValues, n)
		if !eliminate(u.system, n) {
			return false
		}
		change := 0.0
		for a, row := range u.row {
			if row >= 0 {
				step := u.system[row*(n+1)+n]
				mixes[a] -= step
				change = max(change, math.Abs(step))
			}
		}
		if change < 1e-8 || u.players == 2 { // the equations of two players are linear
			break
		}
	}
	if !(slices.Min(mixes) >= 0) {
		return false
	}
	u.earns = u.actionValues(u.earns, s, mixes, qValues)
	return s.gain(mixes, u.earns) <= tolerance
}

// linearize sets the n rows of the system: derivatives by the probabilities and by each player's value, and last the
// residual at values of 0.
func (u *supportSolver) linearize(s *state, mixes, qValues []float64, n int) {
	u.system = vec.Zeros(u.system, n*(n+1))
	equation := func(row int) []float64 { return u.system[row*(n+1):][:n+1] }
	origin := u.at(qValues, s.lotteries[0])
	for cell, lottery := range s.lotteries {
		profile := s.profile(cell)
		if slices.ContainsFunc(profile, func(a int32) bool { return u.row[a] < 0 }) {
			continue
		}
		for p, q := range u.at(qValues, lottery) {
			q -= origin[p]
			row := equation(u.row[profile[p]])
			row[n] += float64(q * chanceWithout(profile, mixes, p, nobody))
			for other, action := range profile {
				if other != p {
					row[u.row[action]] += float64(q * chanceWithout(profile, mixes, p, other))
				}
			}
		}
	}
	for p := range u.players {
		value := n - u.players + p
		sum := equation(value)
		sum[n] = vec.SumInOrder(s.of(p, mixes)) - 1
		for _, row := range u.row[s.first[p]:s.first[p+1]] {
			if row >= 0 {
				equation(row)[value] = -1
				sum[row] = 1
			}
		}
	}
}

// eliminate is Gauss–Jordan elimination on n rows that end in their right-hand side, where it leaves the solution.
// It is false if they are nearly singular. On a few rows it is many times faster than LAPACK's blocked routines.
func eliminate(system []float64, n int) bool {
	row := func(i int) []float64 { return system[i*(n+1):][:n+1] }
	for k := range n {
		largest := k
		for i := k + 1; i < n; i++ {
			if math.Abs(row(i)[k]) > math.Abs(row(largest)[k]) {
				largest = i
			}
		}
		pivot, other := row(k), row(largest)
		divisor := other[k]
		if !(math.Abs(divisor) > 1e-9) {
			return false
		}
		for j := k; j <= n; j++ {
			pivot[j], other[j] = other[j], pivot[j]
			pivot[j] /= divisor
		}
		for i := range n {
			if target := row(i); i != k && target[k] != 0 {
				factor := target[k]
				for j := k; j <= n; j++ {
					target[j] -= float64(factor * pivot[j])
				}
			}
		}
	}
	return true
}

// follow replaces the mixes by an equilibrium of the same support, or is false if it finds none of any. If the support
// must change, it takes the equilibrium that pays most nearly the state's values, which upsets the fewest other states.
func (u *supportSolver) follow(s *state, mixes, qValues, values []float64, tolerance float64) bool {
	u.trial = append(u.trial[:0], mixes...)
	if u.solve(s, u.trial, qValues, tolerance) {
		copy(mixes, u.trial)
		return true
	}
	least := math.Inf(1)
	for _, support := range s.regularSupports() {
		u.trial = append(u.trial[:0], support...)
		if !u.solve(s, u.trial, qValues, tolerance) {
			continue
		}
		distance := 0.0
		for p, value := range values {
			gap := floats.Dot(s.of(p, u.trial), s.of(p, u.earns)) - value
			distance += float64(gap * gap)
		}
		if distance < least {
			least = distance
			copy(mixes, u.trial)
		}
	}
	return !math.IsInf(least, 1)
}

// maxEnumerated is the most actions, of all players together, in a stage game whose supports are all tried.
const maxEnumerated = 12

// regularSupports returns even mixes over each support that an equilibrium of a game without ties can have: one in
// which no player has more free probabilities than the others together. A large game gets none.
func (h *shape) regularSupports() [][]float64 {
	if h.supports != nil || h.size() > maxEnumerated {
		return h.supports
	}
	for used := range uint(1) << h.size() {
		free := make([]float64, h.players())
		mixes := make([]float64, h.size())
		for a := range mixes {
			mixes[a] = float64(used >> a & 1)
		}
		for p := range free {
			free[p] = vec.SumInOrder(h.of(p, mixes)) - 1
		}
		if slices.Min(free) >= 0 && 2*slices.Max(free) <= vec.SumInOrder(free) {
			h.normalize(mixes)
			h.supports = append(h.supports, mixes)
		}
	}
	return h.supports
}
