package bimatrix

import (
	"context"
	"math/big"

	"github.com/nashlab/nashlab/games/exact/internal/tableau"
)

// A meter counts the work of a search, in a way that does not depend on the machine.
type meter struct {
	ctx         context.Context
	work, limit int64
	err         error // once set, every loop ends and its result means nothing
}

func (m *meter) pivot(t *tableau.Tableau, row, col int) {
	rows, cols := t.Size()
	words := int64(t.Det().BitLen()/64 + 4) // the 4 stands for the fixed cost of an operation
	m.work += int64(rows*(cols+1)) * words * words
	switch {
	case m.err != nil:
	case m.limit > 0 && m.work > m.limit:
		m.err = ErrTooMany
	default:
		m.err = t.Pivot(m.ctx, row, col)
	}
}

// A face is the part of a polytope where some variables are zero, seen from a vertex.
type face struct {
	*tableau.Tableau
	*meter
}

// at is a variable's value at the vertex, times Det, or nil if that is zero.
func (f face) at(variable int) *big.Int {
	if row := f.Row(variable); row >= 0 && f.RHS(row).Sign() > 0 {
		return f.RHS(row)
	}
	return nil
}

// largest is the column of a row's largest cell of a sign, or -1.
func (f face) largest(row, sign int) int {
	best := -1
	_, cols := f.Size()
	for j := range cols {
		if cell := f.At(row, j); cell.Sign() == sign && (best < 0 || cell.CmpAbs(f.At(row, best)) > 0) {
			best = j
		}
	}
	return best
}

// hold shrinks the face to where a variable is zero. It is false if that is nowhere.
func (f face) hold(variable int) bool {
	f.Rebase()
	for f.err == nil {
		row := f.Row(variable)
		if row < 0 {
			if col := f.Col(variable); col >= 0 {
				f.Drop(col)
			}
			return true
		}
		col := f.largest(row, 1)
		if f.RHS(row).Sign() > 0 {
			if col < 0 {
				return false
			}
			row = f.Leaving(col)
		} else if col < 0 {
			if col = f.largest(row, -1); col < 0 {
				return true
			}
		}
		f.pivot(f.Tableau, row, col)
	}
	return false
}

// canRise reports whether a variable is positive anywhere. The vertex stays the same.
func (f face) canRise(variable int) bool {
	if f.at(variable) != nil {
		return true
	}
	f.Rebase()
	for f.err == nil {
		col := f.Col(variable)
		if row := f.Row(variable); row >= 0 {
			col = f.largest(row, -1)
		}
		if col < 0 {
			return false
		}
		if !f.blocked(col) {
			return true
		}
		f.pivot(f.Tableau, f.Leaving(col), col)
	}
	return false
}

// blocked reports whether a column's variable cannot rise at all in this basis.
func (f face) blocked(col int) bool {
	rows, _ := f.Size()
	for i := range rows {
		if f.RHS(i).Sign() == 0 && f.At(i, col).Sign() > 0 {
			return true
		}
	}
	return false
}

// vertices calls visit once at each vertex. It walks all lexicographically feasible
// bases, which are connected and of which every vertex has at least one.
func (f face) vertices(visit func()) {
	rows, cols := f.Size()
	variables := f.Variables()
	for v := range variables {
		if cols > 0 && !f.canRise(v) {
			f.hold(v) // fewer columns leave fewer bases to a vertex
			_, cols = f.Size()
		}
	}
	f.Rebase()
	basis, positive := make([]byte, (variables+7)/8), make([]byte, (variables+7)/8)
	flip := func(set []byte, v int) { set[v/8] ^= 1 << (v % 8) }
	bases, seen := map[string]bool{}, map[string]bool{}
	var walk func(depth int)
	walk = func(depth int) {
		if bases[string(basis)] = true; len(bases) > maxBases || depth > maxDepth {
			f.err = ErrTooMany
			return
		}
		clear(positive)
		for i := range rows {
			if f.RHS(i).Sign() > 0 {
				flip(positive, f.Basic(i))
			}
		}
		if !seen[string(positive)] {
			seen[string(positive)] = true
			visit()
		}
		for col := 0; col < cols && f.err == nil; col++ {
			row := f.Leaving(col)
			in, out := f.Nonbasic(col), f.Basic(row)
			flip(basis, in)
			flip(basis, out)
			if !bases[string(basis)] {
				if f.pivot(f.Tableau, row, col); f.err == nil {
					walk(depth + 1)
					f.pivot(f.Tableau, row, col)
				}
			}
			flip(basis, in)
			flip(basis, out)
		}
	}
	if f.err == nil {
		walk(0)
	}
}

// These keep the walk over one face within about a gigabyte.
const (
	maxBases = 5_000_000
	maxDepth = 1_000_000
)
