package main

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/learners"
)

var monteCarloLearner = learners.Definition{
	Name:    "monte-carlo",
	Summary: "Plays whole matches, and prefers the action after which they paid most",
	Sampled: true,
	New: func(game *games.Game, _ *games.Args, options learners.Options) (learners.Learner, error) {
		l := &monteCarlo{game: game, match: game.NewMatch(), seed: options.Seed}
		for _, d := range game.Decisions() {
			l.state.Means = append(l.state.Means, make([]float64, len(d.Actions)))
			l.state.Counts = append(l.state.Counts, make([]float64, len(d.Actions)))
		}
		return l, nil
	},
}

const (
	exploration = 0.2  // the chance of a uniform action
	mostMoves   = 1000 // of a match, since some games can go on for ever
)

// monteCarlo is every-visit Monte Carlo control (Sutton and Barto, 2018, chapter 5). An iteration is one match.
type monteCarlo struct {
	game  *games.Game
	match *games.Match
	seed  uint64
	state monteCarloState
}

type monteCarloState struct {
	Matches       uint64
	Means, Counts [][]float64 // of what followed each action, by decision
}

// A visit is one action of a match, and what its player had been paid before it.
type visit struct {
	player, action int
	decision       uint64
	paid           float64
}

func (l *monteCarlo) Step(n int64) {
	for range n {
		// With a stream for each match, a resumed run needs no generator's state.
		l.state.Matches++
		for _, v := range l.play(rand.New(rand.NewPCG(l.seed, l.state.Matches))) {
			count := &l.state.Counts[v.decision][v.action]
			mean := &l.state.Means[v.decision][v.action]
			*count++
			*mean += (l.match.Payoffs()[v.player] - v.paid - *mean) / *count
		}
	}
}

func (l *monteCarlo) play(random *rand.Rand) (visits []visit) {
	for l.match.Reset(); !l.match.Over() && len(visits) < mostMoves; {
		if l.match.Chance() != nil {
			l.match.Draw(random)
			continue
		}
		var actions []int
		for _, player := range l.match.Movers() {
			decision := l.match.Key(player)
			action := greedy(l.state.Means[decision])
			if random.Float64() < exploration {
				action = random.IntN(len(l.match.Actions(player)))
			}
			actions = append(actions, action)
			visits = append(visits, visit{player, action, decision, l.match.Payoffs()[player]})
		}
		l.match.Step(actions...)
	}
	return visits
}

func greedy(means []float64) int { return slices.Index(means, slices.Max(means)) }

// Average is the learner's answer: the greedy strategy.
func (l *monteCarlo) Average() games.Strategy {
	var probs []float64
	for _, means := range l.state.Means {
		pure := make([]float64, len(means))
		pure[greedy(means)] = 1
		probs = append(probs, pure...)
	}
	strategy, err := l.game.NewStrategy(probs)
	if err != nil {
		panic(err) // each decision has one action of probability 1
	}
	return strategy
}

func (l *monteCarlo) Current() games.Strategy { return l.Average() }

func (l *monteCarlo) MarshalBinary() ([]byte, error) { return json.Marshal(l.state) }

func (l *monteCarlo) UnmarshalBinary(data []byte) error {
	var saved monteCarloState
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	fits := func(a, b []float64) bool { return len(a) == len(b) }
	if !slices.EqualFunc(saved.Means, l.state.Means, fits) || !slices.EqualFunc(saved.Counts, l.state.Counts, fits) {
		return errors.New("the saved state is for another game or learner")
	}
	l.state = saved
	return nil
}
