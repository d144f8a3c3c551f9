package random

// Cuts holds four cumulative chances as 63-bit integers. A distribution takes one or
// more, and drawing from one of up to five outcomes needs no loop to mispredict.
type Cuts [4]uint64

const never = 1 << 63

// CutsFor returns how many Cuts a distribution over n outcomes takes.
func CutsFor(n int) int { return max(n+2, 4) / 4 }

// SetCuts fills cuts from probs, which sum to 1.
func SetCuts(cuts []Cuts, probs []float64) {
	last := len(probs) - 1
	for last > 0 && probs[last] == 0 { // the last likely outcome takes what rounding leaves over
		last--
	}
	for i := range cuts[:CutsFor(len(probs))] {
		cuts[i] = Cuts{never, never, never, never}
	}
	sum := 0.0
	for i, p := range probs[:last] {
		sum += p
		cuts[i/4][i%4] = min(uint64(int64(sum*(1<<62)))<<1, never)
	}
}

// Cut draws one of n outcomes. It never draws one of chance 0.
func (s *Stream) Cut(cuts []Cuts, n int) (picked int) {
	u := s.Uint64() >> 1
	for i := 0; ; i++ {
		c := &cuts[i]
		picked += 4 - int((u-c[0])>>63+(u-c[1])>>63+(u-c[2])>>63+(u-c[3])>>63)
		if 4*i+5 >= n {
			return picked
		}
	}
}
