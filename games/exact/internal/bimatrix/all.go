package bimatrix

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/games/exact/internal/simplex"
	"github.com/nashlab/nashlab/games/exact/internal/tableau"
)

// ErrTooMany says that a search reached one of its limits. The equilibria that come
// with it are true ones, but there may be more.
var ErrTooMany = errors.New("the search for all equilibria reached its limit")

// errEnough ends the enumeration of the first face, once it has more vertices than the list can hold.
var errEnough = errors.New("more vertices than the list has room for")

// Limits bound a search and report its progress. The zero value does neither.
type Limits struct {
	// Work is about the number of machine words multiplied.
	Work int64
	// Equilibria is the length that the list may reach.
	Equilibria int
	// Progress is told now and then what share of the search tree is done.
	Progress func(share float64, found int)
}

// All lists every extreme equilibrium once, degenerate games included.
//
// It branches on labels, in the manner of Audet, Hansen, Jaumard and Savard (2001):
// either the first player's point has a label, or it has not and the second's has.
// Each choice shrinks a face of one polytope, and an empty face ends the branch. Once
// all labels are assigned, each pair of vertices of the two faces is an equilibrium.
// No pair lies in two branches, and most vertices are never seen.
func (g *Game) All(ctx context.Context, limits Limits) ([]Equilibrium, error) {
	s := g.newSearch(ctx, limits)
	s.explore(s.origins(), 0, 1)
	return s.result()
}

// AllOptimal is All for a constant-sum game of which one extreme equilibrium is known.
// There, a player's optimal strategies are the face that has the labels that any one
// optimal strategy of the opponent lacks, so no branching is needed.
func (g *Game) AllOptimal(ctx context.Context, known Equilibrium, limits Limits) ([]Equilibrium, error) {
	var missing [2][]int
	for player := range missing {
		missing[player] = g.missingLabels(player, known[player])
	}
	if len(missing[0])+len(missing[1]) == g.labels() && len(missing[0]) == len(g.kept[1]) {
		return []Equilibrium{known}, nil // each face is a single nondegenerate vertex
	}
	s := g.newSearch(ctx, limits)
	faces := s.origins()
	for player, f := range faces {
		var variables []int
		for _, label := range missing[1-player] {
			variables = append(variables, g.variable(player, label))
		}
		slices.Sort(variables) // unused actions first: they cost no pivot
		for _, v := range variables {
			f.fixAtZero(v)
		}
	}
	s.collect(faces)
	return s.result()
}

// missingLabels lists the labels that a strategy does not have.
func (g *Game) missingLabels(player int, probs []*big.Rat) []int {
	p := g.polytopes[player]
	kept := g.kept[player]
	weights, _ := rational.Integers(probs, 0)
	payoffs := make([]big.Int, len(p.B))
	best := new(big.Int)
	var labels []int
	var term big.Int
	for j, action := range kept {
		if weights[action].Sign() == 0 {
			continue
		}
		labels = append(labels, g.label(player, j))
		for i := range payoffs {
			payoffs[i].Add(&payoffs[i], term.Mul(&p.A[i*len(kept)+j], weights[action]))
			if payoffs[i].Cmp(best) > 0 {
				best.Set(&payoffs[i])
			}
		}
	}
	for i := range payoffs {
		if payoffs[i].Cmp(best) < 0 {
			labels = append(labels, g.label(player, len(kept)+i))
		}
	}
	return labels
}

// A search is the state of the branching on labels.
type search struct {
	*Game
	pivoter
	limits   Limits
	assigned []bool             // by label: one of the faces has it at every point
	positive []int              // variables that must be positive at the first player's point
	copies   []*tableau.Tableau // by depth
	found    []Equilibrium
	done     float64 // the share of the search tree
	reported int64   // the work at the last report
}

func (g *Game) newSearch(ctx context.Context, limits Limits) *search {
	return &search{
		Game:     g,
		pivoter:  pivoter{ctx: ctx, meter: tableau.Meter{Limit: limits.Work}, err: ctx.Err()},
		limits:   limits,
		assigned: make([]bool, g.labels()),
	}
}

// origins returns both whole polytopes as faces.
func (s *search) origins() [2]face {
	return [2]face{{s.polytopes[0].Tableau(), &s.pivoter}, {s.polytopes[1].Tableau(), &s.pivoter}}
}

// result sorts the equilibria by the size of their supports, and then with earlier actions first.
func (s *search) result() ([]Equilibrium, error) {
	if s.err != nil && !errors.Is(s.err, ErrTooMany) {
		return nil, s.err
	}
	slices.SortFunc(s.found, func(a, b Equilibrium) int {
		if order := a.supportSize() - b.supportSize(); order != 0 {
			return order
		}
		if order := slices.CompareFunc(b[0], a[0], rational.Compare); order != 0 {
			return order
		}
		return slices.CompareFunc(b[1], a[1], rational.Compare)
	})
	return s.found, s.err
}

func (e Equilibrium) supportSize() int {
	n := 0
	for _, probs := range e {
		for _, p := range probs {
			n += p.Sign()
		}
	}
	return n
}

// explore finds the equilibria within two faces, which make up a given share of the search tree. It may change their
// bases only.
func (s *search) explore(faces [2]face, depth int, share float64) {
	label, has := s.nextLabel(faces)
	if label < 0 {
		s.collect(faces)
		s.advance(share)
		return
	}
	s.assigned[label] = true
	defer func() { s.assigned[label] = false }()
	if has {
		s.explore(faces, depth, share)
		return
	}
	if depth == len(s.copies) {
		s.copies = append(s.copies, new(tableau.Tableau))
	}
	for player := range faces {
		if player == 1 {
			s.positive = append(s.positive, s.variable(0, label))
		}
		if smaller, ok := s.restrict(faces, player, label, depth); ok {
			faces := faces
			faces[player] = smaller
			s.explore(faces, depth+1, share/2)
		} else {
			s.advance(share / 2)
		}
	}
	s.positive = s.positive[:len(s.positive)-1]
}

// restrict restricts a copy of one face to the points that have a label. It is false if none is left.
func (s *search) restrict(faces [2]face, player, label, depth int) (face, bool) {
	f := faces[player]
	variable := s.variable(player, label)
	if s.err != nil || f.value(variable) != nil && f.largestCell(f.Row(variable), 1) < 0 {
		return f, false
	}
	s.copies[depth].Set(f.Tableau)
	f.Tableau = s.copies[depth]
	if !f.fixAtZero(variable) {
		return f, false
	}
	if player == 0 && slices.ContainsFunc(s.positive, func(v int) bool { return !f.canBePositive(v) }) {
		return f, false
	}
	return f, s.err == nil
}

// nextLabel picks the next label, or -1 if none is left, and reports whether a face already has it at every point.
// Labels that one face cannot have come first, as they do not branch. Next is the label that both vertices are
// furthest from having, by the product of its variables' values and the steps that would take those to zero.
func (s *search) nextLabel(faces [2]face) (label int, has bool) {
	label = -1
	furthest := -1.0
	for l, assigned := range s.assigned {
		if assigned {
			continue
		}
		distance := 1.0
		for player, f := range faces {
			variable := s.variable(player, l)
			value := f.value(variable)
			if value == nil {
				distance = 0
				continue
			}
			row := f.Row(variable)
			col := f.largestCell(row, 1)
			if col < 0 {
				return l, false
			}
			distance *= rational.Quotient(value, f.Det()) * rational.Quotient(value, f.At(row, col))
		}
		if distance > furthest {
			label = l
			furthest = distance
		}
	}
	if label < 0 {
		return -1, false
	}
	return label, !faces[0].canBePositive(s.variable(0, label)) || !faces[1].canBePositive(s.variable(1, label))
}

// collect pairs the vertices of two faces that have all labels between them.
func (s *search) collect(faces [2]face) {
	var strategies [2][][]*big.Rat
	for player, f := range faces {
		if s.err != nil {
			return
		}
		own := face{new(tableau.Tableau), f.pivoter}
		own.Set(f.Tableau)
		own.vertices(func() {
			if player == 0 && slices.ContainsFunc(s.positive, func(v int) bool { return own.value(v) == nil }) {
				return
			}
			z := simplex.BasicSolution(own.Tableau, len(s.kept[player]))
			if z.Sum().Sign() == 0 {
				return
			}
			strategy := s.strategy(player, z)
			strategies[player] = append(strategies[player], strategy)
			if player == 0 && s.limits.Equilibria > 0 && len(strategies[0]) > s.limits.Equilibria {
				s.err = errEnough
			}
			if player == 1 {
				s.pair(strategies[0], strategy)
			}
			s.advance(0)
		})
		if errors.Is(s.err, errEnough) {
			s.err = nil // pairing these with any vertex reaches the limit
		}
		if len(strategies[player]) == 0 {
			return
		}
	}
}

// pair lists a strategy of the second player with each of the first player's.
func (s *search) pair(firsts [][]*big.Rat, second []*big.Rat) {
	for _, first := range firsts {
		if s.limits.Equilibria > 0 && len(s.found) == s.limits.Equilibria {
			s.err = ErrTooMany
			return
		}
		s.found = append(s.found, Equilibrium{first, second})
	}
}

// reportEvery is the work between two reports, a few hundredths of a second.
const reportEvery = 10_000_000

// advance counts a share of the search tree as done, and reports progress now and then.
func (s *search) advance(share float64) {
	s.done += share
	if s.limits.Progress != nil && s.err == nil && s.meter.Work-s.reported > reportEvery {
		s.reported = s.meter.Work
		s.limits.Progress(s.done, len(s.found))
	}
}
