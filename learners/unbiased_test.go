package learners

import (
	"math"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/random"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// frozen returns a sampler whose batch never ends, at a random strategy and with arbitrary baselines.
func frozen(t *testing.T, name, text string) (*batches, games.Strategy) {
	t.Helper()
	game, err := catalog.Open(t.Context(), name, games.Options{})
	if err != nil {
		t.Fatal(err)
	}
	spec, err := Parse(text + ",batch=1e9,start=random")
	if err != nil {
		t.Fatal(err)
	}
	learner, err := spec.New(game, Options{Seed: 5, Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	b, stream := learner.(*batches), random.New(1, "baselines", 0)
	if vectors := b.vectors(); strings.Contains(text, "baseline") {
		for i := range vectors[0] {
			vectors[0][i] = stream.Float64() - 0.5
		}
	}
	return b, b.Current()
}

// expectMeans plays rounds of iterations, and holds the mean of each measure against want.
func expectMeans(t *testing.T, b *batches, want []float64, measure func(*batches) []float64) {
	t.Helper()
	const rounds, each = 60, 1000
	sum, squares := make([]float64, len(want)), make([]float64, len(want))
	for range rounds {
		clear(b.table)
		b.Step(each)
		for at, total := range measure(b) {
			x := total / each
			sum[at], squares[at] = sum[at]+x, squares[at]+x*x
		}
	}
	for at := range want {
		mean := sum[at] / rounds
		stderr := math.Sqrt(max(squares[at]/rounds-mean*mean, 0) / (rounds - 1))
		if math.Abs(mean-want[at]) > 5*stderr+1e-4 {
			t.Errorf("entry %d: mean %.5f ± %.5f, want %.5f", at, mean, stderr, want[at])
		}
	}
}

func regrets(b *batches) []float64 {
	if tree, ok := b.sampler.(interface{ unpadded([]float64) []float64 }); ok {
		return tree.unpadded(b.table)
	}
	return b.table[:b.game.Size]
}

func averageWeights(b *batches) []float64 {
	_, weights := b.strategies()
	return weights
}

func exactRegrets(strategy games.Strategy) []float64 {
	g := engine.Unwrap(strategy.Game())
	regrets, weights := strategy.ActionValues()
	for i, d := range g.Decisions {
		own := d.Of(regrets)
		mean := vec.DotInOrder(own, strategy.At(i))
		for a := range own {
			own[a] = weights[i] * (own[a] - mean) / g.Unit
		}
	}
	return regrets
}

func TestSampledRegretsAreUnbiased(t *testing.T) {
	for _, name := range []string{"kuhn", "kuhn:players=3", "random:rows=3,cols=4", "cournot:firms=3,step=6"} {
		for _, text := range []string{"mccfr-es:", "mccfr-os:", "mccfr-os:baseline=true", "rm-sampled:"} {
			if text == "rm-sampled:" && name[0] == 'k' {
				continue
			}
			t.Run(name+"/"+text, func(t *testing.T) {
				b, strategy := frozen(t, name, text)
				expectMeans(t, b, exactRegrets(strategy), regrets)
			})
		}
	}
}

// With one move a match, a state is met by the random starts, and the opening state by the others too.
func TestSampledRegretsAreUnbiasedInMarkovGames(t *testing.T) {
	for _, text := range []string{"rm-sampled:moves=1", "mccfr-os:moves=1", "mccfr-os:moves=1,baseline=true"} {
		t.Run(text, func(t *testing.T) {
			b, strategy := frozen(t, "bobozan", text)
			_, values := b.game.Markov.Play(t.Context(), strategy.Probs()).Values()
			copy(b.sampler.(*stageSampler).values, values)
			want := exactRegrets(strategy)
			for i, d := range b.game.Decisions {
				visits := 0.5 / float64(len(values))
				if i%len(values) == 0 {
					visits += 0.5
				}
				for a := range d.Actions {
					want[d.Offset+a] *= visits
				}
			}
			expectMeans(t, b, want, regrets)
		})
	}
}

// A decision's weight in the average must be its player's own reach, times what uniform play by the others gives it.
// With two players only chance has a part in that.
func TestSampledAveragesFollowOwnReach(t *testing.T) {
	for _, name := range []string{"kuhn", "kuhn:players=3"} {
		for _, text := range []string{"mccfr-es:", "mccfr-os:"} {
			t.Run(name+"/"+text, func(t *testing.T) {
				b, strategy := frozen(t, name, text)
				g, want := b.game, strategy.Probs()
				_, weights := strategy.Game().Uniform().ActionValues()
				for i, d := range g.Decisions {
					if parent := g.Tree.Parent[i]; parent >= 0 {
						for a := range d.Actions {
							want[d.Offset+a] *= want[parent]
						}
					}
				}
				for i, d := range g.Decisions {
					if len(g.Players) == 2 {
						weights[i] = 1.0 / 3 // the chance of the own card
					}
					for a := range d.Actions {
						want[d.Offset+a] *= weights[i]
					}
				}
				expectMeans(t, b, want, averageWeights)
			})
		}
	}
}
