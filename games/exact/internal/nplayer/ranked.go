package nplayer

import (
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/internal/num/ratio"
)

// ranked holds one player's payoffs as a proof needs them, in a row for each profile of the others.
type ranked struct {
	actions int
	regrets []float64 // worked out exactly and then rounded, so each is accurate relative to its own size
	ranks   []int32   // within a row, in the exact order of the payoffs
}

func newRanked(payoffs []*big.Rat, actions int) ranked {
	r := ranked{actions: actions}
	var regret big.Rat
	for row := range slices.Chunk(payoffs, actions) {
		sorted := slices.SortedFunc(slices.Values(row), rational.Compare)
		for _, payoff := range row {
			rank, _ := slices.BinarySearchFunc(sorted, payoff, rational.Compare)
			r.ranks = append(r.ranks, int32(rank))
			r.regrets = append(r.regrets, ratio.Float(regret.Sub(payoff, sorted[actions-1]))/2)
		}
	}
	toRegrets(r.regrets, actions)
	return r
}

// anyDominated reports whether one of some actions, or a mix of two, is dominated in the rows that start at the given
// indexes. The actions are then not all best responses when each of those rows has a chance.
func (r ranked) anyDominated(actions, rows []int) bool {
	for _, worse := range actions {
		for better := range r.actions {
			if r.dominates(better, worse, rows) {
				return true
			}
		}
	}
	for i := 1; i < len(actions); i++ { // neighbours only, which suffices where payoffs are concave in the action
		for better := actions[i-1] + 1; better < actions[i]; better++ {
			if r.beatsAMix(better, actions[i-1], actions[i], rows) {
				return true
			}
		}
	}
	return false
}

// beatsAMix reports whether an action earns more than one mix of a and b in every row, by more than rounding error.
func (r ranked) beatsAMix(better, a, b int, rows []int) bool {
	low := 0.0 // the range left for the weight of a
	high := 1.0
	for _, row := range rows {
		regrets := r.regrets[row:]
		margin := 1e-290 - float64(1e-12*(regrets[a]+regrets[b]+regrets[better]))
		lead := regrets[better] - regrets[b] - margin
		switch slope := regrets[a] - regrets[b]; {
		case slope > 0:
			high = min(high, lead/slope)
		case slope < 0:
			low = max(low, lead/slope)
		case lead < 0:
			return false
		}
		if low > high {
			return false
		}
	}
	return true
}

// dominates reports whether an action never earns less than another, and sometimes more.
func (r ranked) dominates(better, worse int, rows []int) (wins bool) {
	for _, row := range rows {
		if r.ranks[row+better] < r.ranks[row+worse] {
			return false
		}
		wins = wins || r.ranks[row+better] > r.ranks[row+worse]
	}
	return wins
}
