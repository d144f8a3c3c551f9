package sim

import (
	"context"
	"encoding/binary"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/random"
)

// maxEdges keeps the tables of the simulator within about 4 GiB.
const maxEdges = 60_000_000

var errTooManyEdges = fault.Inputf(
	"the strategy can make more different moves than the simulator's limit of %d million", maxEdges/1_000_000)

// vertex is the number of a node, or ^n for terminal n.
type vertex int32

func terminalVertex(terminal int) vertex { return ^vertex(terminal) }

// terminal is the inverse of terminalVertex.
func (v vertex) terminal() int { return int(^v) }

// playGraph is a game of any form with its strategy fixed. Each move and each chance event is a node that takes one
// of its edges at random; edges of probability 0 are left out. Payoffs are scaled as by [engine.Game.ScaledPayoff].
//
// It is built breadth first: a node gets its number when an edge first leads to it, and the nodes get their edges
// in the order of their numbers, by addEdge and then closeNode.
type playGraph struct {
	players int
	start   vertex

	// By node.
	first  []int32 // node n has the edges first[n] up to first[n+1]
	isMove []bool  // whether the node counts towards the length of the match

	// By edge.
	prob   []float64
	target []vertex
	reward []rewardID // only in a markov game

	amounts [][]float64 // by player and rewardID; see allowRewards

	// By terminal and player.
	payoffs  []float64
	verdicts []verdict

	endless vertex // the terminal for play that can never end; 0, which is no terminal, if there is none
}

func newPlayGraph(play fixedPlay, players int) (*playGraph, error) {
	g := &playGraph{players: players, first: []int32{0}}
	play.buildGraph(g)
	if g.tooLarge() {
		return nil, errTooManyEdges
	}
	return g, nil
}

func (g *playGraph) tooLarge() bool { return len(g.target) > maxEdges }

func (g *playGraph) nodes() int { return len(g.isMove) }

func (g *playGraph) terminals() int { return len(g.payoffs) / g.players }

// probsOf returns the probabilities of a node's edges.
func (g *playGraph) probsOf(node int) []float64 { return g.prob[g.first[node]:g.first[node+1]] }

func (g *playGraph) payoffsOf(terminal int) []float64 {
	return g.payoffs[terminal*g.players:][:g.players]
}

func (g *playGraph) verdictsOf(terminal int) []verdict {
	return g.verdicts[terminal*g.players:][:g.players]
}

// addEdge adds an edge to the node that is being built.
func (g *playGraph) addEdge(prob float64, target vertex) {
	g.prob = append(g.prob, prob)
	g.target = append(g.target, target)
}

// closeNode ends the node that is being built.
func (g *playGraph) closeNode(isMove bool) {
	g.first = append(g.first, int32(len(g.target)))
	g.isMove = append(g.isMove, isMove)
}

// addOutcome adds a terminal that pays what an outcome does. The payoffs are as in forecastOutcomes.
func (g *playGraph) addOutcome(game *engine.Game, payoff [][]int32, outcome int) vertex {
	for p := range g.players {
		g.payoffs = append(g.payoffs, game.ScaledPayoff(p, payoff[p][outcome]))
		g.verdicts = append(g.verdicts, verdictAt(game.Numbers, payoff, outcome, p))
	}
	return terminalVertex(g.terminals() - 1)
}

// outcomeKey overwrites a buffer with bytes that two outcomes share just when they pay the same.
func outcomeKey(buffer []byte, payoff [][]int32, outcome int) []byte {
	buffer = buffer[:0]
	for _, ids := range payoff {
		buffer = binary.LittleEndian.AppendUint32(buffer, uint32(ids[outcome]))
	}
	return buffer
}

// walk plays one match, calls step for each edge taken, and returns the terminal that it reaches.
func (g *playGraph) walk(ctx context.Context, stream *random.Stream, step func(at vertex, edge int32)) (vertex, error) {
	at := g.start
	for steps := 0; at >= 0; steps++ {
		if steps%(1<<16) == 0 && ctx.Err() != nil {
			return 0, ctx.Err()
		}
		edge := g.first[at] + int32(stream.Pick(g.probsOf(int(at))))
		step(at, edge)
		at = g.target[edge]
	}
	return at, nil
}
