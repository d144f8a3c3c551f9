package sheet

import (
	"context"
	"fmt"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/parse"
)

// block is a rectangle of cells that all hold payoffs. Its cells are numbered row by row, from 0.
type block struct {
	rows     []Row // each has a filled cell in every column of the block
	from, to int   // the columns

	// Whether text in the first row or column may be labels that the layout did not find. Errors then say so.
	firstRowMayLabel, firstColumnMayLabel bool
}

func (b block) width() int { return b.to - b.from }

// locate returns the row and the column of cell i.
func (b block) locate(i int) (Row, int) { return b.rows[i/b.width()], b.from + i%b.width() }

func (b block) cell(i int) string {
	row, column := b.locate(i)
	return row.Cells[column]
}

func (b block) describe(i int) string {
	row, column := b.locate(i)
	return row.describe(column)
}

// index returns the number of the first cell that passes a test, or -1.
func (b block) index(test func(cell string) bool) int {
	for i, row := range b.rows {
		if c := slices.IndexFunc(row.Cells[b.from:b.to], test); c >= 0 {
			return i*b.width() + c
		}
	}
	return -1
}

// all reports whether every cell passes a test.
func (b block) all(test func(cell string) bool) bool {
	return b.index(func(cell string) bool { return !test(cell) }) < 0
}

// payoffs holds the numbers of a block by player, row and column. The second player's are nil for single numbers.
type payoffs [2][][]games.Number

func (p payoffs) arePairs() bool { return p[1] != nil }

// kind returns the value of Options.Cells that describes the payoffs.
func (p payoffs) kind() string {
	if p.arePairs() {
		return cellsPairs
	}
	return cellsNumbers
}

func (p payoffs) equal(other payoffs) bool {
	sameRow := func(a, b []games.Number) bool {
		return slices.EqualFunc(a, b, func(x, y games.Number) bool { return x.Cmp(y) == 0 })
	}
	return slices.EqualFunc(p[0], other[0], sameRow) && slices.EqualFunc(p[1], other[1], sameRow)
}

// crop returns the first rows and columns.
func (p payoffs) crop(rows, cols int) (cropped payoffs) {
	for player, matrix := range p {
		for _, row := range matrix[:min(rows, len(matrix))] {
			cropped[player] = append(cropped[player], row[:cols])
		}
	}
	return cropped
}

// readPayoffs chooses the notation of a block, and reads its numbers.
func (r *reader) readPayoffs(ctx context.Context, b block) (payoffs, error) {
	n, err := r.chooseNotation(b)
	if err != nil {
		return payoffs{}, err
	}
	if err := r.options.Fits(b.bytes(n)); err != nil {
		return payoffs{}, err
	}
	r.notation = n
	r.warnOfHiddenPairs(b, n)
	return b.read(ctx, n)
}

// bytes estimates the memory that reading and compiling the block takes.
func (b block) bytes(n notation) float64 {
	bytes := 0
	for _, row := range b.rows {
		for _, cell := range row.Cells[b.from:b.to] {
			bytes += cellBytes + n.numbersPerCell()*parse.ExtraBytes(cell)
		}
	}
	return float64(bytes)
}

// read works out the numbers, in a notation that fits every cell.
func (b block) read(ctx context.Context, n notation) (payoffs, error) {
	var p payoffs
	for i, row := range b.rows {
		if err := ctx.Err(); err != nil {
			return payoffs{}, err
		}
		for player := range n.numbersPerCell() {
			p[player] = append(p[player], make([]games.Number, b.width()))
		}
		for j, cell := range row.Cells[b.from:b.to] {
			numerals, _ := n.scan(cell)
			for player := range n.numbersPerCell() {
				x, err := numerals[player].value()
				if err != nil {
					return payoffs{}, fmt.Errorf("%s: %w", row.place(b.from+j), err)
				}
				p[player][i][j] = x
			}
		}
	}
	return p, nil
}
