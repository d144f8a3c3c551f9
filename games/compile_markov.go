package games

import (
	"context"
	"encoding/binary"
	"fmt"
	"unsafe"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/intern"
	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/parse"
)

// cellBytes are 4 for a cell, and as much again while its slice grows.
const cellBytes = 8

// NewMarkov compiles a two-player zero-sum game of simultaneous moves. It refuses
// one in which the players could collect a reward for ever.
func NewMarkov[S comparable](ctx context.Context, rules MarkovRules[S], options Options) (*Game, error) {
	form := &engine.Markov{Graph: mdp.Graph{Choices: []int32{1}, Edges: []int32{0}}, CellStart: []int{0}}
	c := &markovCompiler[S]{compiler: newCompiler(ctx, options), rules: rules, form: form}
	if n := len(c.game.Players); n != 2 {
		return nil, fault.Inputf("a game of simultaneous moves in many states has two players, not %d", n)
	}
	if _, err := c.lottery(rules.Start()); err != nil {
		return nil, fmt.Errorf("at the start: %w", err)
	}
	if err := c.explore(); err != nil {
		return nil, err
	}
	if err := c.numberDecisions(); err != nil {
		return nil, err
	}
	c.game.Form = form
	c.game.MatchByRules = steppersOn[S](&steppedMarkov[S]{rules, c.states}, 2)
	return c.finish(sumTracker{})
}

type markovCompiler[S comparable] struct {
	*compiler
	rules  MarkovRules[S]
	form   *engine.Markov
	states intern.Index[S]
	menus  [2][]int32 // by player and state, places in lists
	waits  [2][]bool  // likewise

	// The lotteries of the present state. Most have a single branch, and get the quicker key.
	certain map[[2]int32]int32
	random  map[string]int32
}

// explore expands the states breadth first, and so numbers them in the order in which play can reach them.
func (c *markovCompiler[S]) explore() error {
	probed := c.options.MaxStates <= 0
	for s := 0; s < len(c.states.Keys); s++ {
		state := c.states.Keys[s]
		if err := c.addActions(state); err != nil {
			return err
		}
		if err := c.expand(state, c.lists[c.menus[0][s]], c.lists[c.menus[1][s]]); err != nil {
			return err
		}
		if cells := len(c.form.Cell); !probed && cells >= probeAfter {
			probed = true
			if err := c.probe(c.newest(), float64(cells)/float64(len(c.states.Keys))); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *markovCompiler[S]) addActions(state S) error {
	turns, hasTurns := c.rules.(WaitingRules[S])
	for p, player := range c.game.Players {
		names := c.rules.Actions(state, p)
		if len(names) == 0 {
			return fault.Inputf("%s has no actions in state %s", parse.Quote(player), parse.Quote(label(state)))
		}
		c.menus[p] = append(c.menus[p], c.actionList(names))
		c.waits[p] = append(c.waits[p], hasTurns && len(names) == 1 && turns.Waits(state, p))
	}
	return nil
}

// numberDecisions gives each player a decision in each state.
func (c *markovCompiler[S]) numberDecisions() error {
	names, err := labels(c.compiler, c.states.Keys)
	if err != nil {
		return err
	}
	c.game.Decisions = make([]engine.Decision, 0, len(c.menus)*len(names))
	for p, menus := range c.menus {
		c.addDecisions(p, names, menus)
		for s, waits := range c.waits[p] {
			c.game.Decisions[p*len(names)+s].Waits = waits
		}
	}
	return nil
}

func (c *markovCompiler[S]) newest() S { return c.states.Keys[len(c.states.Keys)-1] }

func (c *markovCompiler[S]) expand(state S, rows, cols []string) error {
	if err := c.charge(cellBytes*len(rows)*len(cols) + 300 + 2*int(unsafe.Sizeof(state))); err != nil {
		return err
	}
	c.forgetLotteries()
	for a := range rows {
		if len(cols) > 64 && c.ctx.Err() != nil {
			return c.ctx.Err()
		}
		for b := range cols {
			lottery, err := c.lottery(c.rules.Step(state, a, b))
			if err != nil {
				return fmt.Errorf("in state %s, after %s and %s: %w",
					parse.Quote(label(state)), parse.Quote(rows[a]), parse.Quote(cols[b]), err)
			}
			c.form.Cell = append(c.form.Cell, lottery)
		}
	}
	c.form.CellStart = append(c.form.CellStart, len(c.form.Cell))
	c.form.Choices = append(c.form.Choices, int32(len(c.form.Edges)-1))
	return c.checkStates(len(c.states.Keys), func() string { return label(c.newest()) })
}

func (c *markovCompiler[S]) forgetLotteries() {
	if len(c.certain)+len(c.random) > 1024 { // clearing costs as much as the map has ever held
		c.certain, c.random = nil, nil
	}
	clear(c.certain)
	clear(c.random)
}

// lottery returns the lottery for an outcome, which is new unless the state already has an equal one.
func (c *markovCompiler[S]) lottery(outcome Outcome[S]) (int32, error) {
	m := c.form
	fresh := int32(len(m.Edges) - 1)
	first := len(m.Next)
	if err := c.addBranches(outcome, Int(1), 0); err != nil {
		return 0, err
	}
	if c.certain == nil {
		c.certain = map[[2]int32]int32{}
		c.random = map[string]int32{}
	}
	var known int32
	var ok bool
	if len(m.Next) == first+1 {
		key := [2]int32{m.Next[first], m.Reward[first]}
		known, ok = c.certain[key]
		if !ok {
			c.certain[key] = fresh
		}
	} else {
		c.key = c.key[:0]
		for e := first; e < len(m.Next); e++ {
			for _, n := range [...]int32{m.Next[e], m.Reward[e], m.Chance[e]} {
				c.key = binary.LittleEndian.AppendUint32(c.key, uint32(n))
			}
		}
		known, ok = c.random[string(c.key)]
		if !ok {
			c.random[string(c.key)] = fresh
		}
	}
	if ok {
		m.Next = m.Next[:first]
		m.Reward = m.Reward[:first]
		m.Chance = m.Chance[:first]
		return known, nil
	}
	m.Edges = append(m.Edges, int32(len(m.Next)))
	if err := checkCount(len(m.Next), "branches"); err != nil {
		return 0, err
	}
	return fresh, c.charge(16 + 32*(len(m.Next)-first))
}

// addBranches flattens an outcome, reached with the given chance, into the open lottery.
func (c *markovCompiler[S]) addBranches(outcome Outcome[S], chance Number, depth int) error {
	next := int32(mdp.End)
	switch outcome.kind {
	case chanceOutcome:
		return c.addChance(outcome.branches, chance, depth)
	case stateOutcome:
		next, _ = c.states.Add(outcome.state)
	case endOutcome:
	default:
		return errNoOutcome
	}
	pay := outcome.payment
	if pay.each != nil && (len(pay.each) != 2 || pay.each[0].Add(pay.each[1]).Sign() != 0) {
		return fault.Inputf("the payoffs %v are not zero-sum, which a game with public states must be; give the first player's payoff alone", pay.each)
	}
	m := c.form
	m.Next = append(m.Next, next)
	m.Reward = append(m.Reward, c.intern(pay.to(0)))
	m.Chance = append(m.Chance, c.intern(chance))
	return nil
}

func (c *markovCompiler[S]) addChance(branches []Branch[S], chance Number, depth int) error {
	total, err := totalWeight(branches)
	if err != nil {
		return err
	}
	if depth > maxDepth {
		return fault.Inputf("chance events are nested deeper than the limit of %d", maxDepth)
	}
	open := len(c.form.Next) - int(c.form.Edges[len(c.form.Edges)-1])
	if err := c.options.Fits(float64(c.bytes) + 32*float64(open+len(branches))); err != nil {
		return err
	}
	for _, b := range branches {
		if b.Weight.Sign() > 0 {
			if err := c.addBranches(b.Outcome, chance.Mul(b.Weight.Quo(total)), depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}
