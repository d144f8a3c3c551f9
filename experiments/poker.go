package experiments

import (
	"cmp"
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/plots"
)

var pokerGames = [2]string{"kuhn", "leduc"}

const (
	pokerSweeps  = 1000
	pokerSamples = 100_000
)

// A pokerEntrant is a learner, with the most NashConv that it may end with on each of
// pokerGames. The limits are a few times what a sound learner reaches.
type pokerEntrant struct {
	name       string
	iterations int64
	limits     [2]float64
}

var pokerEntrants = []pokerEntrant{
	{"rm", pokerSweeps, [2]float64{0.045, 0.25}},
	{"cfr", pokerSweeps, [2]float64{0.006, 0.07}},
	{"cfr+", pokerSweeps, [2]float64{0.0006, 1.5e-3}},
	{"lcfr", pokerSweeps, [2]float64{0.0006, 0.03}},
	{"dcfr", pokerSweeps, [2]float64{0.001, 1e-3}},
	{"dcfr+", pokerSweeps, [2]float64{0.001, 1e-3}},
	{"pcfr+", pokerSweeps, [2]float64{2e-7, 4e-3}},
	{"sapcfr+", pokerSweeps, [2]float64{1e-7, 1.2e-3}},
	{"pdcfr+", pokerSweeps, [2]float64{1e-9, 6e-3}},
	{"mccfr-es", pokerSamples, [2]float64{0.03, 0.4}},
	{"mccfr-os", pokerSamples, [2]float64{0.06, 2}},
	{"mccfr-os:baseline=true", pokerSamples, [2]float64{0.05, 2}},
}

func poker() *builtin {
	spec := Spec{Name: "poker", Question: "Which learner solves Kuhn and Leduc poker with the least work?",
		Games: pokerGames[:], Seeds: 5, Matches: 10_000, Checkpoints: 6}
	for _, e := range pokerEntrants {
		spec.Learners = append(spec.Learners, Learner{e.name, e.iterations})
	}
	return &builtin{spec: spec, conclude: concludePoker, plain: true}
}

func concludePoker(f *findings) {
	sweeping := plots.Figure{Title: "Poker: the regret family", Caption: "NashConv of the average strategies, in chips a hand."}
	sampling := plots.Figure{Title: "Poker: sampling against sweeping the whole tree"}
	for i, game := range pokerGames {
		g := f.game(game)
		sweeps := plots.Chart{Title: g.name, X: iterationAxis, Y: g.gapAxis("NashConv")}
		samples := plots.Chart{Title: g.name, X: plots.Axis{Label: "Nodes touched", Log: true}, Y: g.gapAxis("NashConv")}
		for _, e := range pokerEntrants {
			l := g.learner(e.name)
			f.checkAtMost(g.name+", "+e.name+": NashConv at the end", l.tally.worstGap, e.limits[i])
			if e.iterations == pokerSweeps {
				sweeps.Series = append(sweeps.Series, l.series(iterationOf, nashConvOf))
			}
			if e.iterations == pokerSamples || e.name == "cfr" || e.name == "cfr+" {
				samples.Series = append(samples.Series, l.series(nodesOf, nashConvOf))
			}
		}
		sweeping.Panels, sampling.Panels = append(sweeping.Panels, sweeps), append(sampling.Panels, samples)
		sampling.Caption = g.bandCaption()
		f.table(pokerRanking(g))
	}
	lead := func(game, fast, slow string, factor float64) {
		g := f.game(game)
		a, b := g.learner(fast).final(nashConvOf), g.learner(slow).final(nashConvOf)
		f.check(g.name+": "+fast+" ends at least "+text.Number(factor)+" times closer than "+slow, factor*a <= b, "NashConv %s against %s", gap(a), gap(b))
	}
	lead("kuhn", "pcfr+", "cfr+", 100)
	lead("leduc", "cfr+", "cfr", 10)
	lead("leduc", "dcfr", "pcfr+", 2)
	lead("leduc", "mccfr-es", "mccfr-os", 2)
	f.figure("poker regret family", sweeping)
	f.figure("poker sampling", sampling)
}

func pokerRanking(g *gameResults) text.Table {
	table := text.Table{Title: g.name + ", " + g.answer() + ": the learners by final NashConv",
		Header: []string{"learner", "iterations", "nodes", "NashConv", "value error", "rate"}}
	for _, l := range slices.SortedStableFunc(slices.Values(g.learners), func(a, b *learnerResults) int {
		return cmp.Compare(a.final(nashConvOf), b.final(nashConvOf))
	}) {
		rate := l.median(func(run *jobRecord) float64 { return orNaN(fittedRate(run.Curve, g.Range)) })
		table.Add(l.label, text.Short(l.final(iterationOf)), text.Short(l.final(nodesOf)), gap(l.final(nashConvOf)), gap(l.final(valueErrorOf)),
			unless(math.IsNaN(rate), text.Digits(rate, 2)))
	}
	return table
}
