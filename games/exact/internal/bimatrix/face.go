package bimatrix

import (
	"context"
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/tableau"
)

// A pivoter makes the pivots of a search, until its budget is spent or its context ends.
type pivoter struct {
	ctx   context.Context
	meter tableau.Meter
	err   error // once set, every loop ends and its result is to be ignored
}

func (p *pivoter) pivot(t *tableau.Tableau, row, col int) {
	rows, cols := t.Size()
	switch {
	case p.err != nil:
	case !p.meter.Charge(rows*(cols+1), t.Det()):
		p.err = ErrTooMany
	default:
		p.err = t.Pivot(p.ctx, row, col)
	}
}

// A face is the part of a polytope where some variables are zero. Its tableau is at one of its vertices.
type face struct {
	*tableau.Tableau
	*pivoter
}

// value is a variable's value at the vertex, times Det, or nil if that is zero.
func (f face) value(variable int) *big.Int {
	if row := f.Row(variable); row >= 0 && f.RHS(row).Sign() > 0 {
		return f.RHS(row)
	}
	return nil
}

// largestCell is the column of a row's largest cell of a sign, or -1.
func (f face) largestCell(row, sign int) int {
	best := -1
	_, cols := f.Size()
	for j := range cols {
		if cell := f.At(row, j); cell.Sign() == sign && (best < 0 || cell.CmpAbs(f.At(row, best)) > 0) {
			best = j
		}
	}
	return best
}

// fixAtZero restricts the face to the points where a variable is zero, by minimizing that variable. It is false if
// there are none.
func (f face) fixAtZero(variable int) bool {
	f.Rebase()
	for f.err == nil {
		row := f.Row(variable)
		if row < 0 {
			if col := f.Col(variable); col >= 0 {
				f.Drop(col)
			}
			return true
		}
		col := f.largestCell(row, 1)
		positive := f.RHS(row).Sign() > 0
		switch {
		case positive && col < 0: // its minimum is positive
			return false
		case positive:
			row = f.Leaving(col)
		case col < 0: // it is zero already, so any nonzero cell can pivot it out
			col = f.largestCell(row, -1)
			if col < 0 {
				return true
			}
		}
		f.pivot(f.Tableau, row, col)
	}
	return false
}

// canBePositive reports whether a variable is positive anywhere on the face. It makes only degenerate pivots, so the
// vertex stays the same.
func (f face) canBePositive(variable int) bool {
	if f.value(variable) != nil {
		return true
	}
	f.Rebase()
	for f.err == nil {
		col := f.Col(variable)
		if row := f.Row(variable); row >= 0 {
			col = f.largestCell(row, -1)
		}
		if col < 0 {
			return false
		}
		if !f.isDegenerate(col) {
			return true
		}
		f.pivot(f.Tableau, f.Leaving(col), col)
	}
	return false
}

// isDegenerate reports whether a pivot in a column would be degenerate.
func (f face) isDegenerate(col int) bool {
	rows, _ := f.Size()
	for i := range rows {
		if f.RHS(i).Sign() == 0 && f.At(i, col).Sign() > 0 {
			return true
		}
	}
	return false
}

// vertices calls visit once at each vertex. It is a depth-first search of the lexicographically feasible bases,
// which are connected and of which every vertex has at least one.
func (f face) vertices(visit func()) {
	for v := range f.Variables() {
		if _, cols := f.Size(); cols > 0 && !f.canBePositive(v) {
			f.fixAtZero(v) // with fewer columns, a vertex has fewer bases
		}
	}
	f.Rebase()
	if f.err != nil {
		return
	}
	s := vertexSearch{
		face:         f,
		visit:        visit,
		basis:        newBitSet(f.Variables()),
		support:      newBitSet(f.Variables()),
		seenBases:    map[string]bool{},
		seenSupports: map[string]bool{},
	}
	s.walk(0)
}

type vertexSearch struct {
	face
	visit   func()
	basis   bitSet // the variables in which the current basis differs from the first
	support bitSet // the positive variables, which identify a vertex

	seenBases, seenSupports map[string]bool
}

func (s *vertexSearch) walk(depth int) {
	s.seenBases[string(s.basis)] = true
	if len(s.seenBases) > maxBases || depth > maxDepth {
		s.err = ErrTooMany
		return
	}
	rows, cols := s.Size()
	clear(s.support)
	for i := range rows {
		if s.RHS(i).Sign() > 0 {
			s.support.flip(s.Basic(i))
		}
	}
	if !s.seenSupports[string(s.support)] {
		s.seenSupports[string(s.support)] = true
		s.visit()
	}
	for col := 0; col < cols && s.err == nil; col++ {
		row := s.Leaving(col)
		in := s.Nonbasic(col)
		out := s.Basic(row)
		s.basis.flip(in)
		s.basis.flip(out)
		if !s.seenBases[string(s.basis)] {
			s.pivot(s.Tableau, row, col)
			if s.err == nil {
				s.walk(depth + 1)
				s.pivot(s.Tableau, row, col) // the same pivot leads back
			}
		}
		s.basis.flip(in)
		s.basis.flip(out)
	}
}

// A bitSet is a set of variables, in bytes so that it converts to a map key.
type bitSet []byte

func newBitSet(n int) bitSet { return make(bitSet, (n+7)/8) }

func (b bitSet) flip(i int) { b[i/8] ^= 1 << (i % 8) }

// These keep the walk over one face within about a gigabyte.
const (
	maxBases = 5_000_000
	maxDepth = 1_000_000
)
