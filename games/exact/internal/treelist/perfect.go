package treelist

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/internal/engine"
)

// A play is a subgame-perfect equilibrium of a subgame. Plays share their parts.
type play struct {
	payoffs  []*big.Rat
	choices  []choice // at the decisions of its own piece
	subgames []*play  // in the subgames below those, reached or not

	// After a single decision, taken replaces subgames[action]. All its plays can thus share one list of threats.
	taken  *play
	action int
}

// A choice is a decision and its value.
type choice struct{ decision, value int }

// adopt makes the profile follow a play.
func (s *searcher) adopt(p *play) {
	for _, c := range p.choices {
		s.current[c.decision] = c.value
	}
	for i, below := range p.subgames {
		if p.taken != nil && i == p.action {
			below = p.taken
		}
		s.adopt(below)
	}
}

// perfectPlays returns a subgame-perfect equilibrium for each outcome that has one. It goes from the leaves up, and
// keeps every outcome of every subgame, since one that is never reached can serve as a threat.
func (s *searcher) perfectPlays(mixed bool) []*play {
	s.work = 0
	defer clear(s.solved)
	for at := int32(len(s.nodes)) - 1; at >= 0 && s.ctx.Err() == nil; at-- {
		if done := len(s.nodes) - int(at); done%(1<<16) == 0 {
			s.Progress(fmt.Sprintf("subgame-perfect outcomes: %d of %d nodes", done, len(s.nodes)))
		}
		if !s.roots[at] || s.nodes[at].Player == engine.TerminalNode && at > 0 {
			continue
		}
		plays := s.subgamePlays(at, mixed)
		s.Unfinished = s.Unfinished || s.spent()
		if len(plays) == 0 {
			return nil
		}
		s.solved[at] = plays
	}
	return s.solved[0]
}

func (s *searcher) subgamePlays(at int32, mixed bool) []*play {
	n := s.nodes[at]
	if n.Player == engine.TerminalNode {
		return []*play{{payoffs: s.payoffs[n.Ref]}}
	}
	if slices.Contains(s.roots[n.First:][:n.Count], false) {
		return s.piecePlays(s.pieceAt(at), mixed)
	}
	children := make([][]*play, n.Count)
	for i := range n.Count {
		children[i] = s.solved[n.First+i]
		s.solved[n.First+i] = nil
		if children[i] == nil {
			children[i] = s.subgamePlays(n.First+i, mixed)
		}
	}
	if n.Player == engine.ChanceNode {
		return s.chancePlays(n, children)
	}
	return s.decisionPlays(n, children)
}

// decisionPlays is a step of backward induction that keeps every tie. An outcome of an action stands if it pays the
// mover no less than the worst outcome of each other action.
func (s *searcher) decisionPlays(n engine.Node, children [][]*play) (plays []*play) {
	byPayoff := func(a, b *play) int { return rational.Compare(a.payoffs[n.Player], b.payoffs[n.Player]) }
	threats := make([]*play, len(children))
	for a, child := range children {
		threats[a] = slices.MinFunc(child, byPayoff)
	}
	assured := slices.MaxFunc(threats, byPayoff)
	for a, child := range children {
		for _, next := range child {
			if byPayoff(next, assured) >= 0 {
				plays = append(plays, &play{next.payoffs, []choice{{int(n.Ref), a}}, threats, next, a})
			}
		}
	}
	return s.trim(plays)
}

// chancePlays combines the outcomes of the branches of a chance node in every way.
func (s *searcher) chancePlays(n engine.Node, children [][]*play) []*play {
	plays := []*play{{payoffs: slices.Repeat([]*big.Rat{zero}, len(s.game.Players))}}
	for i, child := range children {
		prob := s.branchProb(n, int32(i))
		if prob.Sign() == 0 {
			child = child[:1]
		}
		var longer []*play
		for _, before := range plays {
			for _, next := range child {
				payoffs := make([]*big.Rat, len(next.payoffs))
				for p, payoff := range next.payoffs {
					payoffs[p] = plus(before.payoffs[p], times(prob, payoff))
				}
				longer = append(longer, &play{payoffs: payoffs, subgames: []*play{before, next}})
			}
			s.work += playCost * int64(len(child)-1)
			if s.spent() {
				break
			}
		}
		plays = s.trim(longer)
	}
	return plays
}

// piecePlays finds the equilibria of a piece in which something is hidden.
func (s *searcher) piecePlays(p piece, mixed bool) (plays []*play) {
	seen := map[string]bool{}
	record := func() {
		key := s.outcomeKey(p.root)
		if seen[key] {
			return
		}
		seen[key] = true
		found := &play{payoffs: s.expectedPayoffs(p.root)}
		for _, d := range p.decisions {
			found.choices = append(found.choices, choice{d, s.current[d]})
		}
		for _, at := range p.subgames {
			found.subgames = append(found.subgames, s.solved[at][s.current[s.variableAt(at)]])
		}
		s.work += playCost + int64(len(p.decisions)+len(p.subgames))
		plays = append(plays, found)
	}
	if mixed {
		s.eachCombination(p.subgames, func() { s.eachExtreme(p, s.Budget*pivotsPerNode/pieceShare, record) })
	}
	s.eachPureOutcome(p, record)
	return s.trim(plays)
}

// eachCombination calls visit with every choice of an equilibrium in each of the subgames, until the budget is spent.
func (s *searcher) eachCombination(subgames []int32, visit func()) {
	if len(subgames) == 0 {
		visit()
		return
	}
	variable := s.variableAt(subgames[0])
	for value := 0; value < s.values(variable) && !s.spent(); value++ {
		s.current[variable] = value
		s.eachCombination(subgames[1:], visit)
	}
}

// playCost is the work of making and comparing a play, in nodes visited.
const playCost = 10

// trim cuts a list of plays to the limit. Those that only repeat the payoffs of another go first, because they add no
// threat. Once the budget is spent it keeps one play, with which the rest of the tree takes a single pass.
func (s *searcher) trim(plays []*play) []*play {
	s.work += playCost * int64(max(len(plays)-1, 0))
	if len(plays) > 1 && s.spent() {
		return plays[:1:1]
	}
	if len(plays) <= s.Limit && (len(plays) <= 1 || !s.ByPayoffs) {
		return plays
	}
	var distinct, repeats []*play
	seen := map[string]bool{}
	for _, p := range plays {
		if key := payoffKey(p.payoffs); seen[key] {
			repeats = append(repeats, p)
		} else {
			seen[key] = true
			distinct = append(distinct, p)
		}
	}
	plays = distinct
	if !s.ByPayoffs {
		s.RepeatsOmitted = true
		plays = append(plays, repeats...)
	}
	s.TooMany = s.TooMany || len(distinct) > s.Limit
	return slices.Clone(plays[:min(len(plays), s.Limit)])
}

func payoffKey(payoffs []*big.Rat) string {
	var key []byte
	for _, x := range payoffs {
		key, _ = x.AppendText(key)
		key = append(key, ' ')
	}
	return string(key)
}
