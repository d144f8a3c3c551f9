package games

import (
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/intern"
)

// The functions here play the rules as they were written. They share nothing with
// the compiled arrays but the numbers of the decisions, so they can check them.

func replayNormal(rules NormalRules, players int) func(engine.Table) {
	return func(t engine.Table) {
		choices := make([]int, players)
		for p := range choices {
			if choices[p] = t.Move(p); choices[p] < 0 {
				return
			}
		}
		pay(t, newPayment(rules.Payoffs(choices)), players)
	}
}

func replayMarkov[S comparable](rules MarkovRules[S], index intern.Index[S]) func(engine.Table) {
	return func(t engine.Table) {
		for state, goes := follow(t, rules.Start(), 2); goes; {
			s := int(index.Find(state))
			a := t.Move(s)
			if a < 0 {
				return
			}
			b := t.Move(len(index.Keys) + s)
			if b < 0 {
				return
			}
			state, goes = follow(t, rules.Step(state, a, b), 2)
		}
	}
}

func replayTree[S any, O comparable](rules TreeRules[S, O], index []intern.Index[O], game *engine.Game) func(engine.Table) {
	return func(t engine.Table) {
		for state, goes := follow(t, rules.Start(), len(index)); goes; {
			player := rules.Turn(state)
			action := t.Move(game.First[player] + int(index[player].Find(rules.Observe(state))))
			if action < 0 {
				return
			}
			state, goes = follow(t, rules.Step(state, action), len(index))
		}
	}
}

// follow draws the chance events of an outcome and pays it. It returns the next state, if any.
func follow[S any](t engine.Table, outcome Outcome[S], players int) (state S, goes bool) {
	for outcome.kind == isChance {
		total, _ := totalWeight(outcome.branches) // checked when the game was compiled
		names, odds := make([]string, len(outcome.branches)), make([]float64, len(outcome.branches))
		for i, b := range outcome.branches {
			names[i], odds[i] = b.Name, b.Weight.Quo(total).Float()
		}
		outcome = outcome.branches[t.Draw(names, odds)].Outcome
	}
	if outcome.kind == ends || !outcome.payment.isZero() {
		pay(t, outcome.payment, players)
	}
	if outcome.kind == goesOn && t.See != nil {
		t.See(label(outcome.state))
	}
	return outcome.state, outcome.kind == goesOn
}

func pay(t engine.Table, p payment, players int) {
	payoffs := make([]float64, players)
	for player := range payoffs {
		payoffs[player] = p.to(player).Float()
	}
	t.Pay(payoffs)
}
