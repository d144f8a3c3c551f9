package evolve

import (
	"context"
	"math"
	"slices"

	"github.com/nashlab/nashlab/internal/num/portable"
)

// logZero is the logarithm of 0.
var logZero = math.Inf(-1)

// logAdd returns log(eᵃ + eᵇ).
func logAdd(a, b float64) float64 {
	if a < b {
		a, b = b, a
	}
	if !(b-a > -40) { // eᵇ is lost in rounding, or both are 0
		return a
	}
	return a + portable.Log(1+portable.Exp(b-a))
}

// logistic returns 1/(1 + e⁻ˣ).
func logistic(x float64) float64 { return 1 / (1 + portable.Exp(-x)) }

// softmax sets x in proportion to the exponentials of logs, with sum 1.
func softmax(x, logs []float64) {
	top := slices.Max(logs)
	sum := 0.0
	for i, l := range logs {
		x[i] = portable.Exp(l - top)
		sum += x[i]
	}
	for i := range x {
		x[i] /= sum
	}
}

// A logChain is a Markov chain whose transitions, held as logarithms, join states at most band apart.
// Every state but the first must be able to reach a lower one.
type logChain struct {
	states, band int
	rates        []float64
}

func newLogChain(states, band int) *logChain {
	return &logChain{states, band, slices.Repeat([]float64{logZero}, states*(2*band+1))}
}

func (c *logChain) at(from, to int) *float64 { return &c.rates[from*(2*c.band+1)+c.band+to-from] }

// stationary returns the stationary distribution, and spends the chain. It eliminates states as Grassmann, Taksar and
// Heyman (1985) do, without subtracting, so even the smallest chances keep their digits.
func (c *logChain) stationary(ctx context.Context) ([]float64, error) {
	for last := c.states - 1; last > 0; last-- {
		if c.band > 1 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		c.eliminate(last)
	}
	logs := make([]float64, c.states)
	for state := 1; state < c.states; state++ {
		logs[state] = logZero
		for from := max(state-c.band, 0); from < state; from++ {
			logs[state] = logAdd(logs[state], logs[from]+*c.at(from, state))
		}
	}
	softmax(logs, logs)
	return logs, nil
}

// eliminate passes the transitions into the last state on to where it leads.
func (c *logChain) eliminate(last int) {
	low := max(last-c.band, 0)
	exit := logZero
	for to := low; to < last; to++ {
		exit = logAdd(exit, *c.at(last, to))
	}
	for from := low; from < last; from++ {
		*c.at(from, last) -= exit
		through := *c.at(from, last)
		if through == logZero {
			continue
		}
		for to := low; to < last; to++ {
			rate := c.at(from, to)
			*rate = logAdd(*rate, through+*c.at(last, to))
		}
	}
}
