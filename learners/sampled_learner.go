package learners

import (
	"cmp"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// compiledSampler is a sampler on a compiled game, which has a policy at every decision from the start.
type compiledSampler interface {
	sampler
	// strategies returns a copy of the policy, and the weights of the average, both laid out like a strategy.
	strategies() (policy, weights []float64)
	// state returns what a checkpoint must save beside the accumulator.
	state() [][]float64
	// restored recomputes whatever is derived from the state.
	restored()
}

// samplerSetup is what a compiledSampler is made from.
type samplerSetup struct {
	samplingParams
	game        *engine.Game
	start       []float64 // the first policy; the sampler may keep and change it
	accumulator *accumulator
	joint       *jointRecorder
}

// sampledLearner is the [Learner] that runs a compiledSampler.
type sampledLearner struct {
	batchRunner
	game   *games.Game
	method compiledSampler // the runner's sampler
	joint  *jointRecorder
	seat   sampledSeat // how each player learns, unless they differ
}

func newSampledLearner(game *games.Game, build samplerBuilder, params samplingParams, options Options) *sampledLearner {
	g := engine.Unwrap(game)
	setup := samplerSetup{
		samplingParams: params,
		game:           g,
		start:          options.Start.Probs(),
		accumulator:    new(accumulator),
		joint:          newJointRecorder(g, options.Joint),
	}
	if setup.joint != nil {
		setup.accumulator.jointWeights = setup.joint.weights
	}
	method := build(setup)
	return &sampledLearner{
		game:   game,
		method: method,
		joint:  setup.joint,
		batchRunner: batchRunner{
			sampler:     method,
			accumulator: setup.accumulator,
			seed:        options.Seed,
			workers:     options.workers(),
			batchSize:   cmp.Or(params.batchSize, automaticBatchSize(g)),
		},
	}
}

// automaticBatchSize is larger in larger games, since what a batch costs in convergence depends on how often it
// meets the same decision. It is fixed for a run: batches that grew with the run would keep the error from falling.
func automaticBatchSize(g *engine.Game) int64 { return int64(min(max(len(g.Decisions)/32, 1), 32)) }

func (l *sampledLearner) jointPlay() *jointRecorder { return l.joint }

// Regret follows from joint play. Where that is not recorded it would cost far more than learning, and is nil.
func (l *sampledLearner) Regret() []float64 {
	if joint := JointPlay(l); joint != nil {
		return joint.regret
	}
	return nil
}

func (l *sampledLearner) Current() games.Strategy {
	policy, _ := l.method.strategies()
	return strategyOf(l.game, policy)
}

// Average has the present policy at each decision that has no weight yet.
func (l *sampledLearner) Average() games.Strategy {
	average, weights := l.method.strategies()
	for _, d := range engine.Unwrap(l.game).Decisions {
		if slices.Max(d.Of(weights)) > 0 {
			vec.Proportional(d.Of(average), d.Of(weights))
		}
	}
	return strategyOf(l.game, average)
}

// checkpoint lists the learner's state. The caller holds the encoded forms of the stream and the touched items.
func (l *sampledLearner) checkpoint(stream *[2]int64, touched []float64) checkpoint {
	return checkpoint{
		counts:  []*int64{&l.t, &l.batchEnd, &l.nodes, &stream[0], &stream[1]},
		vectors: slices.Concat([][]float64{l.accumulator.sums, touched}, l.joint.state(), l.method.state()),
	}
}

func (l *sampledLearner) MarshalBinary() ([]byte, error) {
	stream := l.stream.State()
	return l.checkpoint(&stream, l.accumulator.encodeTouched()).save(l.game), nil
}

func (l *sampledLearner) UnmarshalBinary(data []byte) error {
	var stream [2]int64
	touched := make([]float64, len(l.accumulator.isTouched))
	if err := l.checkpoint(&stream, touched).restore(l.game, data); err != nil {
		return err
	}
	l.stream.SetState(stream)
	l.accumulator.decodeTouched(touched)
	l.method.restored()
	return nil
}
