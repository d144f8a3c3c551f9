package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact"
	"github.com/nashlab/nashlab/games/explain"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/text"
)

// reasoningFlags ask solve for more than equilibria.
type reasoningFlags struct{ explain, weak, correlated bool }

func (f *reasoningFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.explain, "explain", false, "show the reasoning: best responses, dominance and efficiency, or each state's matrix")
	cmd.Flags().BoolVar(&f.weak, "weak", false, "explain, and remove weakly dominated actions too")
	cmd.Flags().BoolVar(&f.correlated, "correlated", false, "add the correlated equilibrium of greatest total payoff")
}

// check refuses what cannot be done before the solver's time is spent.
func (f reasoningFlags) check(s *subject) error {
	flag := "--correlated"
	if f.weak {
		flag = "--weak"
	}
	switch {
	case s.game == nil && f != reasoningFlags{}:
		return fault.Inputf("%s has infinitely many actions, and --explain, --weak and --correlated need a table of them; give it a grid", s.name)
	case (f.weak || f.correlated) && s.game.Form() != games.Normal:
		return fault.Inputf("%s is for games of one simultaneous move, and %s is a %s game", flag, s.name, s.game.Form())
	}
	return nil
}

// reasoning is what those flags add to the result of solve.
type reasoning struct {
	Explanation *explain.Explanation `json:"explanation,omitempty"`
	Correlated  *explain.Lottery     `json:"correlated,omitempty"`
	weak        bool
}

func (f reasoningFlags) work(ctx context.Context, game *games.Game, solution *exact.Solution) (r reasoning, err error) {
	r.weak = f.weak
	if f.explain || f.weak {
		r.Explanation, err = explain.Solution(ctx, game, solution, explain.Options{Weak: f.weak})
	}
	if f.correlated && err == nil {
		r.Correlated, err = explain.Correlated(ctx, game)
	}
	return r, err
}

func (p *strategyPrinter) printReasoning(s *solvedGame) {
	if e := s.Explanation; e != nil {
		switch {
		case p.game.Normal != nil:
			p.printBestResponses(e.BestResponses)
			p.printDominant(e.Dominant)
			p.printRemovals(e, s.weak)
			p.printIndifference(s.Equilibria)
			p.printEfficiency(e.Improvements, s.Equilibria)
		case p.game.Markov != nil:
			p.printStages(e.Stages, s.Equilibria[0].Strategy)
		case len(s.Equilibria) > 0:
			p.printActionValues(s.Equilibria[0].Strategy)
		}
		p.paragraphs(e.Notes...)
	}
	if s.Correlated != nil {
		p.printCorrelated(s.Correlated)
	}
}

func (p *strategyPrinter) printCorrelated(l *explain.Lottery) {
	table := text.Table{Title: "Best correlated equilibrium", Header: append(p.labels(p.game.Players), "Chance"), Align: strings.Repeat("l", len(p.game.Players)) + "r"}
	shown := p.most(len(l.Outcomes), mostRows)
	for _, o := range l.Outcomes[:shown] {
		table.Add(append(p.labels(o.Actions), amount{o.Prob, o.ExactProb}.String())...)
	}
	addRest(&table, len(l.Outcomes)-shown)
	p.table(table)
	var total games.Number
	for _, payoff := range l.ExactPayoffs {
		total = total.Add(games.FromRat(payoff))
	}
	p.paragraphs(fmt.Sprintf("A mediator draws a row and tells each player only their own action. The payoffs are then (%s), or %s in all. "+
		"Nobody gains by disobeying, and no such lottery pays more in all; both are proved in rationals.",
		joinAmounts(l.ExactPayoffs), exactAmount(total.Rat()).long()))
}

// printActionValues shows why a tree's strategy holds, at the decisions that matter most.
func (p *strategyPrinter) printActionValues(strategy games.Strategy) {
	c := chancesOf(strategy)
	reach := p.game.Tree.DecisionReach(c.floats)
	values, _ := strategy.ActionValues()
	for player, name := range p.game.Players {
		table := text.Table{Title: "What each action earns " + name, Header: []string{"Decision", "Action", "Chance", "Earns"}, Align: "llrr"}
		for _, i := range p.game.Likeliest(player, reach, p.most(p.game.First[player+1]-p.game.First[player], mostRows/3)) {
			if d := &p.game.Decisions[i]; reach[i] > 0 {
				p.addEarnings(&table, d.Name, d, c, chances{floats: values})
			}
		}
		if len(table.Rows) > 0 {
			p.table(table)
		}
	}
	p.paragraphs(indifference)
}

const indifference = "In an equilibrium, the actions that a player uses earn the same, and no other earns more."

func (p *strategyPrinter) addEarnings(table *text.Table, name string, d *engine.Decision, c, values chances) {
	shown := p.pick(d.Of(c.floats), mostActions+2)
	for _, a := range shown {
		earns := amountAt(values.floats, values.exact, d.Offset+a).rounded(1e-12 * p.game.Range)
		table.Add(p.label(name), p.label(d.Actions[a]), amountAt(c.floats, c.exact, d.Offset+a).String(), earns.String())
		name = ""
	}
	if rest := len(d.Actions) - len(shown); rest > 0 {
		table.Add("", text.Count(rest)+" more")
	}
}

// pick returns in order the actions to show: those that are played, and others as far as there is room.
func (p *strategyPrinter) pick(probs []float64, limit int) (shown []int) {
	limit = p.most(len(probs), limit)
	spare := limit
	for _, prob := range probs {
		if prob > 0 {
			spare--
		}
	}
	for a, prob := range probs {
		if len(shown) < limit && (prob > 0 || spare > 0) {
			if shown = append(shown, a); prob == 0 {
				spare--
			}
		}
	}
	return shown
}

func (p *strategyPrinter) labels(names []string) []string {
	labels := make([]string, len(names))
	for i, name := range names {
		labels[i] = p.label(name)
	}
	return labels
}

func addRest(table *text.Table, rest int) {
	if rest > 0 {
		table.Add(text.Count(rest) + " more")
	}
}
