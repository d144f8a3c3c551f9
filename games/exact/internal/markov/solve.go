package markov

import (
	"context"
	"fmt"
	"math/big"
	"time"

	"github.com/nashlab/nashlab/games/exact/internal/certify"
	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/games/exact/internal/zerosum"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/mdp"
)

// maxDigits is the longest numerator or denominator that is worked with.
const maxDigits = 2000

// maxWork bounds the arithmetic on long fractions to about half a second.
const maxWork = 4e8

// Answer is a strategy that is optimal, or nearly so, from every state.
type Answer struct {
	Probs []float64
	Exact []*big.Rat // nil unless all states were solved in rationals; its numbers are shared

	TooLong bool  // the fractions went past the budget
	Rare    *Rare // set if it seems that no strategy attains the value
}

// Rare is an action that a player must take with a tiny chance, yet not with none.
type Rare struct {
	Decision, Action int
}

// solver holds the values and strategies of the states solved so far.
type solver struct {
	Answer
	ctx    context.Context
	game   *engine.Game
	matrix zerosum.Solver

	values  []float64
	lengths []float64 // the expected number of moves from each state

	exactValues []*big.Rat
	budget      mdp.Budget
	verifier    *certify.Verifier

	progress func(status string)
	reported time.Time
	solved   int

	stage stage
}

// Solve solves a markov game. It calls progress a few times a second, and fails only if ctx ends.
func Solve(ctx context.Context, g *engine.Game, progress func(status string)) (*Answer, error) {
	m := g.Markov()
	v := &solver{
		Answer:      Answer{Probs: make([]float64, g.Size), Exact: make([]*big.Rat, g.Size)},
		ctx:         ctx,
		game:        g,
		progress:    progress,
		values:      make([]float64, m.States()),
		lengths:     make([]float64, m.States()),
		exactValues: make([]*big.Rat, m.States()),
		budget:      mdp.Budget{Work: maxWork, MaxBits: rational.Bits(maxDigits), Done: ctx.Done()},
	}
	for k := range m.Parts.Len() {
		members := m.Parts.Members(k)
		if k%16 == 0 {
			v.report("")
		}
		if m.OnCycle(m.Parts, k) {
			v.solveComponent(k)
		} else {
			v.solveState(members[0])
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		v.solved += len(members)
	}
	return &v.Answer, nil
}

func (v *solver) report(detail string) {
	if time.Since(v.reported) > 200*time.Millisecond {
		v.reported = time.Now()
		v.progress(fmt.Sprintf("%d of %d states solved%s", v.solved, len(v.values), detail))
	}
}

// switchToFloats gives up on an exact answer. The answer in floats is always kept up to date, so solving goes on.
func (v *solver) switchToFloats(tooLong bool) {
	v.Exact = nil
	v.exactValues = nil
	v.verifier = nil
	v.TooLong = tooLong
}

func (v *solver) decision(player int, s int32) *engine.Decision {
	return &v.game.Decisions[v.game.First[player]+int(s)]
}
