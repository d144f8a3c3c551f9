package random

// Cuts holds the running sums of four chances, as 62-bit integers. A distribution takes
// one or more, and drawing from one of up to four outcomes needs no loop to mispredict.
type Cuts [4]uint64

// Set fills c from the next four chances, given the sum of those before, and returns the new sum.
func (c *Cuts) Set(probs *[4]float64, sum float64) float64 {
	// Rounding up lets the likely outcomes cover every draw, so that none is left for one of chance 0.
	const scale = (1 + 0x1p-32) * (1 << 62)
	first := sum + probs[0]
	second := first + probs[1]
	third := second + probs[2]
	sum = third + probs[3]
	c[0], c[1], c[2], c[3] = uint64(int64(first*scale)), uint64(int64(second*scale)), uint64(int64(third*scale)), uint64(int64(sum*scale))
	return sum
}

// Cut returns the outcome that 64 random bits pick from the distribution that starts
// at cuts[0]. It never picks one of chance 0.
func Cut(cuts []Cuts, word uint64) int {
	u := word >> 2
	for i := 0; ; i++ {
		if c := &cuts[i]; u < c[3] {
			return 4*i + 3 - int((u-c[0])>>63+(u-c[1])>>63+(u-c[2])>>63)
		}
	}
}
