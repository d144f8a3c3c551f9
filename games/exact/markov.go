package exact

import (
	"context"
	"fmt"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/exact/internal/markov"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/parse"
)

func solveMarkov(ctx context.Context, game *games.Game, options Options) (*Solution, error) {
	g := engine.Unwrap(game)
	answer, err := markov.Solve(ctx, g, options.Progress)
	if err != nil {
		return nil, err
	}
	options.Progress("checking the answer by best responses")
	solution := &Solution{Method: "backward induction", Notes: markovNotes(g, answer)}
	if g.Cyclic {
		solution.Method += " with Newton steps on cycles"
	}
	return solution, solution.add(game, answer.Exact, answer.Probs)
}

func markovNotes(g *engine.Game, answer *markov.Answer) (notes []string) {
	switch {
	case answer.TooLong:
		notes = append(notes, "The exact fractions grow too long, so the answer is in floating point, with certified bounds.")
	case answer.Exact == nil:
		notes = append(notes, "No simple fractions were found that solve the cycles, so the answer is in floating point, with certified bounds.")
	}
	if answer.Rare != nil {
		d := &g.Decisions[answer.Rare.Decision]
		notes = append(notes, fmt.Sprintf("It seems that no strategy attains the value, so this one is near-optimal: in state %s, %s plays %s with a chance of %.1g, and does much worse with none. Matches can last very long.",
			parse.Quote(d.Name), g.Players[d.Player], parse.Quote(d.Actions[answer.Rare.Action]), d.Of(answer.Probs)[answer.Rare.Action]))
	}
	return notes
}
