// Package tree finds one equilibrium of a game tree. It proves nothing: that is
// left to a certificate computed apart from it.
//
// The tree is cut at the roots of its subgames, and the pieces are solved from the
// leaves up, each in its own sequence form and by the method that suits the players
// who choose in it. The answer is thus subgame perfect, and backward induction is the
// case in which every piece is one node.
package tree

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/tableau"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/ratio"
)

// Errors that say why no equilibrium was found.
var (
	ErrTooLarge = errors.New("the tree is too large for Lemke's algorithm")
	ErrMemory   = errors.New("a piece of the tree needs more memory than the limit")
	ErrNoPure   = errors.New("no pure equilibrium was found")
)

// Method is a way to solve a piece. Later ones are heavier.
type Method int

// The methods.
const (
	Induction Method = iota
	OnePlayer
	LinearProgram
	Lemke
	PureSearch
	Regret
)

// Options limit and watch a solve.
type Options struct {
	MaxBits  int          // of an exact number; longer ones are rounded
	Workers  int          // changes only the time taken
	Progress func(string) // may be nil
}

// Result is a strategy for all players.
type Result struct {
	Probs  []float64
	Exact  []*big.Rat // nil if anything was rounded
	Method Method     // the heaviest that was used

	Iterations int64 // of the regret sweep
}

// Tolerance is the NashConv, as a fraction of the payoff range, that a regret sweep works for.
const Tolerance = 1e-6

// Solve returns an equilibrium, or for a large two-player constant-sum tree a strategy near one.
func Solve(ctx context.Context, g *engine.Game, options Options) (Result, error) {
	if options.Progress == nil {
		options.Progress = func(string) {}
	}
	roots := subgameRoots(g)
	if g.TwoPlayerConstantSum() && !programsFit(g, roots) {
		return minimizeRegret(ctx, standardized(g), options)
	}
	result, err := solvePieces(ctx, g, roots, options)
	if errors.Is(err, ErrNoPure) && hasProperSubgame(g, roots) {
		// A subgame without a pure equilibrium may lie off the path of one.
		clear(roots[1:])
		result, err = solvePieces(ctx, g, roots, options)
	}
	if errors.Is(err, ErrMemory) && g.TwoPlayerConstantSum() {
		return minimizeRegret(ctx, standardized(g), options)
	}
	if err != nil || result.Exact != nil || !g.TwoPlayerConstantSum() {
		return result, err
	}
	// The float simplex method promises nothing, so its answer may need a rival.
	plain := standardized(g)
	if gap(plain, result.Probs) <= Tolerance {
		return result, nil
	}
	rival, err := minimizeRegret(ctx, plain, options)
	if err != nil || gap(plain, rival.Probs) < gap(plain, result.Probs) {
		return rival, err
	}
	return result, nil
}

// solver works up a tree, subgame by subgame.
type solver struct {
	Options
	ctx  context.Context
	game *engine.Game

	values  [][]*big.Rat // by node and player, for the roots solved so far; shared, never changed
	probs   []*big.Rat
	method  Method
	rounded bool

	// The work of Lemke's algorithm and of the search of pure strategies, over all pieces.
	floatMeter, exactMeter tableau.Meter
	searchWork             int64
}

var zero, one = new(big.Rat), big.NewRat(1, 1)

// newSolver starts with only the terminals solved, and the first action chosen everywhere.
func newSolver(ctx context.Context, g *engine.Game, options Options) *solver {
	s := &solver{
		Options:    options,
		ctx:        ctx,
		game:       g,
		values:     make([][]*big.Rat, len(g.Tree.Nodes)),
		probs:      make([]*big.Rat, g.Size),
		floatMeter: tableau.Meter{Limit: maxFloatWork},
		exactMeter: tableau.Meter{Limit: maxExactWork},
	}
	for i := range g.Decisions {
		s.choose(&g.Decisions[i], 0)
	}
	outcomes := make([][]*big.Rat, len(g.Tree.Payoff[0]))
	for _, ids := range g.Tree.Payoff {
		for outcome, id := range ids {
			outcomes[outcome] = append(outcomes[outcome], g.Numbers.Exact[id])
		}
	}
	for at, n := range g.Tree.Nodes {
		if n.Player == engine.TerminalNode {
			s.values[at] = outcomes[n.Ref]
		}
	}
	return s
}

func solvePieces(ctx context.Context, g *engine.Game, roots []bool, options Options) (Result, error) {
	s, nodes := newSolver(ctx, g, options), g.Tree.Nodes
	for at := len(nodes) - 1; at >= 0; at-- {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		if done := len(nodes) - at; done%(1<<16) == 0 {
			s.Progress(fmt.Sprintf("subgames: %d of %d nodes", done, len(nodes)))
		}
		if roots[at] && s.values[at] == nil && !s.induce(at) {
			if err := s.solvePiece(at); err != nil {
				return Result{}, err
			}
		}
	}
	result := Result{Probs: ratio.Floats(s.probs), Method: s.method}
	if !s.rounded {
		result.Exact = s.probs
	}
	return result, nil
}

func (s *solver) choose(d *engine.Decision, action int) {
	for a := range d.Actions {
		s.probs[d.Offset+a] = zero
	}
	s.probs[d.Offset+action] = one
}

// induce solves a subgame if all children of its root are solved. Ties go to the first action.
func (s *solver) induce(at int) bool {
	n := s.game.Tree.Nodes[at]
	children := s.values[n.First:][:n.Count]
	for _, child := range children {
		if child == nil {
			return false
		}
	}
	if n.Player == engine.ChanceNode {
		s.values[at] = s.mean(children, func(i int) *big.Rat { return s.odds(n, i) })
		return true
	}
	best := 0
	for a, child := range children {
		if x, most := child[n.Player], children[best][n.Player]; x != most && x.Cmp(most) > 0 {
			best = a
		}
	}
	s.choose(&s.game.Decisions[n.Ref], best)
	s.values[at] = children[best]
	return true
}

func (s *solver) odds(n engine.Node, child int) *big.Rat {
	return s.game.Numbers.Exact[s.game.Tree.Chance[int(n.Ref)+child]]
}

// mean returns each player's expected payoff in a lottery.
func (s *solver) mean(payoffs [][]*big.Rat, chance func(i int) *big.Rat) []*big.Rat {
	sums := make([]*big.Rat, len(s.game.Players))
	for p := range sums {
		sums[p] = new(big.Rat)
	}
	var term big.Rat
	for i, payoff := range payoffs {
		if odds := chance(i); odds.Sign() != 0 {
			for p, sum := range sums {
				sums[p] = s.trim(sum.Add(sum, term.Mul(odds, payoff[p])))
			}
		}
	}
	return sums
}

// roundedBits is the precision of a number that was too long to keep.
const roundedBits = 256

// trim returns x, or if it is too long, a short number very near it.
func (s *solver) trim(x *big.Rat) *big.Rat {
	if bits := x.Denom().BitLen(); bits <= 2*roundedBits || bits <= s.MaxBits && !s.rounded {
		return x
	}
	s.rounded = true
	near := new(big.Float).SetPrec(roundedBits).SetRat(x)
	if near.MantExp(nil) < -s.MaxBits {
		return new(big.Rat)
	}
	short, _ := near.Rat(nil)
	return short
}

func (s *solver) solvePiece(root int) error {
	f, err := s.newForm(root)
	if err != nil {
		return err
	}
	var plans [][]*big.Rat
	method := PureSearch
	switch {
	case len(f.seats) <= 1:
		method, plans = OnePlayer, f.optimum()
	case s.game.TwoPlayerConstantSum():
		method = LinearProgram
		plans, err = s.solveProgram(f)
	case len(f.seats) == 2:
		method = Lemke
		plans, err = s.lemke(f)
	default:
		plans, err = s.searchPure(f)
	}
	if err != nil {
		return err
	}
	s.method = max(s.method, method)
	for i := range f.seats {
		s.adopt(f, i, plans)
	}
	if root > 0 { // nothing builds on the value of the whole tree
		s.values[root] = s.mean(f.payoffs, func(end int) *big.Rat { return f.reach(end, f.chances[end], plans, -1) })
	}
	return nil
}

// adopt turns a seat's plan into probabilities. Where its own moves never lead, the
// choice changes no one's payoff or best response, so it is free to be a good one.
func (s *solver) adopt(f *form, i int, plans [][]*big.Rat) {
	own, plan := &f.seats[i], plans[i]
	var fallback []int
	for k, d := range own.decisions {
		if plan[d.parent].Sign() == 0 {
			if fallback == nil {
				fallback = f.respond(i, plans, f.uniform())
			}
			s.choose(d.source, fallback[k]-d.first)
			continue
		}
		for a := range d.count {
			s.probs[d.source.Offset+a] = new(big.Rat).Quo(plan[d.first+a], plan[d.parent])
		}
	}
}
