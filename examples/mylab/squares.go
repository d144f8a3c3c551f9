package main

import (
	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/learners"
)

var squaresLearner = learners.Definition{
	Name:    "squares",
	Summary: "Plays each action in proportion to the square of its regret",
	New: func(game *games.Game, _ *games.Args, options learners.Options) (learners.Learner, error) {
		return learners.Local(game, squares{}, learners.Schedule{Memory: 1, Gamma: 1}, options), nil
	},
}

type squares struct{}

// Update takes a block of decisions, one in each lane. A lane's actions lie b.Lanes apart.
func (squares) Update(b *learners.Block) {
	regret := b.State[0]
	for lane := range b.Lanes {
		var mean, total float64
		for at := lane; at < len(b.Policy); at += b.Lanes {
			mean += float64(b.Policy[at] * b.Value[at]) // the conversion keeps the bits the same on every CPU
		}
		for at := lane; at < len(b.Policy); at += b.Lanes {
			regret[at] = max(regret[at]+b.Value[at]-mean, 0)
			total += float64(regret[at] * regret[at])
		}
		for at := lane; at < len(b.Policy) && total > 0; at += b.Lanes {
			b.Policy[at] = regret[at] * regret[at] / total
		}
		b.Worth[lane] = mean
	}
}
