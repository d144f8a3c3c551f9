package exact

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/games/exact/internal/certify"
	"github.com/nashlab/nashlab/games/exact/internal/tree"
	"github.com/nashlab/nashlab/games/exact/internal/treelist"
	"github.com/nashlab/nashlab/internal/num/ratio"
	"github.com/nashlab/nashlab/internal/text"
)

// The limits of the look at what other ways to break ties would pay.
const (
	tieOutcomes = 16
	tieBudget   = 1_000_000 // nodes visited
	tiesShown   = 3
)

// tieNote says how breaking ties otherwise changes the payoffs of a subgame-perfect answer, or is empty if it does not.
func (g treeSolver) tieNote(ctx context.Context, found tree.Result, progress func(string)) (string, error) {
	if len(found.Ties) == 0 || !found.SubgamePerfect {
		return "", nil
	}
	search := treelist.Options{ByPayoffs: true, Limit: g.listLimit(tieOutcomes), Budget: tieBudget, Progress: progress}
	others, gaps, err := treelist.PerfectOutcomes(ctx, g.Game, search)
	if err != nil {
		return "", err
	}
	proof, err := certify.Exact(ctx, g.Game, found.Exact)
	if err != nil {
		return "", err
	}
	searched := gaps == treelist.Gaps{} && len(others) > 0 // there are none if a subgame needs a mix
	others = slices.DeleteFunc(others, func(e treelist.Equilibrium) bool {
		return slices.EqualFunc(e.Payoffs, proof.Payoffs, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 })
	})
	tie, decisive := g.decisiveTie(found, others)
	if !decisive && searched {
		return "", nil
	}
	d := g.Decisions[tie.Decision]
	indifference := fmt.Sprintf("at %q, %s is indifferent between %q and %q, and takes the first",
		d.Name, g.Players[d.Player], d.Actions[tie.Taken], d.Actions[tie.Other])
	if !decisive {
		return "A tie may change the outcome: " + indifference +
			". The other ways to break ties were not all tried.", nil
	}
	verb := "changes"
	if found.Method > tree.Induction { // the payoffs may differ by the choice among a subgame's equilibria
		verb = "may change"
	}
	return fmt.Sprintf("A tie %s the outcome: %s. Other subgame-perfect equilibria pay %s; --perfect lists them.",
		verb, indifference, payoffList(others)), nil
}

// decisiveTie returns a tie that one of the other equilibria breaks the other way, if possible one that play reaches.
// If there is none it returns the tie nearest the root, and false.
func (g treeSolver) decisiveTie(found tree.Result, others []treelist.Equilibrium) (tie tree.Tie, ok bool) {
	tie = found.Ties[len(found.Ties)-1]
	reach := g.Tree().DecisionReach(found.Probs)
	for _, t := range slices.Backward(found.Ties) {
		place := g.Decisions[t.Decision].Offset + t.Other
		if !slices.ContainsFunc(others, func(e treelist.Equilibrium) bool { return e.Strategy[place].Sign() > 0 }) {
			continue
		}
		if reach[t.Decision] > 0 {
			return t, true
		}
		if !ok {
			tie = t
			ok = true
		}
	}
	return tie, ok
}

// payoffList writes the payoffs of the first few equilibria.
func payoffList(equilibria []treelist.Equilibrium) string {
	var items []string
	for _, e := range equilibria[:min(len(equilibria), tiesShown)] {
		var numbers []string
		for _, payoff := range e.Payoffs {
			numbers = append(numbers, text.Number(ratio.Float(payoff)))
		}
		items = append(items, "("+strings.Join(numbers, ", ")+")")
	}
	last := len(items) - 1
	switch {
	case len(equilibria) > tiesShown:
		return strings.Join(items, ", ") + " and more"
	case last == 0:
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " or " + items[last]
}
