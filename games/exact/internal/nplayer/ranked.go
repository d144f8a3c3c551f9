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

// anyDominated reports whether one of some actions is weakly dominated in the rows that start at the given indexes.
// Such an action is no best response when each of those rows has a chance.
func (r ranked) anyDominated(actions, rows []int) bool {
	for _, worse := range actions {
		for better := range r.actions {
			if r.dominates(better, worse, rows) {
				return true
			}
		}
	}
	return false
}

func (r ranked) dominates(better, worse int, rows []int) (wins bool) {
	for _, row := range rows {
		if r.ranks[row+better] < r.ranks[row+worse] {
			return false
		}
		wins = wins || r.ranks[row+better] > r.ranks[row+worse]
	}
	return wins
}
