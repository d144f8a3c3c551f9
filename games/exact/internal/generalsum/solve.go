package generalsum

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/nashlab/nashlab/games/exact/internal/certify"
	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/ratio"
)

// Budgets count operations, in units of about a nanosecond, so that a slow machine gives the same answer.
const (
	maxDigits    = 2000 // of a numerator or a denominator
	maxExactWork = 4e8  // on long fractions
	maxFloatWork = 6e10 // on searching all components, beside workPerCell
	workPerCell  = 1e4
)

// roughGain is the most, in units of the rewards' spread, that a player may gain in an answer that is not polished.
const roughGain = 1e-6

// thoroughCells is the size of game up to which the solver looks for other equilibria than the one it takes.
const thoroughCells = 300_000

// Answer is a strategy that is an equilibrium from every state.
type Answer struct {
	Probs []float64
	Exact []*big.Rat // nil unless all states were solved in rationals; its numbers are shared

	Failed   bool // some state was not solved, so the rest means nothing
	TooLong  bool // the fractions went past the budget
	Searched bool // several players move in some component with cycles
	Traced   bool // value iteration did not settle in one of those

	// Choices lists, successors first, states on no cycle that have stage equilibria with different payoffs.
	Choices []int32
	// Rival is what the other choice in each such state leads to. It is nil if there is none or the game is large.
	Rival []float64
}

// solver holds the values and strategies of the states solved so far.
type solver struct {
	Answer
	ctx      context.Context
	game     *engine.Game
	contrary bool // take a stage's second equilibrium, to find Rival

	values      [][]float64 // by player and state
	exactValues [][]*big.Rat
	budget      mdp.Budget
	work        float64
	verifier    *certify.GeneralVerifier

	progress func(status string)
	reported time.Time
	solved   int

	shapes map[string]*shape
	stage  stage
}

// Solve solves a markov game for which [Endless] finds nothing. It calls progress a few times a second, and fails only
// if ctx ends.
func Solve(ctx context.Context, g *engine.Game, progress func(status string)) (*Answer, error) {
	v := newSolver(ctx, g, progress)
	if err := v.solve(); err != nil {
		return nil, err
	}
	if len(v.Choices) > 0 && !v.Failed && v.thorough() {
		rival := newSolver(ctx, g, progress)
		rival.contrary = true
		rival.work /= 20
		if err := rival.solve(); err != nil {
			return nil, err
		}
		if !rival.Failed {
			v.Rival = rival.Probs
		}
	}
	answer := v.Answer // a copy, so that the solver's memory is freed
	return &answer, nil
}

func newSolver(ctx context.Context, g *engine.Game, progress func(status string)) *solver {
	v := &solver{
		Answer:   Answer{Probs: make([]float64, g.Size), Exact: make([]*big.Rat, g.Size)},
		ctx:      ctx,
		game:     g,
		budget:   mdp.Budget{Work: maxExactWork, MaxBits: rational.Bits(maxDigits), Done: ctx.Done()},
		work:     maxFloatWork + float64(workPerCell*float64(g.Markov().Size())),
		progress: progress,
		shapes:   map[string]*shape{},
	}
	for range g.Players {
		v.values = append(v.values, make([]float64, g.Markov().States()))
		v.exactValues = append(v.exactValues, make([]*big.Rat, g.Markov().States()))
	}
	return v
}

func (v *solver) solve() error {
	m := v.game.Markov()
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
		if err := v.ctx.Err(); err != nil || v.Failed {
			return err
		}
		v.solved += len(members)
	}
	return nil
}

func (v *solver) thorough() bool { return v.game.Markov().Size() <= thoroughCells }

func (v *solver) report(detail string) {
	if time.Since(v.reported) > 200*time.Millisecond {
		v.reported = time.Now()
		v.progress(fmt.Sprintf("%d of %d states solved%s", v.solved, v.game.Markov().States(), detail))
	}
}

// switchToFloats gives up on an exact answer. The answer in floats is always kept up to date, so solving goes on.
func (v *solver) switchToFloats(tooLong bool) {
	v.Exact = nil
	v.exactValues = nil
	v.verifier = nil
	v.TooLong = tooLong
}

// shapeOf returns the shape of a state's stage game. States with the same numbers of actions share one.
func (v *solver) shapeOf(s int32) *shape {
	sizes := make([]int, 0, 8)
	key := make([]byte, 0, 16)
	for p := range v.game.Players {
		sizes = append(sizes, len(v.game.Markov().Decision(s, p).Actions))
		key = binary.AppendUvarint(key, uint64(sizes[p]))
	}
	if v.shapes[string(key)] == nil {
		v.shapes[string(key)] = newShape(sizes)
	}
	return v.shapes[string(key)]
}

// solveComponent solves component k in floats, and then tries to make the answer exact.
func (v *solver) solveComponent(k int) {
	m := v.game.Markov()
	c := v.component(k)
	s := &search{component: c, ctx: v.ctx, report: v.report, work: &v.work}
	if mover, alone := soleMover(v.game, k); alone {
		s.best = c.optimize(v.ctx, mover)
	} else {
		v.Searched = true
		s.iterate()
		v.Traced = v.Traced || !s.found()
		s.trace(c.uniform(), 30)
		v.Failed = !s.found() && !(s.best.gain*s.best.horizon <= roughGain)
	}
	for i, state := range m.Parts.Sorted(k) {
		stage := &c.states[i]
		for p, value := range c.at(s.best.values, int32(i)) {
			v.values[p][state] = value * c.units[p]
			copy(m.Decision(state, p).Of(v.Probs), stage.of(p, stage.in(s.best.strategy)))
		}
	}
	if v.Exact != nil && !v.Failed && !v.proveRational(k) {
		v.switchToFloats(v.budget.Spent())
	}
}

// proveRational rounds the strategy in component k to simple fractions, and reports whether those are an equilibrium.
func (v *solver) proveRational(k int) bool {
	m := v.game.Markov()
	states := m.Parts.Sorted(k)
	for _, s := range states {
		for p := range v.game.Players {
			if d := m.Decision(s, p); !rational.RoundMix(v.Exact[d.Offset:], d.Of(v.Probs)) {
				return false
			}
		}
	}
	if v.verifier == nil {
		v.verifier = certify.NewGeneralVerifier(v.game)
	}
	if !v.verifier.ProveComponent(k, v.Exact, v.exactValues, &v.budget) {
		return false
	}
	for _, s := range states {
		for p := range v.game.Players {
			d := m.Decision(s, p)
			v.values[p][s] = ratio.Float(v.exactValues[p][s])
			copy(d.Of(v.Probs), ratio.Floats(v.Exact[d.Offset:][:len(d.Actions)]))
		}
	}
	return true
}

// soleMover reports whether at most one player has a choice in component k, and who.
func soleMover(g *engine.Game, k int) (mover int, alone bool) {
	m := g.Markov()
	movers := 0
	for p := range g.Players {
		if slices.ContainsFunc(m.Parts.Members(k), func(s int32) bool { return len(m.Decision(s, p).Actions) > 1 }) {
			mover = p
			movers++
		}
	}
	return mover, movers <= 1
}

// Endless returns a state from which play can go on for ever, in a component where several players move.
// Such a game need not have a stationary equilibrium.
func Endless(g *engine.Game) (state int32, found bool) {
	if !g.Cyclic {
		return 0, false
	}
	m := g.Markov()
	regions, _ := m.EndComponents()
	for k := range m.Parts.Len() {
		states := m.Parts.Sorted(k)
		if i := slices.IndexFunc(states, func(s int32) bool { return regions[s] >= 0 }); i >= 0 {
			if _, alone := soleMover(g, k); !alone {
				return states[i], true
			}
		}
	}
	return 0, false
}
