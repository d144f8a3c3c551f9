package treelist

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/tree"
	"github.com/nashlab/nashlab/internal/engine"
)

// ErrTooLarge says that checking a single equilibrium of the tree would take more than the budget.
var ErrTooLarge = errors.New("the tree is too large to list its equilibria")

// Options say what to list. The zero values of the first three ask for every pure outcome.
type Options struct {
	Perfect   bool // subgame-perfect outcomes only
	Mixed     bool // extreme mixed outcomes too, in a game of two players
	ByPayoffs bool // subgame-perfect outcomes with the same payoffs count as one

	Limit    int   // of outcomes
	Budget   int64 // of each phase of the search, in nodes visited
	Progress func(string)
}

// Gaps say what a list may lack.
type Gaps struct {
	Unfinished     bool // the search for outcomes spent its budget
	TooMany        bool // there are more outcomes than the limit
	RepeatsOmitted bool // outcomes were left out that pay the same as another
	MixedOmitted   bool // mixed equilibria were not all searched
	Unrefined      bool // the search for better play off the path spent its budget
}

// Equilibrium is a strategy for all players, and what is true of it.
type Equilibrium struct {
	Strategy        []*big.Rat
	Payoffs         []*big.Rat
	SubgamePerfect  bool
	PerfectBayesian bool
	Beliefs         []Belief // if perfect Bayesian: at each decision with a choice and several nodes
}

// Belief is a probability for each node of a decision.
type Belief struct {
	Decision int
	Nodes    []int32
	Probs    []*big.Rat
	Reached  bool // so the probabilities follow from Bayes' rule
}

// List returns an equilibrium for each outcome, the most refined first. An outcome comes twice only if one way to
// play off the path makes it subgame perfect, another perfect Bayesian, and none both.
func List(ctx context.Context, g *engine.Game, options Options) ([]Equilibrium, Gaps, error) {
	s := newSearcher(ctx, g, options)
	// With nothing hidden, a subgame-perfect equilibrium is perfect Bayesian, and has no beliefs to find.
	needsChecks := !s.Perfect || slices.Contains(s.roots, false)
	cost := int64(len(s.nodes))
	if needsChecks {
		cost = s.checkCost()
		if cost > s.Budget {
			return nil, Gaps{}, ErrTooLarge
		}
	}
	s.Limit = max(1, min(s.Limit, int(s.Budget/cost)))
	var list []Equilibrium
	if needsChecks {
		list = s.refineAll(s.outcomes())
	} else {
		list = s.unchecked(s.perfectPlays(false))
	}
	rank := func(e Equilibrium) int {
		return slices.Index(refinements, concept{e.SubgamePerfect, e.PerfectBayesian})
	}
	slices.SortStableFunc(list, func(a, b Equilibrium) int { return cmp.Compare(rank(a), rank(b)) })
	return list, s.Gaps, ctx.Err()
}

// Refine returns the most refined equilibria with the outcome of a given one, for a tree that List has accepted.
func Refine(ctx context.Context, g *engine.Game, options Options, strategy []*big.Rat) ([]Equilibrium, error) {
	s := newSearcher(ctx, g, options)
	for d, decision := range g.Decisions {
		s.setMix(d, strategy[decision.Offset:][:len(decision.Actions)])
	}
	return s.refine(s.pieceAt(0), slices.Clone(s.current[:len(s.mixes)])), ctx.Err()
}

// PerfectOutcomes returns a pure subgame-perfect equilibrium for each outcome, and does not look for beliefs.
func PerfectOutcomes(ctx context.Context, g *engine.Game, options Options) ([]Equilibrium, Gaps, error) {
	s := newSearcher(ctx, g, options)
	list := s.unchecked(s.perfectPlays(false))
	return list, s.Gaps, ctx.Err()
}

// refinements holds the concepts, the most refined first.
var refinements = []concept{{true, true}, {subgamePerfect: true}, {perfectBayesian: true}, {}}

// checkCost is about the work of checking a profile: each node is visited from every decision above it.
func (s *searcher) checkCost() int64 {
	depths := make([]int32, len(s.nodes))
	cost := int64(1)
	for at := 1; at < len(s.nodes); at++ {
		depths[at] = depths[s.parents[at]] + 1
		cost += int64(depths[at])
	}
	return cost
}

// unchecked lists plays with what is known of them by construction.
func (s *searcher) unchecked(plays []*play) (list []Equilibrium) {
	nothingHidden := !slices.Contains(s.roots, false)
	for _, p := range plays {
		s.adopt(p)
		list = append(list, Equilibrium{s.strategy(), p.payoffs, true, nothingHidden, nil})
	}
	return list
}

func (s *searcher) strategy() []*big.Rat {
	strategy := make([]*big.Rat, 0, s.game.Size)
	for d, mixes := range s.mixes {
		strategy = append(strategy, mixes[s.current[d]]...)
	}
	return strategy
}

// outcomes returns a Nash equilibrium for each outcome, as the value of each decision. The subgame-perfect ones are
// found first, so a list that is cut short still has those.
func (s *searcher) outcomes() (profiles [][]int) {
	seen := map[string]bool{}
	record := func() {
		key := s.outcomeKey(0)
		switch {
		case seen[key]:
		case len(profiles) == s.Limit:
			s.TooMany = true
			s.work = s.Budget + 1
		default:
			seen[key] = true
			profiles = append(profiles, slices.Clone(s.current[:len(s.mixes)]))
			s.Progress(fmt.Sprintf("outcomes: %d so far", len(profiles)))
		}
	}
	if s.Perfect || tree.HasProperSubgame(s.game, s.roots) {
		for _, p := range s.perfectPlays(s.Mixed) {
			s.adopt(p)
			record()
		}
	}
	if s.Perfect {
		return profiles
	}
	whole := s.pieceAt(0)
	s.work = 0
	if s.Mixed && s.eachExtreme(whole, s.Budget*pivotsPerNode, record) {
		return profiles
	}
	s.work = 0
	s.eachPureOutcome(whole, record)
	s.Unfinished = s.Unfinished || s.spent() && !s.TooMany
	return profiles
}

func (s *searcher) refineAll(profiles [][]int) (list []Equilibrium) {
	whole := s.pieceAt(0)
	s.work = 0
	for i, profile := range profiles {
		if s.ctx.Err() != nil {
			break
		}
		s.Progress(fmt.Sprintf("play off the path: %d of %d outcomes", i, len(profiles)))
		list = append(list, s.refine(whole, profile)...)
	}
	return list
}

// refine returns the most refined equilibria with the outcome of a Nash equilibrium.
func (s *searcher) refine(whole piece, profile []int) (found []Equilibrium) {
	copy(s.current, profile)
	path := s.onPath(nil, 0)
	for _, d := range path {
		s.fixed[d] = true
	}
	defer clear(s.fixed[:len(s.mixes)])
	for _, want := range refinements[:3] {
		if s.Perfect && !want.subgamePerfect {
			continue
		}
		copy(s.current, profile)
		ok, _ := s.complete(whole, want)
		s.Unrefined = s.Unrefined || !ok && s.spent()
		if !ok {
			continue
		}
		found = append(found, s.assess(whole))
		if want.subgamePerfect && want.perfectBayesian {
			break
		}
	}
	if found == nil {
		copy(s.current, profile)
		found = append(found, s.assess(whole))
	}
	return found
}

// assess describes the profile, which is a Nash equilibrium. Its work is not charged: the limit on outcomes bounds it.
func (s *searcher) assess(whole piece) Equilibrium {
	defer func(work int64) { s.work = work }(s.work)
	e := Equilibrium{
		Strategy:        s.strategy(),
		Payoffs:         s.expectedPayoffs(0),
		SubgamePerfect:  s.conflict(whole, concept{subgamePerfect: true}) == nil,
		PerfectBayesian: s.conflict(whole, concept{perfectBayesian: true}) == nil,
	}
	for d, members := range s.members {
		if !e.PerfectBayesian || len(members) == 1 || s.variableAt(members[0]) < 0 {
			continue
		}
		s.read = s.read[:0]
		weights, reached := s.likelihoods(d, 0)
		e.Beliefs = append(e.Beliefs, Belief{d, members, normalized(s.supportingBelief(d, weights)), reached})
	}
	return e
}
