package games

import (
	"context"

	"github.com/nashlab/nashlab/internal/engine"
)

// Leak is a decision at which a best response gains on a strategy.
type Leak struct {
	Player   int     `json:"player"`
	Decision string  `json:"decision"`
	Action   string  `json:"action"` // the best response's
	Prob     float64 `json:"prob"`   // how likely the strategy is to take that action
	Gain     float64 `json:"gain"`   // per match
}

// Exploit returns every player's best response to s, together in one strategy, and for each player in turn the
// largest leaks, at most so many and the largest first.
//
// By the performance difference lemma, a best response's gain is a sum over the player's decisions d:
//
//	Σ visits(d) · Σₐ σ(a|d) · [Q*(d, a*) − Q*(d, a)]
//
// Visits are those of σ, and Q* values an action with best play after it. No term is negative, so the largest show
// what to mend first. Only what is lost by playing for ever on a cycle belongs to no decision.
func (s Strategy) Exploit(ctx context.Context, most int) (responses Strategy, leaks []Leak, err error) {
	g := engine.Unwrap(s.game)
	probs, losses := g.Exploit(ctx, s.probs, max(most, 0))
	if err := ctx.Err(); err != nil {
		return Strategy{}, nil, err
	}
	for _, l := range losses {
		d := &g.Decisions[l.Decision]
		leaks = append(leaks, Leak{d.Player, d.Name, d.Actions[l.Best], d.Of(s.probs)[l.Best], l.PerMatch})
	}
	return Strategy{game: s.game, probs: probs}, leaks, nil
}
