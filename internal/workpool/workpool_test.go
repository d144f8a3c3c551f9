package workpool

import (
	"slices"
	"testing"
)

func TestEveryTaskRunsOnceARound(t *testing.T) {
	const runs = 500
	counts := make([]int, 7) // plain memory, so that the race detector checks the ordering
	doubled := make([]int, 3)
	count := NewRound(len(counts), func(_, i int) { counts[i]++ })
	double := NewRound(len(doubled), func(_, i int) { doubled[i] = counts[i] + counts[i+4] })
	for _, size := range []int{3, 1, 2} {
		clear(counts)
		pool := Start(size)
		for run := 1; run <= runs; run++ {
			pool.Run(count)
			pool.Run(double)
			if slices.Min(doubled) != 2*run || slices.Max(doubled) != 2*run {
				t.Fatalf("run %d with %d workers: %v", run, size, doubled)
			}
		}
		pool.Stop()
	}
	var alone *Pool
	alone.Run(count)
	if counts[6] != runs+1 {
		t.Errorf("counts %v", counts)
	}
}
