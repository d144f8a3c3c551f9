package generalsum

import (
	"slices"

	"github.com/nashlab/nashlab/internal/num/vec"
)

// shape is the layout of a stage game. Its actions are numbered through all players, and its cells as in the engine.
type shape struct {
	first   []int   // player p has the actions first[p] up to first[p+1]
	actions []int32 // each player's action in each cell, cell by cell

	supports [][]float64 // made by regularSupports
}

func newShape(sizes []int) *shape {
	h := &shape{first: make([]int, len(sizes)+1)}
	cells := 1
	for p, size := range sizes {
		h.first[p+1] = h.first[p] + size
		cells *= size
	}
	h.actions = make([]int32, cells*len(sizes))
	for cell := range cells {
		rest := cell
		for p, size := range slices.Backward(sizes) {
			h.profile(cell)[p] = int32(h.first[p] + rest%size)
			rest /= size
		}
	}
	return h
}

func (h *shape) players() int { return len(h.first) - 1 }
func (h *shape) size() int    { return h.first[h.players()] }
func (h *shape) cells() int   { return len(h.actions) / h.players() }

// count returns the number of a player's actions.
func (h *shape) count(player int) int { return h.first[player+1] - h.first[player] }

// of returns a player's part of a slice that has an entry for each action.
func (h *shape) of(player int, byAction []float64) []float64 {
	return byAction[h.first[player]:h.first[player+1]]
}

// profile returns each player's action in a cell.
func (h *shape) profile(cell int) []int32 { return h.actions[cell*h.players():][:h.players()] }

// movers returns the players who have a choice.
func (h *shape) movers() (players []int) {
	for p := range h.players() {
		if h.count(p) > 1 {
			players = append(players, p)
		}
	}
	return players
}

// nobody stands for no player in [chanceWithout].
const nobody = -1

// chanceWithout returns the probability that all players but p and q play their parts of a profile.
func chanceWithout(profile []int32, mixes []float64, p, q int) float64 {
	chance := 1.0
	for player, action := range profile {
		if player != p && player != q {
			chance *= mixes[action]
		}
	}
	return chance
}

// pureEquilibria returns the cells in which nobody gains by deviating.
// better reports whether a player clearly prefers cell a to cell b.
func (h *shape) pureEquilibria(better func(player, a, b int) bool) (cells []int) {
	unstable := make([]bool, h.cells())
	stride := h.cells()
	for p := range h.players() {
		span := stride
		stride /= h.count(p)
		for line := range h.cells() / h.count(p) {
			start := line/stride*span + line%stride
			best := start
			for cell := start + stride; cell < start+span; cell += stride {
				if better(p, cell, best) {
					best = cell
				}
			}
			for cell := start; cell < start+span; cell += stride {
				unstable[cell] = unstable[cell] || cell != best && better(p, best, cell)
			}
		}
	}
	for cell, out := range unstable {
		if !out {
			cells = append(cells, cell)
		}
	}
	return cells
}

// normalize scales each player's weights to sum to 1, and drops those that are only rounding error.
func (h *shape) normalize(weights []float64) {
	for a, weight := range weights {
		if !(weight > 1e-14) {
			weights[a] = 0
		}
	}
	for p := range h.players() {
		vec.Proportional(h.of(p, weights), h.of(p, weights))
	}
}
