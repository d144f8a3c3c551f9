package experiments

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/text"
)

// gameRecord is all that tables and figures need of a game, so that they can be made without it.
type gameRecord struct {
	Form     games.Form `json:"form"`
	Players  []string   `json:"players"`
	Range    float64    `json:"payoff_range"`
	HasValue bool       `json:"has_value"` // two players, constant sum

	Equilibria []equilibrium `json:"equilibria"`       // none if the game was not solved
	Bounds     []float64     `json:"bounds,omitempty"` // on the value
	Complete   bool          `json:"complete"`
	Method     string        `json:"method,omitempty"`
	Notes      []string      `json:"notes,omitempty"`
	Checks     []Check       `json:"checks,omitempty"` // of the exact answer, with names that follow the game's
	ClosedForm string        `json:"closed_form,omitempty"`

	Unique  []span    `json:"unique,omitempty"` // the decisions at which all equilibria agree
	Watched []watched `json:"watched"`
}

type equilibrium struct {
	Name        string      `json:"name"`
	Payoffs     []float64   `json:"payoffs"`
	Shown       []string    `json:"payoffs_shown"` // as fractions, where those are proved and short
	Probs       []float64   `json:"probs"`
	StateValues []float64   `json:"state_values,omitempty"`
	Rows        []games.Row `json:"rows,omitempty"` // for the report: the first with a choice
	MoreRows    int         `json:"more_rows,omitempty"`
}

// A span is a part of a strategy.
type span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// How much of an exact answer the report shows.
const (
	maxShownEquilibria = 12
	maxShownRows       = 100
)

// quickToSolve goes by size and not by the clock, so that every machine stores the same.
func quickToSolve(game *games.Game) bool {
	switch g := engine.Of(game); {
	case g.Normal != nil && len(g.Players) != 2:
		return size(game) <= 1_000_000
	case g.Normal != nil && g.Sum != nil:
		return size(game) <= 40_000
	case g.Normal != nil:
		return size(game) <= 2500
	case g.Markov != nil && g.Markov.Cyclic:
		return size(game) <= 20_000 && g.Markov.States() <= 600
	case g.Markov != nil:
		return size(game) <= 300_000
	case g.TwoPlayerConstantSum():
		return size(game) <= 20_000 && g.Size <= 2500
	}
	return size(game) <= 1000
}

// describe solves a game, if that is quick or asked for. A solver that fails leaves a failed check.
func (e *Experiment) describe(ctx context.Context, ref string, game *games.Game) (*gameRecord, error) {
	facts := &gameRecord{Form: game.Form(), Players: game.Players(), Range: game.PayoffRange(), HasValue: engine.Of(game).TwoPlayerConstantSum()}
	if !e.spec.Exact && !quickToSolve(game) {
		facts.Notes = []string{`The exact answer is skipped, because the game is large; --exact, or "exact: true" in a spec, insists. NashConv is exact all the same.`}
	} else if err := guarded(func() error {
		solution, err := e.options.solve(ctx, game, exact.Options{Workers: e.options.Workers})
		if err != nil {
			return err
		}
		facts.adopt(solution)
		return e.checkClosedForm(ref, solution, facts)
	}); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		facts.Checks = append(facts.Checks, Check{"the solver finishes", false, err.Error()})
	}
	return facts, facts.watch(game)
}

func (r *gameRecord) adopt(solution *exact.Solution) {
	r.Bounds, r.Complete, r.Method, r.Notes = solution.Bounds, solution.Complete, solution.Method, solution.Notes
	worst, certified := 0.0, true
	for i, found := range solution.Equilibria[:min(len(solution.Equilibria), 1000)] {
		e := equilibrium{Payoffs: found.Payoffs, Probs: found.Strategy.Probs(), StateValues: found.StateValues}
		for p, payoff := range found.Payoffs {
			e.Shown = append(e.Shown, text.Digits(r.tidy(payoff), 9))
			if found.ExactPayoffs != nil && len(found.ExactPayoffs[p].RatString()) <= 12 {
				e.Shown[p] = found.ExactPayoffs[p].RatString()
			}
		}
		e.Name = cmp.Or(spelledOut(found.Strategy), fmt.Sprintf("equilibrium %d (payoffs %s)", i+1, strings.Join(e.Shown, ", ")))
		if i < maxShownEquilibria {
			rows := slices.DeleteFunc(found.Strategy.Rows(), func(row games.Row) bool { return len(row.Actions) == 1 })
			e.Rows, e.MoreRows = rows[:min(len(rows), maxShownRows)], max(len(rows)-maxShownRows, 0)
		}
		r.Equilibria = append(r.Equilibria, e)

		evaluation := found.Strategy.Evaluate()
		worst = max(worst, evaluation.NashConv)
		certified = certified && evaluation.NashConv <= found.NashConv+r.slack(found.Payoffs[0]) &&
			math.Abs(evaluation.Payoffs[0]-found.Payoffs[0]) <= found.NashConv+r.slack(found.Payoffs[0])
	}
	if len(r.Equilibria) == 0 {
		return
	}
	r.Checks = append(r.Checks, Check{"best responses confirm the exact answer", certified, "NashConv " + text.Digits(worst, 2)})
	if r.HasValue {
		r.Unique = uniqueDecisions(solution)
	}
}

// slack is what rounding may do to a payoff near x.
func (r *gameRecord) slack(x float64) float64 { return 1e-9*r.Range + 1e-12*math.Abs(x) }

// value returns the first player's value, if the game has one and it is known.
func (r *gameRecord) value() (float64, bool) {
	if !r.HasValue || len(r.Equilibria) == 0 {
		return 0, false
	}
	return r.Equilibria[0].Payoffs[0], true
}

// tidy turns a payoff that is rounding error into 0.
func (r *gameRecord) tidy(payoff float64) float64 {
	if math.Abs(payoff) <= noiseFloor*r.Range {
		return 0
	}
	return payoff
}

// spelledOut names a strategy of a normal-form game, as in "(2/3 football + 1/3 concert, concert)", if that is short.
func spelledOut(strategy games.Strategy) string {
	var mixes []string
	if strategy.Game().Form() == games.Normal {
		for _, row := range strategy.Rows() {
			mixes = append(mixes, mixText(row))
		}
	}
	if name := "(" + strings.Join(mixes, ", ") + ")"; len(mixes) > 0 && text.Width(name) <= 100 {
		return name
	}
	return ""
}

func mixText(row games.Row) string {
	var terms []string
	for a, p := range row.Probs {
		switch {
		case p == 1:
			return row.Actions[a]
		case p > 0 && row.ExactProbs != nil && len(row.ExactProbs[a]) <= 7:
			terms = append(terms, row.ExactProbs[a]+" "+row.Actions[a])
		case p > 0:
			terms = append(terms, text.Digits(p, 4)+" "+row.Actions[a])
		}
	}
	return strings.Join(terms, " + ")
}

// compare holds an average strategy against the exact answer.
func (s *subject) compare(c *checkpoint, probs []float64) {
	for _, w := range s.facts.Watched {
		c.Watched = append(c.Watched, probs[w.Index])
	}
	spans := []span{{0, len(probs)}}
	if value, known := s.facts.value(); known {
		c.ValueError, spans = new(math.Abs(c.Payoffs[0]-value)), s.facts.Unique
	}
	for i, e := range s.facts.Equilibria {
		distance := 0.0
		for _, part := range spans {
			for k := part.Start; k < part.End; k++ {
				distance = max(distance, math.Abs(probs[k]-e.Probs[k]))
			}
		}
		if len(spans) > 0 && (c.Distance == nil || distance < *c.Distance) {
			c.Distance, c.Nearest = &distance, i
		}
	}
}
