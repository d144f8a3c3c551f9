package nplayer

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Table is a game in floats. It holds scratch space, so only one goroutine may use it at a time.
//
// Payoffs are kept as regrets: each less the best that its player can get against the same actions of the others, and
// scaled to lie from −1 to 0. That changes no best response. Expected regrets are sums of terms of one sign, so they
// keep their relative accuracy at any scale.
type Table struct {
	layout
	regrets [][]float64 // by player; then by the others' actions in order, and the player's own changing fastest
	units   []float64   // by player, the payoff that a regret of 1 stands for

	partial, slab []float64 // scratch for contractions
}

// New takes each player's number of actions, and finite payoffs by player and profile, which it does not keep.
func New(shape []int, payoffs [][]float64) *Table {
	regrets := make([][]float64, len(shape))
	for player := range shape {
		regrets[player] = ownActionLast(shape, player, func(profile int) float64 { return payoffs[player][profile] })
	}
	return newTable(shape, regrets)
}

// ownActionLast lists a player's payoffs in a row for each profile of the others.
func ownActionLast[T any](shape []int, player int, payoff func(profile int) T) []T {
	profiles := product(shape)
	stride := product(shape[player+1:])
	rows := make([]T, 0, profiles)
	for block := 0; block < profiles; block += stride * shape[player] {
		for later := range stride {
			for action := range shape[player] {
				rows = append(rows, payoff(block+action*stride+later))
			}
		}
	}
	return rows
}

func product(factors []int) int {
	result := 1
	for _, factor := range factors {
		result *= factor
	}
	return result
}

// newTable takes over payoffs that are laid out as [Table.regrets].
func newTable(shape []int, payoffs [][]float64) *Table {
	t := &Table{layout: newLayout(shape), regrets: payoffs}
	for player, actions := range shape {
		t.units = append(t.units, toRegrets(payoffs[player], actions))
	}
	t.partial = make([]float64, len(payoffs[0]))
	t.slab = make([]float64, len(payoffs[0]))
	return t
}

// toRegrets subtracts from each row of payoffs its greatest, and divides all by the largest regret, which it returns.
func toRegrets(payoffs []float64, actions int) (unit float64) {
	for row := range slices.Chunk(payoffs, actions) {
		floats.AddConst(-floats.Max(row), row)
	}
	unit = -floats.Min(payoffs)
	if unit > 0 {
		for i := range payoffs {
			payoffs[i] /= unit
		}
	}
	return unit
}

func (t *Table) cells() int { return len(t.shape) * len(t.regrets[0]) }

func (t *Table) values(out, x []float64) {
	for player, tensor := range t.regrets {
		copy(t.of(player, out), t.contractFrom(0, player, tensor, x, t.partial))
	}
}

func (t *Table) derivatives(out *mat.Dense, x []float64, usedOnly bool) {
	raw := out.RawMatrix()
	for player, tensor := range t.regrets {
		scratch := t.partial
		for other, actions := range t.shape {
			if other == player || actions == 1 {
				continue
			}
			mix := t.of(other, x)
			size := len(tensor) / actions
			for b, prob := range mix {
				if usedOnly && prob == 0 {
					continue
				}
				for a, value := range t.contractFrom(other+1, player, tensor[b*size:][:size], x, t.slab) {
					raw.Data[(t.first[player]+a)*raw.Stride+t.first[other]+b] = value
				}
			}
			tensor, scratch = contract(tensor, mix, scratch)
		}
	}
}

// contractFrom averages a player's tensor over the mixes of the other players from one on.
func (t *Table) contractFrom(from, player int, tensor, x, scratch []float64) []float64 {
	for other := from; other < len(t.shape); other++ {
		if other != player && t.shape[other] > 1 {
			tensor, scratch = contract(tensor, t.of(other, x), scratch)
		}
	}
	return tensor
}

// contract averages a tensor over its first axis. The result is the start of scratch, and rest is what remains of that.
func contract(tensor, mix, scratch []float64) (result, rest []float64) {
	size := len(tensor) / len(mix)
	result = scratch[:size]
	clear(result)
	for a, prob := range mix {
		if prob != 0 {
			floats.AddScaled(result, prob, tensor[a*size:][:size])
		}
	}
	return result, scratch[size:]
}

func (t *Table) restrict(s support) game {
	payoffs := make([][]float64, len(t.shape))
	for player, tensor := range t.regrets {
		for _, row := range t.rows(player, s) {
			for _, action := range s[player] {
				payoffs[player] = append(payoffs[player], tensor[row+action])
			}
		}
	}
	return newTable(s.shape(), payoffs)
}

// rows returns where a player's regrets start for each profile of the others within a support.
func (t *Table) rows(player int, s support) []int {
	rows := []int{0}
	for other, actions := range s {
		if other == player {
			continue
		}
		longer := make([]int, 0, len(rows)*len(actions))
		for _, row := range rows {
			for _, action := range actions {
				longer = append(longer, row*t.shape[other]+action*t.shape[player])
			}
		}
		rows = longer
	}
	return rows
}

func (t *Table) withoutOutliers() game {
	clamped := make([][]float64, len(t.regrets))
	for player, regrets := range t.regrets {
		clamped[player] = clampOutliers(regrets)
	}
	return newTable(t.shape, clamped)
}

// clampOutliers returns regrets in which no size is over a thousand times the next smaller one.
// A path cannot be followed in floats across many orders of magnitude.
func clampOutliers(regrets []float64) []float64 {
	const maxRatio = 1000
	sizes := slices.Compact(slices.Sorted(slices.Values(regrets)))
	clamped := slices.Clone(sizes)
	for i := len(sizes) - 3; i >= 0; i-- { // the last is 0
		clamped[i] = clamped[i+1] * min(sizes[i]/sizes[i+1], maxRatio)
	}
	result := make([]float64, len(regrets))
	for i, regret := range regrets {
		rank, _ := slices.BinarySearch(sizes, regret)
		result[i] = clamped[rank]
	}
	return result
}

// Bytes estimates the peak memory of a search in a table of a shape, with the garbage collector's slack.
func Bytes(shape []int) int64 {
	size := int64(newLayout(shape).size)
	payoffs := int64(len(shape)) * int64(product(shape))
	return 48*payoffs + 32*size*size
}
