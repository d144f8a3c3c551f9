package treelogit

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/homotopy"
)

// ErrTooLarge says that the budget or the memory would not do for even a short path.
var ErrTooLarge = errors.New("the tree is too large for the logit homotopy")

const (
	fewestSteps  = 30     // factorizations that a budget must allow
	mostSteps    = 20_000 // on one path
	flopsPerLeaf = 300    // a step's passes over a leaf, for each action above it, take as long as so many flops
	bytesPerCell = 32     // of a matrix with a row for each sequence and decision; Newton's method holds a few

	firstPolish = 30   // the λ at which Newton's method is first tried
	lastLambda  = 1e12 // past this, rounding error decides the response
	pathGap     = 1e-11
	starts      = 4 // even play, and then random priors, which part the branches that ties make meet
)

// Solver follows the path of a game within a budget.
type Solver struct {
	*equations
	budget   *int64 // flops left; it may be shared between games
	stepCost int64
}

// NewSolver prepares a game. What the solver spends is taken off the budget.
func NewSolver(g *Game, budget *int64, maxMemory int64) (*Solver, error) {
	n := int64(g.unknowns())
	if side := int64(g.Sequences + len(g.Decisions)); side > 1<<20 || bytesPerCell*side*side > maxMemory {
		return nil, ErrTooLarge
	}
	depths := make([]int64, g.Sequences)
	for _, d := range g.Decisions {
		copy(depths[d.First:], slices.Repeat([]int64{depths[d.Parent] + 1}, d.Count))
	}
	s := &Solver{budget: budget, stepCost: 2*n*n*n/3 + 1}
	for _, last := range g.Last {
		for _, sequence := range last {
			s.stepCost += flopsPerLeaf * depths[sequence]
		}
	}
	if s.stepCost > *budget/fewestSteps {
		return nil, ErrTooLarge
	}
	s.equations = newEquations(g)
	return s, nil
}

func (s *Solver) start() (*homotopy.Path, error) {
	system := homotopy.Dense(s.equations, len(s.prior))
	return homotopy.Start(system, append(slices.Clone(s.prior), 0), int(min(mostSteps, *s.budget/s.stepCost)))
}

// Quantal returns the logit equilibrium where the branch from even play first reaches a λ above 0.
func (s *Solver) Quantal(ctx context.Context, lambda float64) ([]float64, error) {
	path, err := s.start()
	if err != nil {
		return nil, err
	}
	before := path.Budget
	err = path.Reach(ctx, lambda)
	*s.budget -= int64(before-path.Budget) * s.stepCost
	if err != nil {
		return nil, err
	}
	s.setProbs(path.X)
	return s.probs, nil
}

// Equilibrium returns a Nash equilibrium, up to rounding. It may fail as a [homotopy.Path] does.
func (s *Solver) Equilibrium(ctx context.Context, progress func(string)) (probs []float64, err error) {
	random := rand.New(rand.NewPCG(1, 1))
	for range starts {
		probs, err = s.followToLimit(ctx, progress)
		if err == nil || ctx.Err() != nil || *s.budget < s.stepCost {
			break
		}
		for i := range s.prior {
			s.prior[i] = random.Float64() - 0.5
		}
	}
	return probs, err
}

// followToLimit follows one path, and tries Newton's method whenever λ has trebled.
func (s *Solver) followToLimit(ctx context.Context, progress func(string)) ([]float64, error) {
	path, err := s.start()
	if err != nil {
		return nil, err
	}
	for next := float64(firstPolish); path.Parameter() < lastLambda && *s.budget > 0; {
		before := path.Budget
		pathErr := path.Advance(ctx)
		*s.budget -= int64(before-path.Budget) * s.stepCost
		if pathErr == nil && path.Parameter() < 0 { // it has jumped to another branch, and come back along that
			return nil, homotopy.ErrStalled
		}
		if pathErr == nil && path.Parameter() < next {
			continue
		}
		next = 3 * path.Parameter()
		progress(fmt.Sprintf("logit path: λ = %.3g", path.Parameter()))
		s.setProbs(path.X)
		if polished := s.polish(ctx, s.probs, nil); polished != nil {
			return polished, nil
		}
		if _, gap := s.bestResponses(s.plan(s.probs)); gap <= pathGap {
			return s.probs, nil
		}
		if pathErr != nil {
			return nil, pathErr
		}
	}
	return nil, homotopy.ErrBudget
}
