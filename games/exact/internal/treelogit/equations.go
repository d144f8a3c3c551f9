package treelogit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nashlab/nashlab/internal/num/portable"
)

// equations define the path. Each action a but the first of its decision has an unknown and an equation,
//
//	yₐ = log(pₐ/p₀),  yₐ − priorₐ − λ·(Qₐ − Q₀) = 0
//
// and λ is the last unknown. Qₐ is the mean payoff u of the leaves below a, weighted by their probabilities w. So
//
//	∂Qₐ/∂log p_b = Σ w·(u − Qₐ) / Σ w,  the upper sum over the leaves below both a and b.
//
// Where chance never leads to a decision, Q is 0.
type equations struct {
	*Game
	prior []float64 // by unknown: the log odds at λ = 0
	below [][]int32 // by sequence: the leaves below it that chance allows

	// At the point last evaluated.
	probs, values []float64 // by sequence
	leafWeights   []weight
}

// A weight is mantissa·2^exponent. At a large λ the probability of a mistake is far too small for a float.
type weight struct {
	mantissa float64
	exponent int64
}

func weightOfLog(log float64) weight {
	exponent := math.Floor(log / math.Ln2)
	return weight{portable.Exp(log - float64(exponent*math.Ln2)), int64(exponent)}
}

// over returns the weight divided by a power of two that is not below its own, or 0 if that is negligible.
func (w weight) over(exponent int64) float64 {
	const bias, mantissaBits = 1023, 52
	shift := w.exponent - exponent
	if shift <= -bias/2 {
		return 0
	}
	return float64(w.mantissa * math.Float64frombits(uint64(shift+bias)<<mantissaBits))
}

func newEquations(g *Game) *equations {
	e := &equations{
		Game:        g,
		prior:       make([]float64, g.unknowns()),
		below:       make([][]int32, g.Sequences),
		probs:       make([]float64, g.Sequences),
		values:      make([]float64, g.Sequences),
		leafWeights: make([]weight, len(g.Chance)),
	}
	parents := make([]int32, g.Sequences)
	for _, d := range g.Decisions {
		for a := range d.Count {
			parents[d.First+a] = int32(d.Parent)
		}
	}
	for _, last := range g.Last {
		for leaf, sequence := range last {
			for ; sequence > 0 && g.Chance[leaf] > 0; sequence = parents[sequence] {
				e.below[sequence] = append(e.below[sequence], int32(leaf))
			}
		}
	}
	return e
}

// unknowns is their number without λ.
func (g *Game) unknowns() int { return g.Sequences - 1 - len(g.Decisions) }

// setProbs sets probs from the log odds, and returns the realization plans.
func (e *equations) setProbs(y []float64) []weight {
	logs := make([]float64, e.Sequences)
	plan := make([]weight, e.Sequences)
	plan[0].mantissa = 1
	e.probs[0] = 1
	for _, d := range e.Decisions {
		own := d.of(logs)
		y = y[copy(own[1:], y):]
		floats.AddConst(-slices.Max(own), own)
		total := 0.0
		for a, log := range own {
			e.probs[d.First+a] = portable.Exp(log)
			total += e.probs[d.First+a]
		}
		floats.AddConst(logs[d.Parent]-portable.Log(total), own)
		for a, log := range own {
			e.probs[d.First+a] /= total
			plan[d.First+a] = weightOfLog(log)
		}
	}
	return plan
}

// evaluate sets probs, leafWeights and values.
func (e *equations) evaluate(y []float64) {
	plan := e.setProbs(y)
	for leaf, chance := range e.Chance {
		mantissa, exponent := math.Frexp(chance)
		w := weight{mantissa, int64(exponent)}
		for _, last := range e.Last {
			w.mantissa *= plan[last[leaf]].mantissa
			w.exponent += plan[last[leaf]].exponent
		}
		e.leafWeights[leaf] = w
	}
	for _, d := range e.Decisions {
		payoff := e.Payoff[d.Player]
		for a := d.First; a < d.First+d.Count; a++ {
			top := e.topExponent(a)
			var sum, total float64
			for _, leaf := range e.below[a] {
				w := e.leafWeights[leaf].over(top)
				sum += float64(w * payoff[leaf])
				total += w
			}
			if total > 0 {
				e.values[a] = sum / total
			}
		}
	}
}

func (e *equations) topExponent(sequence int) int64 {
	top := int64(math.MinInt64)
	for _, leaf := range e.below[sequence] {
		top = max(top, e.leafWeights[leaf].exponent)
	}
	return top
}

// Residual implements [homotopy.Equations].
func (e *equations) Residual(h, y []float64) {
	e.evaluate(y)
	lambda := y[len(y)-1]
	i := 0
	for _, d := range e.Decisions {
		for _, value := range d.of(e.values)[1:] {
			h[i] = y[i] - e.prior[i] - float64(lambda*(value-e.values[d.First]))
			i++
		}
	}
}

// Jacobian implements [homotopy.Equations].
func (e *equations) Jacobian(jacobian *mat.Dense, y []float64) {
	e.evaluate(y)
	n := len(y) - 1
	first := make([]float64, n)
	byLog := make([]float64, e.Sequences)
	i := 0
	for _, d := range e.Decisions {
		e.differentiate(first, byLog, d.Player, d.First)
		for a := d.First + 1; a < d.First+d.Count; a++ {
			row := jacobian.RawRowView(i)
			e.differentiate(row[:n], byLog, d.Player, a)
			floats.Sub(row[:n], first)
			floats.Scale(-y[n], row[:n])
			row[i]++
			row[n] = e.values[d.First] - e.values[a]
			i++
		}
	}
}

// differentiate sets byOdds to the derivatives of a sequence's Q in the unknowns. It uses byLog for those in log p.
func (e *equations) differentiate(byOdds, byLog []float64, player, sequence int) {
	clear(byOdds)
	clear(byLog)
	top := e.topExponent(sequence)
	total := 0.0
	for _, leaf := range e.below[sequence] {
		w := e.leafWeights[leaf].over(top)
		total += w
		term := float64(w * (e.Payoff[player][leaf] - e.values[sequence]))
		for _, last := range e.Last {
			byLog[last[leaf]] += term
		}
	}
	if total == 0 {
		return
	}
	i := len(byOdds)
	for _, d := range slices.Backward(e.Decisions) {
		sum := 0.0
		for _, derivative := range d.of(byLog) {
			sum += derivative
		}
		byLog[d.Parent] += sum
		for b := d.First + d.Count - 1; b > d.First; b-- {
			i--
			byOdds[i] = (byLog[b] - float64(e.probs[b]*sum)) / total
		}
	}
}
