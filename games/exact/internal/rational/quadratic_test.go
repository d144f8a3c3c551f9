package rational

import (
	"math/big"
	"testing"
)

func TestLeastSign(t *testing.T) {
	// Horn's matrix is copositive, though not strictly, and is no sum of a semidefinite and a non-negative one.
	horn := [][]int64{{1, -1, 1, 1, -1}, {-1, 1, -1, 1, 1}, {1, -1, 1, -1, 1}, {1, 1, -1, 1, -1}, {-1, 1, 1, -1, 1}}
	for _, c := range []struct {
		matrix     [][]int64
		free, want int
	}{
		{[][]int64{{2, -1}, {-1, 2}}, 2, 1},
		{[][]int64{{1, 2}, {2, 1}}, 0, 1},
		{[][]int64{{1, 2}, {2, 1}}, 1, -1},
		{[][]int64{{1, -1}, {-1, 1}}, 0, 0},
		{[][]int64{{1, 1}, {1, 1}}, 2, 0},
		{[][]int64{{0, 1}, {1, 5}}, 1, -1},
		{[][]int64{{3, -2, -2}, {-2, 3, -2}, {-2, -2, 3}}, 0, -1},
		{horn, 0, 0},
		{horn, 5, -1},
	} {
		matrix := make([][]*big.Rat, len(c.matrix))
		for i, row := range c.matrix {
			for _, entry := range row {
				matrix[i] = append(matrix[i], big.NewRat(entry, 1))
			}
		}
		if got := LeastSign(t.Context(), matrix, c.free); got != c.want {
			t.Errorf("%v with %d free: got %d, want %d", c.matrix, c.free, got, c.want)
		}
	}
}
