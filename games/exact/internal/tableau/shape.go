package tableau

import (
	"math/big"
	"slices"
)

// dropped is the place of a variable that has left the tableau.
const dropped = -1 << 31

// Size is the number of rows and of columns.
func (t *Tableau) Size() (rows, cols int) { return t.rows, t.cols }

// Set makes t a copy of src, reusing the memory that t has.
func (t *Tableau) Set(src *Tableau) {
	if cap(t.cells) < len(src.cells) {
		t.cells = make([]big.Int, len(src.cells))
	}
	t.rows = src.rows
	t.cols = src.cols
	t.cells = t.cells[:len(src.cells)]
	for i := range t.cells {
		t.cells[i].Set(&src.cells[i])
	}
	t.det.Set(&src.det)
	t.basic = append(t.basic[:0], src.basic...)
	t.nonbasic = append(t.nonbasic[:0], src.nonbasic...)
	t.place = append(t.place[:0], src.place...)
	t.free = append(t.free[:0], src.free...)
	t.reference = append(t.reference[:0], src.reference...)
}

// Drop fixes a column's variable at zero and removes the column, which moves the later ones left. The variable then
// has neither row nor column. Drop calls Rebase.
func (t *Tableau) Drop(col int) {
	kept := 0
	for start := 0; start < len(t.cells); start += t.cols + 1 {
		for j := range t.cols + 1 {
			if j != col {
				// Copying a big.Int would make two cells share one array of words, so they are swapped.
				t.cells[kept], t.cells[start+j] = t.cells[start+j], t.cells[kept]
				kept++
			}
		}
	}
	t.cells = t.cells[:kept]
	t.cols--
	t.place[t.nonbasic[col]] = dropped
	t.nonbasic = slices.Delete(t.nonbasic, col, col+1)
	for j, variable := range t.nonbasic {
		t.place[variable] = ^j
	}
	t.Rebase()
}

// Variables is the number of variables, dropped ones included.
func (t *Tableau) Variables() int { return len(t.place) }
