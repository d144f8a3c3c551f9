package catalog

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

// ClosedForm is what is known of a game without solving it. Any part may be empty.
type ClosedForm struct {
	// Continuous is set for a game without a grid of actions, which cannot be compiled.
	// It then has one of Equilibria, whose actions are amounts.
	Continuous bool

	// Value is the first player's, in a two-player zero-sum game.
	Value *Figure

	// Opening holds each player's chances at their first decision, by the names of
	// the actions, if every equilibrium has the same. An action left out has chance 0.
	Opening []map[string]float64

	Equilibria []Equilibrium // of a game of one move; of a continuous game, the opening moves
	AllPure    bool          // Equilibria holds every pure one
	Complete   bool          // Equilibria holds every one

	Facts  []Figure // other quantities of interest
	Tables []text.Table
	Notes  []string // in sentences; they say why, if a formula does not apply
}

// Figure is a known quantity.
type Figure struct {
	Name      string   `json:"name"`
	Float     float64  `json:"value"`
	Exact     *big.Rat `json:"value_exact,omitempty"` // nil if it is irrational or known only to some digits
	Error     float64  `json:"error,omitempty"`       // without Exact, how far Float may be off
	Formula   string   `json:"formula,omitempty"`     // or the reason, in a few words
	Published bool     `json:"published,omitempty"`   // taken from the literature, not derived
}

// Equilibrium is a known equilibrium, with one entry a player.
type Equilibrium struct {
	Mixes   []map[string]games.Number // the chance of each action that is played, by its name
	Payoffs []games.Number
}

// Known returns what is known of a built-in game, which is named as for [Open].
// It does not build the game, so size is no obstacle.
func Known(game string) (*ClosedForm, error) {
	e, params, err := find(game)
	if err != nil {
		return nil, err
	}
	args, err := parse.NewArgs(e.Params, params)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Name, err)
	}
	rules := e.read((*games.Args)(args))
	if err := args.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", e.Name, err)
	}
	return rules.closedForm(), nil
}

// Fact returns the one of Facts that has a name.
func (c *ClosedForm) Fact(name string) (figure Figure, ok bool) {
	for _, fact := range c.Facts {
		if fact.Name == name {
			return fact, true
		}
	}
	return Figure{}, false
}

func (c *ClosedForm) add(name string, x games.Number, formula string) {
	c.Facts = append(c.Facts, *exactly(name, x, formula))
}

func exactly(name string, x games.Number, formula string) *Figure {
	return &Figure{Name: name, Float: x.Float(), Exact: x.Rat(), Formula: formula}
}

func symmetric() *Figure { return exactly("value", games.Int(0), "by symmetry") }

// pure is the equilibrium in which each player picks one amount.
func pure(amounts, payoffs []games.Number) Equilibrium {
	e := Equilibrium{Payoffs: payoffs}
	for _, amount := range amounts {
		e.Mixes = append(e.Mixes, map[string]games.Number{decimal(amount): one})
	}
	return e
}

func (e Equilibrium) opening() []map[string]float64 {
	opening := make([]map[string]float64, len(e.Mixes))
	for p, mix := range e.Mixes {
		opening[p] = map[string]float64{}
		for action, chance := range mix {
			opening[p][action] = chance.Float()
		}
	}
	return opening
}

// brief writes x as a fraction if that is short, and else rounds it.
func brief(x games.Number) string {
	if s := x.String(); len(s) <= 15 {
		return s
	}
	return text.Digits(x.Float(), 10)
}

// Lists reports whether a strategy in rationals is one of Equilibria.
func (c *ClosedForm) Lists(strategy games.Strategy) bool {
	if len(c.Equilibria) == 0 || strategy.Exact() == nil {
		return false
	}
	rows := strategy.Rows()
	return slices.ContainsFunc(c.Equilibria, func(e Equilibrium) bool {
		for _, row := range rows {
			for a, action := range row.Actions {
				if e.Mixes[row.Player][action].String() != row.ExactProbs[a] {
					return false
				}
			}
		}
		return true
	})
}

// Within reports whether the figure can lie from low to high.
func (f Figure) Within(low, high float64) bool {
	return low-f.Error <= f.Float && f.Float <= high+f.Error
}
