package tree

import (
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/internal/engine"
)

// A sequenceForm is the sequence form of one piece. Sequence 0 of each player is the empty one, and a plan is a
// realization plan: the probability that a player's own actions follow each sequence.
type sequenceForm struct {
	stopped func() error      // once it fails, results are to be ignored
	players []playerSequences // the players who choose here
	chances []*big.Rat        // by leaf
	payoffs [][]*big.Rat      // by leaf and player
}

// playerSequences holds the sequences of one player who chooses in a piece.
type playerSequences struct {
	size      int        // the number of sequences
	decisions []decision // each after the one that leads to it
	last      []int32    // by leaf: the sequence played on the way there
	weights   []*big.Int // by leaf: chance times payoff, up to a shift and a positive scale of the payoffs
}

// A decision extends the sequence parent to the count sequences from first.
type decision struct {
	parent, first, count int
	source               *engine.Decision
}

// reach multiplies x by the probability that the players' plans lead to a leaf. It leaves out the player without,
// unless that is -1.
func (f *sequenceForm) reach(leaf int, x *big.Rat, plans [][]*big.Rat, without int) *big.Rat {
	for i := range f.players {
		if i != without && plans[i][f.players[i].last[leaf]].Sign() == 0 {
			return zero
		}
	}
	for i := range f.players {
		if i == without {
			continue
		}
		if p := plans[i][f.players[i].last[leaf]]; p != one {
			x = new(big.Rat).Mul(x, p)
		}
	}
	return x
}

// gradient returns the gradient of player i's payoff in their own plan: what each sequence earns at the leaves where
// it is the last.
func (f *sequenceForm) gradient(i int, plans [][]*big.Rat) []big.Rat {
	own := &f.players[i]
	values := make([]big.Rat, own.size)
	var weight big.Rat
	for leaf, sequence := range own.last {
		if leaf%4096 == 0 && f.stopped() != nil {
			break
		}
		if x := f.reach(leaf, weight.SetInt(own.weights[leaf]), plans, i); x.Sign() != 0 {
			values[sequence].Add(&values[sequence], x)
		}
	}
	return values
}

// bestResponse returns the best sequence at each of player i's decisions against the first of the profiles, by backward
// induction over the decisions. The later profiles break ties.
func (f *sequenceForm) bestResponse(i int, profiles ...[][]*big.Rat) []int {
	var levels [][]big.Rat
	for _, plans := range profiles {
		levels = append(levels, f.gradient(i, plans))
	}
	compare := func(a, b int) int {
		for _, values := range levels {
			if c := values[a].Cmp(&values[b]); c != 0 {
				return c
			}
		}
		return 0
	}
	choices := make([]int, len(f.players[i].decisions))
	for k, d := range slices.Backward(f.players[i].decisions) {
		best := d.first
		for a := d.first + 1; a < d.first+d.count; a++ {
			if compare(a, best) > 0 {
				best = a
			}
		}
		for _, values := range levels {
			values[d.parent].Add(&values[d.parent], &values[best])
		}
		choices[k] = best
	}
	return choices
}

// solveOnePlayer solves a form with one player.
func (f *sequenceForm) solveOnePlayer() [][]*big.Rat {
	return [][]*big.Rat{f.players[0].purePlan(f.bestResponse(0, nil))}
}

// uniform returns plans that give all actions of a decision the same chance. They
// only break ties, so they stop where the chances become negligible.
func (f *sequenceForm) uniform() [][]*big.Rat {
	plans := make([][]*big.Rat, len(f.players))
	for i, own := range f.players {
		plan := own.emptyPlan()
		for _, d := range own.decisions {
			share := new(big.Rat).Mul(plan[d.parent], big.NewRat(1, int64(d.count)))
			if share.Denom().BitLen() > roundedBits {
				share = zero
			}
			for a := range d.count {
				plan[d.first+a] = share
			}
		}
		plans[i] = plan
	}
	return plans
}

// bits is the length of the largest weight.
func (s *playerSequences) bits() (bits int) {
	for _, w := range s.weights {
		bits = max(bits, w.BitLen())
	}
	return bits
}

func (s *playerSequences) emptyPlan() []*big.Rat {
	plan := slices.Repeat([]*big.Rat{zero}, s.size)
	plan[0] = one
	return plan
}

// purePlan is the plan that plays one given sequence at each decision.
func (s *playerSequences) purePlan(choices []int) []*big.Rat {
	plan := s.emptyPlan()
	for k, d := range s.decisions {
		plan[choices[k]] = plan[d.parent]
	}
	return plan
}
