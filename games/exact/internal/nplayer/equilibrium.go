package nplayer

import (
	"context"
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/num/portable"
	"github.com/nashlab/nashlab/internal/num/random"
)

// The budget of a search for one equilibrium.
const (
	maxWork      = 400_000_000_000 // multiplications: a few minutes
	maxSteps     = 200_000
	firstSteps   = 300 // of the first path; each later one gets half as many again as the one before
	maxPrecision = 1e13
)

// stepCost is roughly the time of one step of Newton's method or along a path, in multiplications.
func stepCost(g game) int {
	size := g.strategies().size
	return 5000 + 8*g.cells() + size*size*size
}

// stepBudget is how many steps a search may take in all.
func stepBudget(g game) int { return max(1, min(maxSteps, maxWork/stepCost(g))) }

// Equilibrium returns a strategy, and whether it is an equilibrium up to rounding error. If it is not, the budget ran
// out, and it is the nearest to one that was met. The only error is the context's.
func (t *Table) Equilibrium(ctx context.Context) (x []float64, solved bool, err error) {
	return equilibrium(ctx, t)
}

// Polish returns an equilibrium near a strategy, by Newton's method alone, or nil if that finds none.
func (t *Table) Polish(ctx context.Context, x []float64) []float64 { return polish(ctx, t, x) }

func equilibrium(ctx context.Context, g game) (x []float64, solved bool, err error) {
	l := g.strategies()
	s := pathSearch{game: g, best: l.uniform(), gap: math.Inf(1), left: stepBudget(g)}
	prior := l.uniform()
	steps := firstSteps
	for attempt := 0; s.left > 0; attempt++ {
		guide := g
		if attempt%2 == 1 {
			guide = g.withoutOutliers()
		}
		if s.follow(ctx, guide, prior, min(steps, s.left)) || ctx.Err() != nil {
			break
		}
		prior = l.randomStrategy(random.New(0, "prior", int64(attempt)))
		steps = min(steps+steps/2, maxSteps)
	}
	return s.best, s.gap <= solvedGap, ctx.Err()
}

// pathSearch keeps the best strategy met on any path.
type pathSearch struct {
	game game
	best []float64
	gap  float64 // of best
	left int     // steps
}

// follow goes along the logit path of a guide, which is the game or one like it, and reports whether that led to an
// equilibrium of the game.
func (s *pathSearch) follow(ctx context.Context, guide game, prior []float64, steps int) bool {
	const (
		firstGuess  = 8   // the precision at which the support is first guessed
		guessGrowth = 1.5 // it is guessed again when the precision has grown so much,
		guessEvery  = 12  // or after so many steps
	)
	weights := slices.Repeat([]float64{1}, len(guide.strategies().shape))
	system, path, err := startLogit(guide, prior, weights, steps)
	if err != nil {
		s.left -= steps
		return false
	}
	// A path that ends at once is charged as a short one, which bounds the number of attempts.
	defer func() { s.left -= max(steps-path.Budget, firstSteps) }()
	nextGuess := float64(firstGuess)
	for step := 1; ; step++ {
		ended := path.Advance(ctx) != nil || path.Parameter() > maxPrecision || path.Parameter() < 0
		if !ended && path.Parameter() < nextGuess && step%guessEvery != 0 {
			continue
		}
		nextGuess = max(nextGuess, guessGrowth*path.Parameter())
		if solved := s.guess(ctx, guide, system.strategy(path.X)); solved || ended {
			return solved
		}
	}
}

// guess reports whether a point of a guide's path leads to an equilibrium of the game.
func (s *pathSearch) guess(ctx context.Context, guide game, x []float64) bool {
	if polished := polish(ctx, guide, x); polished != nil {
		x = polished
		if guide != s.game {
			polished = polish(ctx, s.game, x)
		}
		if polished != nil {
			x = polished
		}
	}
	if _, gap := shortfalls(s.game, x); gap < s.gap {
		s.best = x
		s.gap = gap
	}
	return s.gap <= solvedGap
}

func (l layout) uniform() []float64 {
	x := slices.Repeat([]float64{1}, l.size)
	l.normalize(x)
	return x
}

// randomStrategy draws each player's mix evenly from all mixes.
func (l layout) randomStrategy(stream *random.Stream) []float64 {
	x := make([]float64, l.size)
	for i := range x {
		x[i] = 1e-9 - portable.Log(1-stream.Float64())
	}
	l.normalize(x)
	return x
}
