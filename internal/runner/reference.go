package runner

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
	"github.com/nashlab/nashlab/internal/records"
	"github.com/nashlab/nashlab/internal/text"
)

// quickToSolve goes by size and not by the clock, so that every machine stores the same.
func quickToSolve(game *games.Game) bool {
	g := engine.Unwrap(game)
	switch {
	case g.Normal != nil && len(g.Players) != 2:
		return g.Nodes() <= 1_000_000
	case g.Normal != nil && g.Sum != nil:
		return g.Nodes() <= 40_000
	case g.Normal != nil:
		return g.Nodes() <= 2500
	case g.Markov != nil && g.Cyclic:
		return g.Nodes() <= 20_000 && g.Markov.States() <= 600
	case g.Markov != nil:
		return g.Nodes() <= 300_000
	case g.TwoPlayerConstantSum():
		return g.Nodes() <= 20_000 && g.Size <= 2500
	}
	return g.Nodes() <= 1000
}

// describe solves a game, if that is quick or asked for. A solver that fails leaves a failed check.
func (e *Experiment) describe(ctx context.Context, ref string, game *games.Game) (*records.Game, error) {
	facts := &records.Game{Form: game.Form(), Players: game.Players(), Range: game.PayoffRange(), HasValue: engine.Unwrap(game).TwoPlayerConstantSum()}
	if !e.spec.Exact && !quickToSolve(game) {
		facts.Notes = []string{`The exact answer is skipped, because the game is large; --exact, or "exact: true" in a spec, insists. NashConv is exact all the same.`}
	} else if err := guarded(func() error {
		solution, err := e.options.solve(ctx, game, exact.Options{Workers: e.options.Workers})
		if err != nil {
			return err
		}
		adopt(facts, solution)
		return e.checkClosedForm(ref, solution, facts)
	}); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		facts.Checks = append(facts.Checks, records.Check{Name: "the solver finishes", OK: false, Detail: err.Error()})
	}
	return facts, watch(facts, game)
}

// adopt records a solution, and checks it by best responses.
func adopt(r *records.Game, solution *exact.Solution) {
	r.Bounds, r.Complete, r.Method, r.Notes = solution.Bounds, solution.Complete, solution.Method, solution.Notes
	worst, certified := 0.0, true
	for i, found := range solution.Equilibria[:min(len(solution.Equilibria), 1000)] {
		e := records.Equilibrium{Payoffs: found.Payoffs, Probs: found.Strategy.Probs(), StateValues: found.StateValues}
		for p, payoff := range found.Payoffs {
			e.Shown = append(e.Shown, text.Digits(r.Tidy(payoff), 9))
			if found.ExactPayoffs != nil && len(found.ExactPayoffs[p].RatString()) <= 12 {
				e.Shown[p] = found.ExactPayoffs[p].RatString()
			}
		}
		e.Name = cmp.Or(spelledOut(found.Strategy), fmt.Sprintf("equilibrium %d (payoffs %s)", i+1, strings.Join(e.Shown, ", ")))
		if i < records.MaxShownEquilibria {
			rows := slices.DeleteFunc(found.Strategy.Rows(), func(row games.Row) bool { return len(row.Actions) == 1 })
			e.Rows, e.MoreRows = rows[:min(len(rows), records.MaxShownRows)], max(len(rows)-records.MaxShownRows, 0)
		}
		r.Equilibria = append(r.Equilibria, e)

		evaluation := found.Strategy.Evaluate()
		worst = max(worst, evaluation.NashConv)
		certified = certified && evaluation.NashConv <= found.NashConv+r.Slack(found.Payoffs[0]) &&
			math.Abs(evaluation.Payoffs[0]-found.Payoffs[0]) <= found.NashConv+r.Slack(found.Payoffs[0])
	}
	if len(r.Equilibria) == 0 {
		return
	}
	r.Checks = append(r.Checks, records.Check{Name: "best responses confirm the exact answer", OK: certified, Detail: "NashConv " + text.Digits(worst, 2)})
	if r.HasValue {
		r.Unique = uniqueDecisions(solution)
	}
}

// spelledOut names a strategy of a normal-form game, as in "(2/3 football + 1/3 concert, concert)", if that is short.
func spelledOut(strategy games.Strategy) string {
	var mixes []string
	if strategy.Game().Form() == games.Normal {
		for _, row := range strategy.Rows() {
			mixes = append(mixes, records.MixText(row))
		}
	}
	if name := "(" + strings.Join(mixes, ", ") + ")"; len(mixes) > 0 && text.Width(name) <= 100 {
		return name
	}
	return ""
}

// compare holds an average strategy against the exact answer.
func (s *subject) compare(c *records.Checkpoint, probs []float64) {
	for _, w := range s.facts.Watched {
		c.Watched = append(c.Watched, probs[w.Index])
	}
	spans := []records.Span{{Start: 0, End: len(probs)}}
	if value, known := s.facts.Value(); known {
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
