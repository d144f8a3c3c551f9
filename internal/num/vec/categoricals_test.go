package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// expectDraws tries the middle of each outcome's share of all words, and the two extreme words.
func expectDraws(t *testing.T, dists *Categoricals, s Span) {
	t.Helper()
	probs := dists.Of(s)
	before := 0.0
	for i, p := range probs {
		if p > 1e-6 {
			if got := dists.Draw(s.First, uint64((before+p/2)*(1<<64))); got != i {
				t.Fatalf("%v: the middle of outcome %d draws %d", probs, i, got)
			}
		}
		before += p
	}
	for _, word := range []uint64{0, math.MaxUint64} {
		if got := dists.Draw(s.First, word); got >= len(probs) || probs[got] == 0 {
			t.Fatalf("%v: the word %#x draws %d", probs, word, got)
		}
	}
}

func TestDrawsFollowTheDistribution(t *testing.T) {
	const draws = 50_000
	dists := new(Categoricals)
	rng := rand.New(rand.NewPCG(1, 1))
	for _, probs := range [][]float64{
		{1}, {1, 0}, {0, 1}, {0.2, 0.2, 0.2, 0.2, 0.2},
		{0, 0.1, 0, 0.6, 0.3, 0}, {0.1, 0, 0, 0, 0.1, 0.2, 0, 0, 0.3, 0.3},
	} {
		s := dists.Add(probs)
		drawn := make([]float64, len(probs))
		expectDraws(t, dists, s)
		for range draws {
			drawn[dists.Draw(s.First, rng.Uint64())]++
		}
		for i, p := range probs {
			if math.Abs(drawn[i]-draws*p) > 5*math.Sqrt(draws*p*(1-p)) {
				t.Errorf("%v: outcome %d was drawn %v times", probs, i, drawn[i])
			}
		}
	}
}

// matched is regret matching for one padded decision, rounded as [Categoricals.Match] rounds it.
func matched(regret []float64, actions int) []float64 {
	probs := make([]float64, len(regret))
	total := 0.0
	for a, r := range regret {
		probs[a] = max(r, 0)
	}
	for p := range slices.Chunk(probs, Quad) {
		total += (p[0] + p[1]) + (p[2] + p[3])
	}
	for a := range actions {
		switch {
		case total == 0:
			probs[a] = 1 / float64(actions)
		case total < tiny:
			probs[a] /= total
		default:
			probs[a] *= 1 / total
		}
	}
	return probs
}

func TestMatch(t *testing.T) {
	trials(t, func(t *testing.T, rng *rand.Rand) {
		dists := new(Categoricals)
		tally := new(RegretSums)
		for range 1 + rng.IntN(12) {
			s := dists.Add(numbers(rng, 1+rng.IntN(11)))
			regret := make([]float64, len(dists.Probs)-int(s.First))
			AddScaled(regret, []float64{1, 1, 1e200, 1e-315}[rng.IntN(4)], numbers(rng, int(s.Count)))
			tally.Spots = append(tally.Spots, s)
			tally.Regret = append(tally.Regret, regret...)
		}
		probs := dists.Probs
		weight := numbers(rng, len(dists.Probs))
		visits := numbers(rng, len(tally.Spots))
		var intact [3]func()
		dists.Probs, intact[0] = guarded(t, probs)
		tally.Weight, intact[1] = guarded(t, weight)
		tally.Visits, intact[2] = guarded(t, visits)

		var which []int32
		for _, i := range rng.Perm(len(visits) + 3)[rng.IntN(4):] {
			which = append(which, int32(i))
			if i < len(visits) {
				s := tally.Spots[i]
				end := s.First + (s.Count+Quad-1)/Quad*Quad
				AddScaled(weight[s.First:], visits[i], probs[s.First:end])
				copy(probs[s.First:], matched(tally.Regret[s.First:end], int(s.Count)))
				visits[i] = 0
			}
		}
		dists.Match(tally, which)
		for _, check := range intact {
			check()
		}
		sameBits(t, "probabilities", dists.Probs, probs)
		sameBits(t, "weights", tally.Weight, weight)
		sameBits(t, "visits", tally.Visits, visits)

		cumulative := slices.Clone(dists.cumulative)
		for _, s := range tally.Spots {
			expectDraws(t, dists, s)
			dists.Set(s)
		}
		if !slices.Equal(cumulative, dists.cumulative) {
			t.Fatalf("the running sums are %x, want %x", cumulative, dists.cumulative)
		}
	})
}
