package bimatrix

import (
	"context"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/games/exact/internal/simplex"
)

// Commit returns the leader's best mix and the follower's response to it, with ties broken for the leader. Both
// players' payoffs have a row for each action of the follower.
//
// For each response, a linear program finds the best of the mixes that draw it (Conitzer and Sandholm, 2006).
// Responses are taken in the order of the most that they can pay the leader, until none can beat the best so far.
func Commit(ctx context.Context, leader, follower [][]*big.Rat) (mix []*big.Rat, response int, err error) {
	gains := standardRows(leader)
	replies := standardRows(follower)
	var responses []int
	var ceilings []*big.Rat
	for j, row := range leader {
		responses = append(responses, j)
		ceilings = append(ceilings, slices.MaxFunc(row, rational.Compare))
	}
	slices.SortStableFunc(responses, func(a, b int) int { return rational.Compare(ceilings[b], ceilings[a]) })
	var best *big.Rat
	for _, j := range responses {
		if best != nil && ceilings[j].Cmp(best) <= 0 {
			break
		}
		x, _, err := simplex.Maximize(ctx, inducing(j, gains[j], replies), simplex.Basis{})
		if err != nil {
			return nil, 0, err
		}
		if x.Sum().Sign() == 0 {
			continue
		}
		probs := x.Over(x.Den)
		if value := rational.Dot(probs, leader[j]); best == nil || value.Cmp(best) > 0 {
			best = value
			mix = probs
			response = j
		}
	}
	return mix, response, nil
}

// inducing returns the program that maximizes (gains + 1)·x over the x ≥ 0 of sum at most 1 to which an action is a
// best response. No gain is negative, so the optimum has the sum 1, unless it is 0 because no mix draws the action.
func inducing(response int, gains []big.Int, replies [][]big.Int) simplex.Program {
	p := simplex.NewProgram(len(replies), len(gains))
	for i := range gains {
		p.C[i].Add(&gains[i], big.NewInt(1))
		for other, row := range replies {
			p.A[other*len(gains)+i].Sub(&row[i], &replies[response][i])
		}
		p.A[response*len(gains)+i].SetInt64(1) // this row, which would be 0, holds the sum
	}
	p.B[response].SetInt64(1)
	return p
}

func standardRows(payoffs [][]*big.Rat) [][]big.Int {
	integers, _, _ := rational.Standardize(slices.Concat(payoffs...), 0)
	return slices.Collect(slices.Chunk(integers, len(payoffs[0])))
}
