package tableau

import (
	"context"
	"math/big"
)

// A Tableau is a system of equations, one a row:
//
//	Det·Basic(i) + Σ At(i, j)·Nonbasic(j) = RHS(i)
//
// Variables are numbered. At first, variable j is nonbasic in column j and variable
// cols+i, the slack of row i, is basic in that row; Det is 1 and stays positive.
type Tableau struct {
	rows, cols int
	cells      []big.Int // rows × (cols+1), the right-hand side last
	det        big.Int
	basic      []int
	nonbasic   []int
	place      []int   // by variable: its row, or ^column
	free       []bool  // by variable
	reference  []int   // the basis whose perturbation breaks ties
	u, v, w    big.Int // scratch
}

// New returns a tableau of zeros, to be filled through At and RHS.
func New(rows, cols int) *Tableau {
	t := &Tableau{
		rows: rows, cols: cols,
		cells:    make([]big.Int, rows*(cols+1)),
		basic:    make([]int, rows),
		nonbasic: make([]int, cols),
		place:    make([]int, rows+cols),
		free:     make([]bool, rows+cols),
	}
	t.resetBasis()
	return t
}

// Load makes t the tableau of A·x ≤ b at x = 0, reusing its memory. A is stored row by row, and has the shape of t.
func (t *Tableau) Load(a, b []big.Int) {
	for i := range t.rows {
		for j := range t.cols {
			t.At(i, j).Set(&a[i*t.cols+j])
		}
		t.RHS(i).Set(&b[i])
	}
	t.resetBasis()
}

// resetBasis makes the slacks basic.
func (t *Tableau) resetBasis() {
	t.det.SetInt64(1)
	for j := range t.cols {
		t.nonbasic[j] = j
		t.place[j] = ^j
	}
	for i := range t.rows {
		t.basic[i] = t.cols + i
		t.place[t.cols+i] = i
	}
	t.Rebase()
}

// At is the cell itself, not a copy.
func (t *Tableau) At(row, col int) *big.Int { return &t.cells[row*(t.cols+1)+col] }

// RHS is the right-hand side of a row, not a copy.
func (t *Tableau) RHS(row int) *big.Int { return t.At(row, t.cols) }

// Det is the common denominator of all cells. The caller must not change it.
func (t *Tableau) Det() *big.Int { return &t.det }

// Basic is the variable that is basic in a row.
func (t *Tableau) Basic(row int) int { return t.basic[row] }

// Nonbasic is the variable of a column.
func (t *Tableau) Nonbasic(col int) int { return t.nonbasic[col] }

// Row is where a variable is basic, or -1.
func (t *Tableau) Row(variable int) int { return max(t.place[variable], -1) }

// Col is where a variable is nonbasic, or -1.
func (t *Tableau) Col(variable int) int {
	if place := t.place[variable]; place < 0 && place != dropped {
		return ^place
	}
	return -1
}

// Value is a variable's value in the basic solution.
func (t *Tableau) Value(variable int) *big.Rat {
	if row := t.Row(variable); row >= 0 {
		return new(big.Rat).SetFrac(t.RHS(row), &t.det)
	}
	return new(big.Rat)
}

// Free lets a variable take any sign: once basic, no ratio test chooses it.
// An objective is a row whose slack is free.
func (t *Tableau) Free(variable int) { t.free[variable] = true }

// Rebase makes the current basis the reference of the lexicographic rule. If it is feasible, every basis that
// Leaving leads to from here is lexicographically feasible.
func (t *Tableau) Rebase() { t.reference = append(t.reference[:0], t.basic...) }

// Pivot swaps the variables of a row and a column, whose cell must not be zero.
// After an error, which only ctx causes, the tableau is of no further use.
func (t *Tableau) Pivot(ctx context.Context, row, col int) error {
	width := t.cols + 1
	source := t.cells[row*width:][:width]
	negative := source[col].Sign() < 0
	if negative {
		for j := range source {
			source[j].Neg(&source[j])
		}
	}
	for i := range t.rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		if i == row {
			continue
		}
		target := t.cells[i*width:][:width]
		t.eliminate(target, source, col)
		if !negative {
			target[col].Neg(&target[col])
		}
	}
	t.u.Set(&source[col])
	source[col].Set(&t.det)
	if negative {
		source[col].Neg(&source[col])
	}
	t.det.Set(&t.u)
	in, out := t.nonbasic[col], t.basic[row]
	t.basic[row] = in
	t.nonbasic[col] = out
	t.place[in] = row
	t.place[out] = ^col
	return nil
}

// eliminate updates every cell of target but the one in the pivot's column.
func (t *Tableau) eliminate(target, source []big.Int, col int) {
	p, f := &source[col], &target[col]
	if f.Sign() == 0 && p.Cmp(&t.det) == 0 {
		return
	}
	for j := range target {
		crossed := f.Sign() != 0 && source[j].Sign() != 0
		if j == col || !crossed && target[j].Sign() == 0 {
			continue
		}
		t.u.Mul(&target[j], p)
		if crossed {
			t.u.Sub(&t.u, t.v.Mul(f, &source[j]))
		}
		target[j].QuoRem(&t.u, &t.det, &t.w)
	}
}

// Leaving is the row whose variable first falls to zero as a column's variable grows,
// or -1 if none does. Ties are broken lexicographically, so no basis comes twice.
func (t *Tableau) Leaving(col int) int { return t.leastRatio(col, 1) }

// MostViolated is the row whose variable last rises to zero as a column's variable
// grows, or -1 if none rises. It gives the first pivot of Lemke's algorithm, where
// the column is minus the covering vector.
func (t *Tableau) MostViolated(col int) int { return t.leastRatio(col, -1) }

// leastRatio is the lexicographic ratio test among the rows whose cell in col has the given sign.
func (t *Tableau) leastRatio(col, sign int) int {
	best := -1
	for i := range t.rows {
		if t.At(i, col).Sign() != sign || t.free[t.basic[i]] {
			continue
		}
		if best < 0 || sign*t.compareRows(i, best, col) < 0 {
			best = i
		}
	}
	return best
}

// compareRows orders two perturbed right-hand sides, each divided by its cell in col.
// Those two cells have the same sign.
func (t *Tableau) compareRows(a, b, col int) int {
	if c := t.compareCells(a, b, t.cols, col); c != 0 {
		return c
	}
	for _, variable := range t.reference {
		switch place := t.place[variable]; {
		case place == a:
			return t.At(a, col).Sign()
		case place == b:
			return -t.At(b, col).Sign()
		case place < 0:
			if c := t.compareCells(a, b, ^place, col); c != 0 {
				return c
			}
		}
	}
	return 0
}

// compareCells compares the ratios of two rows' cells in the columns top and bottom, by cross-multiplying.
func (t *Tableau) compareCells(a, b, top, bottom int) int {
	t.u.Mul(t.At(a, top), t.At(b, bottom))
	t.v.Mul(t.At(b, top), t.At(a, bottom))
	return t.u.Cmp(&t.v)
}
