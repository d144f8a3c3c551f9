package gametest

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/random"
	"github.com/nashlab/nashlab/internal/parse"
)

// event is one thing that the rules did in a match: a move, a draw or a payment.
type event struct {
	decision int       // of a move; otherwise -1
	choice   int       // the action or the branch
	odds     []float64 // of a draw
	payoffs  []float64 // of a payment
}

// match is the record of one match by the uncompiled rules.
type match struct {
	game      *engine.Game
	margin    float64
	events    []event
	total     []float64
	abandoned bool
}

// replay plays matches by the uncompiled rules, holds each against the compiled game, and returns the mean payoffs.
func replay(ctx context.Context, strategy games.Strategy, stream *random.Stream, matches, mostMoves int) ([]float64, error) {
	game, probs := engine.Unwrap(strategy.Game()), strategy.Probs()
	means := make([]float64, len(game.Players))
	m := &match{game: game, margin: tolerance(strategy.Game()), total: make([]float64, len(game.Players))}
	for range matches {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m.play(probs, stream, mostMoves)
		if at := m.departure(); at >= 0 {
			return nil, fmt.Errorf("%s, the rules do not do what they did when compiled, so they are not pure functions of the state", m.describe(at))
		}
		for p, x := range m.total {
			means[p] += x / float64(matches)
		}
	}
	return means, nil
}

func (m *match) play(probs []float64, stream *random.Stream, mostMoves int) {
	m.events, m.abandoned = m.events[:0], false
	clear(m.total)
	decisionsLeft := mostMoves * len(m.game.Players)
	m.game.Replay(engine.Table{
		Move: func(decision int) int {
			if decisionsLeft--; decisionsLeft < 0 {
				m.abandoned = true
				return -1
			}
			action := stream.Pick(m.game.Decisions[decision].Of(probs))
			m.events = append(m.events, event{decision: decision, choice: action})
			return action
		},
		Draw: func(_ []string, odds []float64) int {
			branch := stream.Pick(odds)
			m.events = append(m.events, event{decision: -1, choice: branch, odds: odds})
			return branch
		},
		Pay: func(payoffs []float64) {
			m.events = append(m.events, event{decision: -1, payoffs: payoffs})
			for p, x := range payoffs {
				m.total[p] += x
			}
		},
	})
}

// departure returns how many events fit the compiled game before one does not, or -1 if all do.
func (m *match) departure() int {
	switch {
	case m.game.Tree != nil:
		return m.departureFromTree()
	case m.game.Markov != nil:
		return m.departureFromStates()
	}
	profile := 0
	for p, actions := range m.game.Normal.Shape {
		profile = profile*actions + m.events[p].choice
	}
	return m.departureAtEnd(m.game.Normal.Payoff, profile)
}

func (m *match) departureAtEnd(payoffs [][]int32, outcome int) int {
	for p, total := range m.total {
		if !(math.Abs(total-m.game.Numbers.Float[payoffs[p][outcome]]) <= m.margin) {
			return len(m.events)
		}
	}
	return -1
}

func (m *match) departureFromTree() int {
	tree := m.game.Tree
	node := tree.Nodes[0]
	for at, e := range m.events {
		switch {
		case e.payoffs != nil:
			continue
		case e.odds != nil:
			if node.Player != engine.ChanceNode || int(node.Count) != len(e.odds) || m.game.BranchProb(node, int32(e.choice), nil) != e.odds[e.choice] {
				return at
			}
		case node.Player < 0 || int(node.Ref) != e.decision:
			return at
		}
		node = tree.Nodes[int(node.First)+e.choice]
	}
	switch {
	case m.abandoned:
		return -1
	case node.Player != engine.TerminalNode:
		return len(m.events)
	}
	return m.departureAtEnd(tree.Payoff, int(node.Ref))
}

// departureFromStates looks for each round's chance, reward and next state among the branches of its lottery.
func (m *match) departureFromStates() int {
	form, number := m.game.Markov, m.game.Numbers.Float
	lottery, chance, reward := int32(0), 1.0, 0.0
	leadsTo := func(next int) bool {
		for e := form.Edges[lottery]; e < form.Edges[lottery+1]; e++ {
			if int(form.Next[e]) == next && number[form.Reward[e]] == reward && math.Abs(number[form.Chance[e]]-chance) <= 1e-9*chance {
				return true
			}
		}
		return false
	}
	for at, e := range m.events {
		switch {
		case e.payoffs != nil:
			reward = e.payoffs[0]
		case e.odds != nil:
			chance *= e.odds[e.choice]
		case m.game.Decisions[e.decision].Player == 0:
			if !leadsTo(e.decision) {
				return at
			}
		default:
			first, columns := m.events[at-1], len(m.game.Decisions[e.decision].Actions)
			lottery, chance, reward = form.Cells(int32(first.decision))[first.choice*columns+e.choice], 1, 0
		}
	}
	if !m.abandoned && !leadsTo(mdp.End) {
		return len(m.events)
	}
	return -1
}

// describe names the last moves before an event.
func (m *match) describe(at int) string {
	var moves []string
	for _, e := range slices.Backward(m.events[:at]) {
		if e.decision >= 0 && len(moves) < len(m.game.Players) {
			d := m.game.Decisions[e.decision]
			moves = slices.Insert(moves, 0, parse.Quote(d.Actions[e.choice])+" at "+parse.Quote(d.Name))
		}
	}
	if len(moves) == 0 {
		return "at the start"
	}
	return "after " + strings.Join(moves, " and ")
}
