package treelist

import (
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/bimatrix"
)

const (
	maxCells      = 40_000 // of a reduced normal form
	maxExtreme    = 20_000 // equilibria of one, before they are grouped
	pivotsPerNode = 100    // how much of the work that bimatrix counts takes as long as a visit to a node
	pieceShare    = 8      // a piece may take this fraction of the budget for one normal form
	cellCost      = 100    // the work charged for solving a normal form, for each cell
)

// A plan is a reduced pure strategy: an action at each decision that the player's own actions lead to.
type plan []choice

// plans returns a player's plans in a piece, or nil if they are more than most.
func (s *searcher) plans(p piece, player, most int) []plan {
	owner := map[int32]choice{} // by place in a strategy
	plans := []plan{nil}
	for _, d := range slices.Sorted(slices.Values(p.decisions)) {
		decision := &s.game.Decisions[d]
		if decision.Player != player {
			continue
		}
		for a := range decision.Actions {
			owner[int32(decision.Offset+a)] = choice{d, a}
		}
		parent, inPiece := owner[s.game.Tree().Parent[d]]
		var longer []plan
		for _, before := range plans {
			if inPiece && !slices.Contains(before, parent) {
				longer = append(longer, before)
				continue
			}
			for a := range decision.Actions {
				longer = append(longer, append(slices.Clip(before), choice{d, a}))
			}
			if len(longer) > most {
				return nil
			}
		}
		plans = longer
	}
	return plans
}

// eachExtreme calls visit with each extreme equilibrium of the reduced normal form of a two-player piece. It reports
// whether those were all.
func (s *searcher) eachExtreme(p piece, pivotWork int64, visit func()) bool {
	rows := s.plans(p, 0, maxCells)
	cols := s.plans(p, 1, maxCells/max(len(rows), 1))
	game := s.normalForm(p, rows, cols)
	if game == nil {
		s.MixedOmitted = true
		return false
	}
	all, err := s.extremeEquilibria(game, bimatrix.Limits{Work: pivotWork, Equilibria: maxExtreme})
	for _, e := range all {
		s.setBehaviour(rows, e[0])
		s.setBehaviour(cols, e[1])
		visit()
	}
	s.work += cellCost * int64(len(rows)*len(cols))
	if err != nil {
		s.MixedOmitted = true
		s.work += pivotWork / pivotsPerNode
	}
	return err == nil
}

// normalForm returns the table of two lists of plans, or nil if one is missing or the budget is spent.
func (s *searcher) normalForm(p piece, rows, cols []plan) *bimatrix.Game {
	if rows == nil || cols == nil {
		return nil
	}
	var first, second []*big.Rat
	for _, row := range rows {
		for _, col := range cols {
			if s.spent() {
				return nil
			}
			s.adopt(&play{choices: row})
			s.adopt(&play{choices: col})
			payoffs := s.expectedPayoffs(p.root)
			first = append(first, payoffs[0])
			second = append(second, payoffs[1])
		}
	}
	return bimatrix.New(len(rows), len(cols), first, second)
}

func (s *searcher) extremeEquilibria(game *bimatrix.Game, limits bimatrix.Limits) ([]bimatrix.Equilibrium, error) {
	if !s.game.TwoPlayerConstantSum() {
		return game.All(s.ctx, limits)
	}
	known, err := game.One(s.ctx)
	if err != nil {
		return nil, err
	}
	all, err := game.AllOptimal(s.ctx, known, limits)
	if len(all) == 0 {
		all = append(all, known)
	}
	return all, err
}

// setBehaviour makes a player follow the behaviour strategy that is equivalent to a mixture of plans (Kuhn 1953).
// Decisions that none of those leads to stay as they are.
func (s *searcher) setBehaviour(plans []plan, probs []*big.Rat) {
	weights := map[int]mix{}
	for k, prob := range probs {
		if prob.Sign() == 0 {
			continue
		}
		for _, c := range plans[k] {
			if weights[c.decision] == nil {
				weights[c.decision] = slices.Repeat(mix{zero}, len(s.game.Decisions[c.decision].Actions))
			}
			weights[c.decision][c.value] = plus(weights[c.decision][c.value], prob)
		}
	}
	for d, own := range weights {
		s.setMix(d, normalized(own))
	}
}
