package complementary

import (
	"errors"
	"fmt"
	"math/big"
	"testing"

	"github.com/nashlab/nashlab/games/exact/internal/simplex"
	"github.com/nashlab/nashlab/games/exact/internal/tableau"
)

func integers(values ...int64) []big.Int {
	list := make([]big.Int, len(values))
	for i, v := range values {
		list[i].SetInt64(v)
	}
	return list
}

// The polyhedron is 2x ≤ 1, 3x ≤ 1, so raising x ends at 1/3.
func TestIntegersTakeOverOnlyWhenFloatsFail(t *testing.T) {
	program := simplex.Program{A: integers(2, 3), B: integers(1, 1), C: integers(0)}
	faithful := []float64{2, 3}
	misleading := []float64{3, 2}
	ones := []float64{1, 1}
	for name, c := range map[string]struct {
		polyhedron Polyhedron
		want       string
		err        error
	}{
		"floats suffice":   {Polyhedron{program, faithful, ones, nil, nil}, "[1/3] false", nil},
		"a wrong vertex":   {Polyhedron{program, misleading, ones, nil, nil}, "[1/3] true", nil},
		"no floats":        {Polyhedron{program, nil, nil, nil, nil}, "[1/3] true", nil},
		"floats past work": {Polyhedron{program, faithful, ones, &tableau.Meter{Limit: 1}, nil}, "[1/3] true", nil},
		"exact past work":  {Polyhedron{program, nil, nil, nil, &tableau.Meter{Limit: 1}}, "", ErrWork},
	} {
		got, err := Follow([]Polyhedron{c.polyhedron}, func(walkers []Walker, exact bool) (string, error) {
			if _, err := walkers[0].Enter(t.Context(), 0); err != nil {
				return "", err
			}
			x, err := walkers[0].Vertex(t.Context())
			return fmt.Sprint(x.Over(x.Den), exact), err
		})
		if got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q, %v; want %q, %v", name, got, err, c.want, c.err)
		}
	}
}
