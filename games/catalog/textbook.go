package catalog

import (
	"context"
	"slices"

	"github.com/nashlab/nashlab/games"
)

// textbook is a small two-player game, given by its table.
type textbook struct {
	players []string
	actions []string
	cells   [][][2]int // by row and column, a payoff for each player

	equilibria [][2][]int // all of them, as each player's weights on the actions
	note       string
}

func (t textbook) Actions(int) []string { return t.actions }

func (t textbook) Payoffs(choices []int) []games.Number {
	cell := t.cells[choices[0]][choices[1]]
	return []games.Number{games.Int(cell[0]), games.Int(cell[1])}
}

func (t textbook) entry(d games.Definition) entry {
	return newEntry(d, func(*games.Args) textbook { return t })
}

func (t textbook) compile(ctx context.Context, options games.Options) (*games.Game, error) {
	options.Players = t.players
	return games.NewNormal(ctx, t, options)
}

func (t textbook) closedForm() *ClosedForm {
	c := &ClosedForm{AllPure: true, Complete: true, Notes: []string{t.note}}
	for _, weights := range t.equilibria {
		c.Equilibria = append(c.Equilibria, t.equilibrium(weights))
	}
	zeroSum := !slices.ContainsFunc(slices.Concat(t.cells...), func(cell [2]int) bool { return cell[0] != -cell[1] })
	if zeroSum {
		c.Value = exactly("value", c.Equilibria[0].Payoffs[0], "by symmetry")
	}
	if len(c.Equilibria) == 1 {
		c.Opening = c.Equilibria[0].opening()
	}
	return c
}

// equilibrium scales each player's weights to probabilities, and works out the expected payoffs.
func (t textbook) equilibrium(weights [2][]int) Equilibrium {
	e := Equilibrium{Mixes: []map[string]games.Number{{}, {}}, Payoffs: make([]games.Number, 2)}
	for p, mix := range e.Mixes {
		total := 0
		for _, weight := range weights[p] {
			total += weight
		}
		for a, weight := range weights[p] {
			if weight > 0 {
				mix[t.actions[a]] = games.Fraction(weight, total)
			}
		}
	}
	for a, row := range t.actions {
		for b, col := range t.actions {
			for p, payoff := range t.Payoffs([]int{a, b}) {
				e.Payoffs[p] = e.Payoffs[p].Add(e.Mixes[0][row].Mul(e.Mixes[1][col]).Mul(payoff))
			}
		}
	}
	return e
}

func prisonersDilemma() entry {
	return textbook{
		players:    []string{"Prisoner 1", "Prisoner 2"},
		actions:    []string{"confess", "deny"},
		cells:      [][][2]int{{{-8, -8}, {0, -10}}, {{-10, 0}, {-1, -1}}},
		equilibria: [][2][]int{{{1, 0}, {1, 0}}},
		note:       "Confessing is dominant, and both confessing is worse for both than both denying.",
	}.entry(games.Definition{
		Name:    "prisoners-dilemma",
		Aliases: []string{"囚徒困境", "pd"},
		Summary: "Prisoner's dilemma: what is best for each is worse for both",
		Rules: "Two suspects are questioned apart. If both confess, each serves 8 years; if both deny, 1 year. " +
			"One who confesses alone goes free, and the other serves 10.",
	})
}

func boxedPigs() entry {
	return textbook{
		players:    []string{"Big pig", "Small pig"},
		actions:    []string{"press", "wait"},
		cells:      [][][2]int{{{5, 1}, {4, 4}}, {{9, -1}, {0, 0}}},
		equilibria: [][2][]int{{{1, 0}, {0, 1}}},
		note:       "Pressing is dominated for the small pig. Once that is gone, waiting is dominated for the big one.",
	}.entry(games.Definition{
		Name:    "boxed-pigs",
		Aliases: []string{"智猪博弈"},
		Summary: "Boxed pigs: the small pig waits, so the big one works",
		Rules: "A lever at one end of a pen drops food at the other. Pressing it takes effort, " +
			"and a pig that waits at the trough starts eating first.",
	})
}

func battleOfTheSexes() entry {
	return textbook{
		actions:    []string{"football", "concert"},
		cells:      [][][2]int{{{2, 1}, {0, 0}}, {{0, 0}, {1, 2}}},
		equilibria: [][2][]int{{{1, 0}, {1, 0}}, {{0, 1}, {0, 1}}, {{2, 1}, {1, 2}}},
		note:       "In the mixed equilibrium each picks their favourite with chance 2/3, and earns less than in either pure one.",
	}.entry(games.Definition{
		Name:    "battle-of-the-sexes",
		Aliases: []string{"性别战", "bos"},
		Summary: "Battle of the sexes: both want to meet, each at a different place",
		Rules: "Two people choose an evening out without talking. The first prefers football and the second a " +
			"concert, but neither enjoys going alone.",
	})
}

func matchingPennies() entry {
	return textbook{
		players:    []string{"Matcher", "Mismatcher"},
		actions:    []string{"heads", "tails"},
		cells:      [][][2]int{{{1, -1}, {-1, 1}}, {{-1, 1}, {1, -1}}},
		equilibria: [][2][]int{{{1, 1}, {1, 1}}},
		note:       "Any bias can be exploited, so both play uniformly.",
	}.entry(games.Definition{
		Name:    "matching-pennies",
		Aliases: []string{"猜硬币"},
		Summary: "Matching pennies: the smallest game with no pure equilibrium",
		Rules:   "Both show a penny. The first player takes the other's if they match, and loses their own if not.",
	})
}

func rockPaperScissors() entry {
	return textbook{
		actions:    []string{"rock", "paper", "scissors"},
		cells:      [][][2]int{{{0, 0}, {-1, 1}, {1, -1}}, {{1, -1}, {0, 0}, {-1, 1}}, {{-1, 1}, {1, -1}, {0, 0}}},
		equilibria: [][2][]int{{{1, 1, 1}, {1, 1, 1}}},
		note:       "Any bias can be exploited, so both play uniformly.",
	}.entry(games.Definition{
		Name:    "rock-paper-scissors",
		Aliases: []string{"石头剪刀布", "rps"},
		Summary: "Rock, paper, scissors: each action beats one other",
		Rules:   "Paper beats rock, scissors beat paper and rock beats scissors. The loser pays the winner 1.",
	})
}

func shapley() entry {
	return textbook{
		actions:    []string{"a", "b", "c"},
		cells:      [][][2]int{{{0, 0}, {0, 1}, {1, 0}}, {{1, 0}, {0, 0}, {0, 1}}, {{0, 1}, {1, 0}, {0, 0}}},
		equilibria: [][2][]int{{{1, 1, 1}, {1, 1, 1}}},
		note:       "The only equilibrium is uniform. Fictitious play started off the diagonal never reaches it.",
	}.entry(games.Definition{
		Name:    "shapley",
		Summary: "Shapley's game, on which fictitious play cycles for ever",
		Rules: "Rock, paper, scissors in which the winner gets 1 and the loser pays nothing, so that it is not " +
			"zero-sum.",
	})
}
