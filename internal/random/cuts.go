package random

import "math"

// Cuts holds the running sums of four chances. A distribution takes one or more,
// and drawing from one of up to four outcomes needs no loop to mispredict.
type Cuts [4]uint64

// Set fills c from the next four chances, given the sum of those before, and returns the new sum.
func (c *Cuts) Set(probs *[4]float64, sum float64) float64 {
	// Rounding up lets the likely outcomes cover every draw, so that none is left for one of chance 0.
	const up = 1 + 0x1p-32
	first := sum + probs[0]
	second := first + probs[1]
	third := second + probs[2]
	sum = third + probs[3]
	// The bits of positive floats are in the same order as the floats.
	c[0], c[1], c[2], c[3] = math.Float64bits(first*up), math.Float64bits(second*up), math.Float64bits(third*up), math.Float64bits(sum*up)
	return sum
}

// Cut draws an outcome from the distribution that starts at cuts[0]. It never draws one of chance 0.
func (s *Stream) Cut(cuts []Cuts) int {
	u := math.Float64bits(unit(s.Uint64()))
	for i := 0; ; i++ {
		if c := &cuts[i]; u < c[3] {
			return 4*i + 3 - int((u-c[0])>>63+(u-c[1])>>63+(u-c[2])>>63)
		}
	}
}
