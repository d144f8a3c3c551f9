package exact_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/nashlab/nashlab/games/exact"
)

func ExampleMinimax() {
	rows, columns, _ := exact.Minimax(context.Background(), [][]float64{{3, -1}, {-2, 1}})
	fmt.Printf("%.4f %.4f\n", rows, columns) // 3/7, 4/7 and 2/7, 5/7
	// Output: [0.4286 0.5714] [0.2857 0.7143]
}

func TestMinimaxRefusesWhatIsNoMatrix(t *testing.T) {
	for _, payoffs := range [][][]float64{nil, {{}}, {{1, 2}, {3}}, {{math.NaN()}}, {{1, math.Inf(1)}}} {
		if _, _, err := exact.Minimax(t.Context(), payoffs); err == nil {
			t.Errorf("%v was solved", payoffs)
		}
	}
}
