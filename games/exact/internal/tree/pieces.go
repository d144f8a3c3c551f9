package tree

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/games/exact/internal/tableau"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/num/ratio"
)

// solver holds the state of solving a tree from the leaves up.
type solver struct {
	Options
	ctx  context.Context
	game *engine.Game

	values  [][]*big.Rat // by node and player, for the roots solved so far; shared, never changed
	probs   []*big.Rat
	method  Method
	rounded bool
	ties    []Tie

	// The work of Lemke's algorithm and of the search of pure strategies, over all pieces.
	floatMeter, exactMeter tableau.Meter
	searchWork             int64

	logitWork int64 // what is left for the homotopy
}

var zero, one = new(big.Rat), big.NewRat(1, 1)

// newSolver starts with only the terminals solved, and the first action chosen everywhere.
func newSolver(ctx context.Context, g *engine.Game, options Options) *solver {
	s := &solver{
		Options:    options,
		ctx:        ctx,
		game:       g,
		values:     make([][]*big.Rat, len(g.Tree().Nodes)),
		probs:      make([]*big.Rat, g.Size),
		logitWork:  maxLogitWork,
		floatMeter: tableau.Meter{Limit: maxFloatWork},
		exactMeter: tableau.Meter{Limit: maxExactWork},
	}
	for i := range g.Decisions {
		s.choose(&g.Decisions[i], 0)
	}
	outcomes := OutcomePayoffs(g)
	for at, n := range g.Tree().Nodes {
		if n.Player == engine.TerminalNode {
			s.values[at] = outcomes[n.Ref]
		}
	}
	return s
}

// OutcomePayoffs returns the exact payoffs of a tree by outcome and player.
func OutcomePayoffs(g *engine.Game) [][]*big.Rat {
	outcomes := make([][]*big.Rat, len(g.Tree().Payoff[0]))
	for _, ids := range g.Tree().Payoff {
		for outcome, id := range ids {
			outcomes[outcome] = append(outcomes[outcome], g.Numbers.Exact[id])
		}
	}
	return outcomes
}

// solveAll solves the piece at each of the roots. Children come after their parents, so it goes backwards.
func (s *solver) solveAll(roots []bool) (Result, error) {
	nodes := s.game.Tree().Nodes
	for at := len(nodes) - 1; at >= 0; at-- {
		if err := s.ctx.Err(); err != nil {
			return Result{}, err
		}
		if done := len(nodes) - at; done%(1<<16) == 0 {
			s.Progress(fmt.Sprintf("subgames: %d of %d nodes", done, len(nodes)))
		}
		if roots[at] && s.values[at] == nil && !s.backwardStep(at) {
			if err := s.solvePiece(at); err != nil {
				return Result{}, err
			}
		}
	}
	result := Result{Probs: ratio.Floats(s.probs), Method: s.method, Ties: s.ties}
	if !s.rounded {
		result.Exact = s.probs
		result.SubgamePerfect = true
	}
	return result, nil
}

// choose makes a decision pure.
func (s *solver) choose(d *engine.Decision, action int) {
	for a := range d.Actions {
		s.probs[d.Offset+a] = zero
	}
	s.probs[d.Offset+action] = one
}

// backwardStep is one step of backward induction, if all children of a node are solved. Ties go to the first action.
func (s *solver) backwardStep(at int) bool {
	n := s.game.Tree().Nodes[at]
	children := s.values[n.First:][:n.Count]
	for _, child := range children {
		if child == nil {
			return false
		}
	}
	if n.Player == engine.ChanceNode {
		s.values[at] = s.expectation(children, func(i int) *big.Rat { return s.chanceOf(n, i) })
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
	if !s.game.TwoPlayerConstantSum() {
		s.noteTie(n, children, best)
	}
	return true
}

// noteTie records the actions that pay the mover the same as the best one, and somebody else differently.
func (s *solver) noteTie(n engine.Node, children [][]*big.Rat, best int) {
	equal := func(x, y *big.Rat) bool { return x == y || rational.Compare(x, y) == 0 }
	for a := best + 1; a < len(children); a++ {
		if equal(children[a][n.Player], children[best][n.Player]) &&
			!slices.EqualFunc(children[a], children[best], equal) {
			s.ties = append(s.ties, Tie{int(n.Ref), best, a})
		}
	}
}

func (s *solver) chanceOf(n engine.Node, child int) *big.Rat {
	return s.game.Numbers.Exact[s.game.Tree().Chance[int(n.Ref)+child]]
}

// expectation returns each player's expected payoff in a lottery.
func (s *solver) expectation(payoffs [][]*big.Rat, chance func(i int) *big.Rat) []*big.Rat {
	sums := make([]*big.Rat, len(s.game.Players))
	for p := range sums {
		sums[p] = new(big.Rat)
	}
	var term big.Rat
	for i, payoff := range payoffs {
		if prob := chance(i); prob.Sign() != 0 {
			for p, sum := range sums {
				sums[p] = s.roundIfLong(sum.Add(sum, term.Mul(prob, payoff[p])))
			}
		}
	}
	return sums
}

// roundedBits is the precision of a number that was too long to keep.
const roundedBits = 256

// roundIfLong returns x, or if it is too long, a short number very near it.
func (s *solver) roundIfLong(x *big.Rat) *big.Rat {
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

// solvePiece solves a piece in sequence form. This is where a method is picked for it.
func (s *solver) solvePiece(root int) error {
	f, err := s.newSequenceForm(root)
	if err != nil {
		return err
	}
	var plans [][]*big.Rat
	method := PureSearch
	switch {
	case len(f.players) <= 1:
		method = OnePlayer
		plans = f.solveOnePlayer()
	case s.game.TwoPlayerConstantSum():
		method = LinearProgram
		plans, err = s.solveProgram(f)
	case len(f.players) == 2:
		method = Lemke
		plans, err = s.lemke(f)
	default:
		plans, err = s.searchPure(f)
		if errors.Is(err, ErrNotFound) {
			method = Logit
			plans, err = s.followLogit(f)
		}
	}
	if err != nil {
		return err
	}
	s.method = max(s.method, method)
	for i := range f.players {
		s.setBehaviour(f, i, plans)
	}
	if root > 0 { // nothing builds on the value of the whole tree
		reach := func(leaf int) *big.Rat { return f.reach(leaf, f.chances[leaf], plans, -1) }
		s.values[root] = s.expectation(f.payoffs, reach)
	}
	return nil
}

// setBehaviour turns player i's realization plan into a behaviour strategy: each action gets its sequence's probability
// over its parent's. At a decision that the plan never reaches, the choice changes no payoff or best response, so a
// best response is played there.
func (s *solver) setBehaviour(f *sequenceForm, i int, plans [][]*big.Rat) {
	own := &f.players[i]
	plan := plans[i]
	var fallback []int
	for k, d := range own.decisions {
		if plan[d.parent].Sign() == 0 {
			if fallback == nil {
				fallback = f.bestResponse(i, plans, f.uniform())
			}
			s.choose(d.source, fallback[k]-d.first)
			continue
		}
		for a := range d.count {
			s.probs[d.source.Offset+a] = new(big.Rat).Quo(plan[d.first+a], plan[d.parent])
		}
	}
}
