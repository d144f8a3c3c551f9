package property_test

import (
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/nashlab/nashlab/internal/testutil/property"
)

func TestEveryRunDrawsTheSame(t *testing.T) {
	var draws [2][]int
	for i := range draws {
		property.Check(t, func(t *rapid.T) { draws[i] = append(draws[i], rapid.Int().Draw(t, "n")) })
	}
	if slices.Contains(os.Args, "-rapid.seed=0") {
		t.Skip("a random seed was asked for")
	}
	if len(draws[0]) == 0 || !slices.Equal(draws[0], draws[1]) {
		t.Errorf("drew %v, then %v", draws[0], draws[1])
	}
}
