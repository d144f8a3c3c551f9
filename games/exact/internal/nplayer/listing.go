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
	// hasDominated reports whether dominance rules out a support, and the work of finding that out.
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
