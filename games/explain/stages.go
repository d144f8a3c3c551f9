package explain

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/text"
)

// Stage is the matrix game that is played in one state of a markov game, once every
// next state is replaced by its value. All payoffs are the first player's.
type Stage struct {
	State      string   `json:"state"`
	Rows       []string `json:"rows"` // the first player's actions
	Cols       []string `json:"cols"`
	Cells      [][]Cell `json:"cells"`
	Value      float64  `json:"value"`
	ExactValue *big.Rat `json:"value_exact,omitzero"` // only if proved
}

// Cell is what a pair of actions leads to. Its value is the sum over its branches of
// chance × (reward + value of the next state).
type Cell struct {
	Branches   []Branch `json:"branches"`
	Value      float64  `json:"value"`
	ExactValue *big.Rat `json:"value_exact,omitzero"` // only if proved
}

// Branch is one way that a pair of actions can turn out.
type Branch struct {
	Chance *big.Rat `json:"chance_exact"`
	Reward *big.Rat `json:"reward_exact"`
	Next   string   `json:"next,omitempty"` // a state; empty if the match ends
}

func explainStages(ctx context.Context, g *engine.Game, solution *exact.Solution) (*Explanation, error) {
	if g.Markov().Rewards != nil {
		return nil, fault.Inputf("%s is not a zero-sum game of two players, and no other markov game can be explained", g.Name)
	}
	states := g.Markov().States()
	if len(solution.Equilibria) == 0 || len(solution.Equilibria[0].StateValues) != states {
		return nil, fault.Inputf("the solution does not hold the value of each state of %s", g.Name)
	}
	solved := solution.Equilibria[0]
	e := &Explanation{Stages: []Stage{}}
	cellsLeft := explainedCells
	for s := range states {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		lotteries := g.Markov().Cells(int32(s))
		cellsLeft -= len(lotteries)
		if cellsLeft < 0 {
			e.Notes = append(e.Notes, fmt.Sprintf("Stage matrices stop at %s cells in all, which covers the first %s of %s states.",
				text.Count(explainedCells), text.Count(s), text.Count(states)))
			break
		}
		first, second := g.Markov().StateDecisions(int32(s))
		stage := Stage{
			State: first.Name,
			Rows:  slices.Clone(first.Actions),
			Cols:  slices.Clone(second.Actions),
			Value: solved.StateValues[s],
		}
		if solved.ExactStateValues != nil {
			stage.ExactValue = solved.ExactStateValues[s]
		}
		for row := range slices.Chunk(lotteries, len(stage.Cols)) {
			cells := make([]Cell, len(row))
			for j, lottery := range row {
				cells[j] = stageCell(g, lottery, solved)
			}
			stage.Cells = append(stage.Cells, cells)
		}
		e.Stages = append(e.Stages, stage)
	}
	return e, nil
}

func stageCell(g *engine.Game, lottery int32, solved exact.Equilibrium) Cell {
	m := g.Markov()
	cell := Cell{Value: g.Markov().QValue(lottery, solved.StateValues)}
	total := new(big.Rat)
	for edge := m.Edges[lottery]; edge < m.Edges[lottery+1]; edge++ {
		b := Branch{
			Chance: new(big.Rat).Set(g.Numbers.Exact[m.Chance[edge]]),
			Reward: new(big.Rat).Set(g.Numbers.Exact[m.Reward[edge]]),
		}
		value := new(big.Rat).Set(b.Reward)
		if next := m.Next[edge]; next != mdp.End {
			b.Next = g.Decisions[next].Name
			if solved.ExactStateValues != nil {
				value.Add(value, solved.ExactStateValues[next])
			}
		}
		total.Add(total, value.Mul(value, b.Chance))
		cell.Branches = append(cell.Branches, b)
	}
	if solved.ExactStateValues != nil {
		cell.ExactValue = total
		cell.Value, _ = total.Float64()
	}
	return cell
}
