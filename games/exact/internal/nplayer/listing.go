package nplayer

import (
	"context"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/nashlab/nashlab/internal/num/random"
	"github.com/nashlab/nashlab/internal/num/ratio"
)

// Found is an equilibrium.
type Found struct {
	Probs []float64
	Exact []*big.Rat // nil unless fractions passed the exact check
}

// A Listing is the result of a search of supports, from the smallest up.
type Listing struct {
	Isolated  []Found
	Continuum *Found // one equilibrium of a continuum, as judged in floats, if any was met
	Unproved  int    // how many supports were searched without a proof that no equilibrium was missed
	StoppedAt int    // if the budget ran out, the number of actions in the first support that was not searched
}

// Complete reports whether the list is proved to hold every equilibrium that was looked for.
func (l *Listing) Complete() bool { return l.Unproved == 0 && l.StoppedAt == 0 && l.Continuum == nil }

// Limits bound a search of supports.
type Limits struct {
	Work     int                   // roughly in multiplications
	Progress func(size, found int) // told now and then how many actions the supports have reached
}

// A listable is a game in floats, with what a proof needs of it.
type listable interface {
	game
	// hasDominated reports whether a support has an action that is weakly dominated against it, and the work of that.
	hasDominated(support) (dominated bool, work int)
	// expansions returns the polynomials of each player, or nil if they are too long.
	expansions(support) []*expansion
	// fractions returns an equilibrium in rationals near one in floats, or nil.
	fractions(ctx context.Context, x []float64) []*big.Rat
	// areBestResponses reports whether all the actions of a support are best responses to a strategy.
	areBestResponses(ctx context.Context, s support, x []*big.Rat) bool
}

// maxTerms limits the tensors of a subdivision.
const maxTerms = 1 << 14

// A lister searches the supports of a game.
type lister struct {
	Listing
	layout
	game   listable
	limits Limits
	work   int
	stream *random.Stream
	seen   [][]float64 // the equilibria that have been judged
}

func newLister(g listable, limits Limits) *lister {
	return &lister{layout: g.strategies(), game: g, limits: limits, stream: random.New(0, "starts", 0)}
}

// run calls search with each support of at least so many actions that dominance does not rule out.
func (l *lister) run(ctx context.Context, smallest int, search func(context.Context, support)) {
	const progressEvery = 200_000_000
	reported := 0
	for size := smallest; size <= l.size; size++ {
		for s := range l.supports(size) {
			if l.work > l.limits.Work || ctx.Err() != nil {
				l.StoppedAt = size
				return
			}
			if l.work >= reported+progressEvery && l.limits.Progress != nil {
				l.limits.Progress(size, len(l.Isolated))
				reported = l.work
			}
			dominated, work := l.game.hasDominated(s)
			l.work += work
			if !dominated {
				search(ctx, s)
			}
		}
	}
}

// searchSupport tries for a proof by subdivision. Where a short try fails, Newton's method runs from many starts,
// and unless that meets a continuum, which no subdivision can finish, a longer try follows.
func (l *lister) searchSupport(ctx context.Context, s support) {
	const shortTry = 200 // boxes
	expansions := l.game.expansions(s)
	if expansions == nil {
		l.multistart(ctx, s)
		l.Unproved++
		return
	}
	d := newSubdivision(s, expansions)
	l.work += 10*d.cost + d.run(ctx, shortTry*d.cost)
	if !d.finished() && !l.multistart(ctx, s) {
		budget := l.limits.Work / 8
		if !l.Complete() { // no proof is left to be had, so the budget is spared for finding equilibria
			budget = l.limits.Work / 2000
		}
		l.work += d.run(ctx, budget)
	}
	proved := d.finished()
	for _, r := range d.roots {
		proved = l.addRoot(ctx, s, d.probabilities(r.unknowns), r.strict) && proved
	}
	if !proved {
		l.Unproved++
	}
}

// addRoot lists a support's root if it is an equilibrium, and reports whether that question was settled with a proof.
func (l *lister) addRoot(ctx context.Context, s support, part []float64, strict bool) (proved bool) {
	enclosed := l.scatter(s, part)
	system := newIndifference(l.game.restrict(s))
	system.solve(ctx, part)
	x := l.scatter(s, part)
	if !(distance(x, enclosed) < uniqueRadius/2) {
		x = enclosed
	}
	l.normalize(x)
	if strict {
		l.addIsolated(Found{x, l.game.fractions(ctx, x)})
		return true
	}
	// A probability is near 0, or an unused action near a tie. Only fractions can say on which side the root lies.
	l.addCandidate(ctx, x)
	exact := l.game.fractions(ctx, x)
	if exact == nil || distance(ratio.Floats(exact), enclosed) > uniqueRadius/2 {
		return false
	}
	probs := ratio.Floats(exact)
	within := slices.Equal(l.scatter(s, l.gather(s, probs)), probs)
	listed := isPure(probs) || nearest(l.seen, probs) == 0
	return within && listed && l.game.areBestResponses(ctx, s, exact)
}

// multistart runs Newton's method on a support from random points, and reports whether it met a continuum.
func (l *lister) multistart(ctx context.Context, s support) (continuum bool) {
	system := newIndifference(l.game.restrict(s))
	defer func() { l.work += system.work }()
	_, unknowns := unknownsOf(s)
	for range 10 * unknowns {
		part := system.randomStrategy(l.stream)
		if !system.solve(ctx, part) || floats.Min(part) < -1e-9 {
			continue
		}
		x := l.scatter(s, part)
		l.normalize(x)
		if l.addCandidate(ctx, x) && floats.Min(part) > blur {
			return true
		}
	}
	return false
}

// blur is how far from a singular root Newton's method may stop.
const blur = 1e-4

// addCandidate lists a strategy if it is a new, isolated and mixed equilibrium. It reports whether it is on a continuum.
func (l *lister) addCandidate(ctx context.Context, x []float64) (continuum bool) {
	l.work += l.game.cells()
	if _, gap := shortfalls(l.game, x); gap > 1e-6 {
		return false
	}
	// Small probabilities may be those of a singular root with a smaller support.
	likely := l.supportWhere(func(i int) bool { return x[i] > blur })
	trimmed := l.scatter(likely, l.gather(likely, x))
	l.normalize(trimmed)
	polished := polish(ctx, l.game, trimmed)
	if polished == nil || distance(polished, x) > 10*blur {
		polished = polish(ctx, l.game, x)
	}
	l.work += 10*stepCost(l.game) + 20*l.size*len(l.seen)
	if polished == nil || isPure(polished) || nearest(l.seen, polished) < blur {
		return false
	}
	return l.addEquilibrium(ctx, Found{Probs: polished})
}

// addEquilibrium lists an equilibrium unless it is on a continuum, and reports whether it is.
func (l *lister) addEquilibrium(ctx context.Context, found Found) (continuum bool) {
	continuum = l.onContinuum(ctx, found.Probs)
	if found.Exact == nil && (!continuum || l.Continuum == nil) {
		found.Exact = l.game.fractions(ctx, found.Probs)
	}
	switch {
	case !continuum:
		l.addIsolated(found)
		return false
	case l.Continuum == nil:
		l.Continuum = &found
	}
	return true
}

func (l *lister) addIsolated(found Found) {
	if found.Exact != nil {
		found.Probs = ratio.Floats(found.Exact)
	}
	l.work += 20 * l.size * len(l.seen)
	if nearest(l.seen, found.Probs) > 1e-9 && !isPure(found.Probs) {
		l.seen = append(l.seen, found.Probs)
		l.Isolated = append(l.Isolated, found)
	}
}

// onContinuum reports whether other equilibria lie near one, at both of two distances.
func (l *lister) onContinuum(ctx context.Context, x []float64) bool {
	return l.hasNeighbour(ctx, x, 0.03) && l.hasNeighbour(ctx, x, 0.001)
}

// hasNeighbour looks for an equilibrium at about a distance from one. It nudges the strategy towards random best
// responses, and lets Newton's method bring it back.
func (l *lister) hasNeighbour(ctx context.Context, x []float64, nudge float64) bool {
	const tries = 40
	short, _ := shortfalls(l.game, x)
	for try := range tries {
		s := l.supportWhere(func(i int) bool { return x[i] > 0 || short[i] < 1e-7 && l.stream.IntN(2+try%3) == 0 })
		system := newIndifference(l.game.restrict(s))
		part := l.gather(s, x)
		floats.AddScaled(part, nudge, system.randomStrategy(l.stream))
		system.normalize(part)
		solved := system.solve(ctx, part)
		l.work += system.work + l.game.cells()
		y := l.scatter(s, part)
		if moved := distance(x, y); !solved || moved < nudge/20 || moved > 3*nudge || floats.Min(y) < -tinyChance {
			continue
		}
		l.normalize(y)
		if _, gap := shortfalls(l.game, y); gap <= solvedGap {
			return true
		}
	}
	return false
}

func isPure(x []float64) bool {
	return !slices.ContainsFunc(x, func(prob float64) bool { return prob != 0 && prob != 1 })
}

func distance(x, y []float64) float64 { return floats.Distance(x, y, math.Inf(1)) }

// nearest returns the least distance from x to any of some strategies.
func nearest(strategies [][]float64, x []float64) float64 {
	least := math.Inf(1)
	for _, y := range strategies {
		least = min(least, distance(x, y))
	}
	return least
}
