package exact

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact/internal/bimatrix"
	"github.com/nashlab/nashlab/games/exact/internal/certify"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/ratio"
	"github.com/nashlab/nashlab/internal/text"
)

// maxCommitmentCells limits a table that may need a linear program for each of the follower's actions.
const maxCommitmentCells = 40_000

// Commitment is a strong Stackelberg equilibrium: the leader's best mix when the follower sees it before choosing, and
// breaks ties in the leader's favour.
type Commitment struct {
	Leader       int            // counted from 0
	Strategy     games.Strategy // the leader's mix and the follower's response, in rationals
	Payoffs      []float64
	ExactPayoffs []*big.Rat
}

// Commit finds the best commitment of one player, counted from 0, in a two-player normal-form game.
// Any other game is refused with a [games.InputError], as is one of over 40,000 cells whose sum is not constant.
func Commit(ctx context.Context, game *games.Game, leader int) (*Commitment, error) {
	g, err := asNormal(game, "commitments", true)
	switch {
	case err != nil:
		return nil, err
	case len(g.Players) != 2:
		return nil, fault.Inputf("commitments are found for two players, and %s has %d", g.Name, len(g.Players))
	case leader != 0 && leader != 1:
		return nil, fault.Inputf("the leader is player 0 or 1, not %d", leader)
	case g.Sum == nil && g.table.Profiles() > maxCommitmentCells:
		return nil, fault.Inputf("commitments are found in tables of up to %s cells, and %s has %s",
			text.Count(maxCommitmentCells), g.Name, text.Count(g.table.Profiles()))
	}
	if err := checkMemory(g.Game, g.memory(Options{})); err != nil {
		return nil, err
	}
	probs, err := g.commit(ctx, leader)
	if err != nil {
		return nil, err
	}
	strategy, err := newAnswer(game, probs, nil)
	if err != nil {
		return nil, err
	}
	proof, err := certify.Exact(ctx, g.Game, probs)
	if err != nil {
		return nil, err
	}
	if follower := 1 - leader; proof.Best[follower].Cmp(proof.Payoffs[follower]) != 0 {
		return nil, fmt.Errorf("the commitment found for %s failed its certificate: the follower can do better; this is a fault in nashlab", g.Name)
	}
	return &Commitment{leader, strategy, ratio.Floats(proof.Payoffs), ratio.Clone(proof.Payoffs)}, nil
}

// commit returns the probabilities of both players.
func (g normalSolver) commit(ctx context.Context, leader int) ([]*big.Rat, error) {
	follower := 1 - leader
	var mixes [2][]*big.Rat
	var response int
	if g.Sum != nil { // the best commitment is an optimal strategy, and all best responses to it pay the same
		s, err := g.solveMatrix(ctx, 0)
		if err != nil {
			return nil, err
		}
		probs := s.Equilibria[0].Strategy.Exact()
		rows := g.Normal().Shape[0]
		mixes = [2][]*big.Rat{probs[:rows], probs[rows:]}
		response = slices.IndexFunc(mixes[follower], func(prob *big.Rat) bool { return prob.Sign() > 0 })
	} else {
		var err error
		mixes[leader], response, err = bimatrix.Commit(ctx, g.byAction(follower, leader),
			g.byAction(follower, follower))
		if err != nil {
			return nil, err
		}
	}
	mixes[follower] = slices.Repeat([]*big.Rat{new(big.Rat)}, g.Normal().Shape[follower])
	mixes[follower][response] = big.NewRat(1, 1)
	return slices.Concat(mixes[:]...), nil
}

// byAction returns the payoffs of one of two players, with a row for each action of the chooser.
func (g normalSolver) byAction(chooser, paid int) [][]*big.Rat {
	rows := make([][]*big.Rat, g.Normal().Shape[chooser])
	for profile, payoff := range g.payoffs(paid) {
		action := g.table.Actions(profile)[chooser]
		rows[action] = append(rows[action], payoff)
	}
	return rows
}
