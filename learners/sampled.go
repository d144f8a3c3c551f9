package learners

import (
	"errors"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
)

// sampling is what the Monte Carlo learners read from their parameters.
type sampling struct {
	batch    int64 // 0 for the automatic one
	moves    int
	epsilon  float64
	baseline bool
	start    []float64
}

var (
	batchParam    = games.Param{Name: "batch", Default: "auto", Help: "iterations played in parallel against one frozen strategy; auto is one for every 32 decisions, up to 32"}
	movesParam    = games.Param{Name: "moves", Default: "16", Help: "in a markov game, the cap on the moves of one match"}
	epsilonParam  = games.Param{Name: "epsilon", Default: "0.6", Help: "the share of moves that explore uniformly"}
	baselineParam = games.Param{Name: "baseline", Default: "false", Help: "subtract a running mean of each action's value, which cuts the variance"}
)

func sampledFictitiousPlay() Definition {
	return sampledDefinition("fp-sampled", "Fictitious play on the counts of the moves seen in played matches",
		[]games.Param{batchParam, movesParam}, notForTrees, newCountMatcher)
}

func sampledRegretMatching() Definition {
	return sampledDefinition("rm-sampled", "Regret matching against the moves that the others really drew",
		[]games.Param{batchParam, movesParam}, notForTrees,
		func(b *batches, s sampling) sampler { return newStageSampler(b, s, againstDrawn) })
}

func externalSampling() Definition {
	return sampledDefinition("mccfr-es", "Monte Carlo CFR that samples chance and the others, and tries all own actions",
		[]games.Param{batchParam}, notForMarkov,
		func(b *batches, s sampling) sampler {
			if b.game.Tree == nil {
				return newStageSampler(b, s, againstPolicy)
			}
			return newExternalSampler(b, s)
		})
}

func outcomeSampling() Definition {
	return sampledDefinition("mccfr-os", "Monte Carlo CFR that learns from single played matches",
		[]games.Param{batchParam, epsilonParam, baselineParam, movesParam}, nil,
		func(b *batches, s sampling) sampler {
			if b.game.Tree == nil {
				return newStageSampler(b, s, fromOutcome)
			}
			return newOutcomeSampler(b, s)
		})
}

func notForTrees(game *games.Game) error {
	if game.Form() == games.Tree {
		return errors.New("it needs to see what every other move would have paid, which a tree hides; use mccfr-es or mccfr-os")
	}
	return nil
}

func notForMarkov(game *games.Game) error {
	if game.Form() == games.Markov {
		return errors.New("trying all own actions in every state of a markov game may never end; use mccfr-os or rm-sampled")
	}
	return nil
}

func sampledDefinition(name, summary string, params []games.Param, suits func(*games.Game) error, build func(*batches, sampling) sampler) Definition {
	read := func(args *games.Args) sampling {
		s := sampling{moves: 1}
		for _, p := range params {
			switch p {
			case batchParam:
				if !strings.EqualFold(args.Text(p.Name), "auto") {
					s.batch = int64(args.Int(p.Name, 1, 1e9))
				}
			case movesParam:
				s.moves = args.Int(p.Name, 1, 1e5)
			case epsilonParam:
				s.epsilon = bounded(args, p.Name, 1e-6, 1)
			case baselineParam:
				s.baseline = args.Bool(p.Name)
			}
		}
		return s
	}
	return Definition{Name: name, Summary: summary, Params: params, Sampled: true, Suits: suits,
		Check: func(args *games.Args) { read(args) },
		New: func(game *games.Game, args *games.Args, options Options) (Learner, error) {
			s := read(args)
			s.start = options.Start.Probs()
			b := newBatches(game, engine.Unwrap(game), s.batch, options)
			b.sampler = build(b, s)
			return b, nil
		}}
}
