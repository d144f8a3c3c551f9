//go:build !purego

package vec

import "testing"

func eachLevel(t *testing.T, test func(*testing.T)) {
	best := level
	defer func() { level = best }()
	for level = pureGo; level <= best; level++ {
		t.Run([...]string{"pure Go", "AVX2", "AVX-512"}[level], test)
	}
}
