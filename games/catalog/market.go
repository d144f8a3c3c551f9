package catalog

import (
	"fmt"

	"github.com/nashlab/nashlab/games"
)

// market has the inverse demand price = alpha − beta·quantity, a constant unit cost,
// and a grid of quantities or prices.
type market struct {
	alpha, beta, cost games.Number
	continuous        bool
	step              games.Number
	names             []string // of the grid's points
}

func newMarket(args *games.Args) market {
	m := market{
		alpha: positive(args, "alpha"),
		beta:  positive(args, "beta"),
		cost:  notNegative(args, "cost"),
		step:  one,
	}
	if m.cost.Cmp(m.alpha) >= 0 {
		args.Reject("cost", fmt.Sprintf("be below alpha (%.40s), or nothing sells at a profit", decimal(m.alpha)))
	}
	if m.alpha.Mul(m.capacity()).Float() > 1e300 || m.capacity().Float() > 1e300 {
		args.Reject("alpha", "keep quantities and profits within the limit of 1e300")
	}
	m.continuous = isContinuous(args, "step")
	if !m.continuous {
		m.step = positive(args, "step")
	}
	return m
}

func firmNames(n int) []string { return numbered("Firm ", n) }

func refuseContinuousMarket() error { return refuseContinuous("a step, such as step=0.5") }

// capacity is the quantity that sells when the price equals the cost.
func (m *market) capacity() games.Number { return m.alpha.Sub(m.cost).Quo(m.beta) }

func (m *market) Actions(int) []string { return m.names }

// points returns the quantities or prices that some actions stand for.
func (m *market) points(choices []int) []games.Number {
	points := make([]games.Number, len(choices))
	for i, steps := range choices {
		points[i] = m.step.Mul(games.Int(steps))
	}
	return points
}

// comparison sets an outcome, given by the total quantity sold, beside monopoly and perfect competition.
func (m *market) comparison(name string, sold games.Number) Table {
	table := Table{
		Title:  name + " against monopoly",
		Header: []string{"Market", "Total quantity", "Price", "Total profit", "Buyers' surplus"},
	}
	add := func(name string, quantity games.Number) {
		price := m.alpha.Sub(m.beta.Mul(quantity))
		profit := price.Sub(m.cost).Mul(quantity)
		surplus := m.alpha.Sub(price).Mul(quantity).Quo(two)
		table.Rows = append(table.Rows, []string{name, brief(quantity), brief(price), brief(profit), brief(surplus)})
	}
	add("Monopoly", m.capacity().Quo(two))
	add(name, sold)
	add("Perfect competition", m.capacity())
	return table
}
