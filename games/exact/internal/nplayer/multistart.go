package nplayer

import (
	"context"

	"gonum.org/v1/gonum/floats"
)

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

// addCandidate lists a strategy if it is a new, isolated and mixed equilibrium, and reports whether it is on a
// continuum.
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
