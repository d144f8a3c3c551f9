package vec

import "math"

// Quad is how many outcomes [Categoricals] handles in one go. It pads each distribution to
// whole quads, so that most need no loop whose length would be mispredicted.
const Quad = 4

// Categoricals holds many categorical distributions, ready for drawing. The zero value has none.
type Categoricals struct {
	Probs []float64 // padded; after changing them, call Set

	// The bits of 1 plus each running sum of Probs, which compare as the numbers do.
	cumulative [][Quad]uint64
}

// Span is where a distribution lies in [Categoricals.Probs].
type Span struct{ First, Count int32 }

const (
	// roundUp takes the last running sum past 1 despite rounding, so that no draw falls beyond the possible outcomes.
	roundUp = 1 + 0x1p-32
	// A total below tiny is not inverted, as that could overflow.
	tiny = 1e-300
)

// Add appends a distribution in proportion to the weights.
func (c *Categoricals) Add(weights []float64) Span {
	s := Span{int32(len(c.Probs)), int32(len(weights))}
	c.Probs = append(c.Probs, make([]float64, (len(weights)+Quad-1)/Quad*Quad)...)
	c.cumulative = append(c.cumulative, make([][Quad]uint64, len(c.Probs)/Quad-len(c.cumulative))...)
	Proportional(c.Of(s), weights)
	c.Set(s)
	return s
}

// Of returns the probabilities of a distribution.
func (c *Categoricals) Of(s Span) []float64 { return c.Probs[s.First : s.First+s.Count] }

// Set makes draws follow the present probabilities of a distribution.
func (c *Categoricals) Set(s Span) {
	sum := 0.0
	for at := s.First; at < s.First+s.Count; at += Quad {
		quad := &c.cumulative[at/Quad]
		for i, p := range (*[Quad]float64)(c.Probs[at:]) {
			sum += p
			quad[i] = math.Float64bits(1 + float64(sum*roundUp))
		}
	}
}

// Draw returns the outcome that 64 random bits pick from the distribution that starts
// at first. It inverts the distribution function, and never picks an outcome of probability 0.
func (c *Categoricals) Draw(first int32, word uint64) int {
	u := 0x3ff<<52 | word>>12 // the bits of a uniform float in [1, 2)
	for at, last := uint32(first)/Quad, Quad-1; ; at, last = at+1, last+Quad {
		if q := &c.cumulative[at]; u < q[3] {
			// The top bit of each difference is set if u is below that running sum.
			return last - int((u-q[0])>>63+(u-q[1])>>63+(u-q[2])>>63)
		}
	}
}

// RegretSums is what regret matching sums up for the first distributions of a [Categoricals].
type RegretSums struct {
	Spots          []Span
	Regret, Weight []float64 // padded like Probs, and as long as the spots reach
	Visits         []float64 // by spot: the weight of its present probabilities, which Weight still lacks
}

// Match is regret matching (Hart and Mas-Colell, 2000) for some spots, and skips numbers past the last spot:
//
//	Weight += Visits·Probs,  Visits = 0,  Probs ∝ max(Regret, 0), or uniform where that is all zero
func (c *Categoricals) Match(t *RegretSums, which []int32) {
	for len(which) > 0 {
		if level != pureGo { // it stops before a tiny total
			which = which[matchVector(c, t, which, roundUp, tiny):]
			if len(which) == 0 {
				return
			}
		}
		if i := which[0]; int(i) < len(t.Spots) {
			c.match(t, t.Spots[i], t.Visits[i])
			t.Visits[i] = 0
		}
		which = which[1:]
	}
}

// match is Match for one spot, in pure Go.
func (c *Categoricals) match(t *RegretSums, s Span, visits float64) {
	total := 0.0
	for at := s.First; at < s.First+s.Count; at += Quad {
		p := (*[Quad]float64)(c.Probs[at:])
		r := (*[Quad]float64)(t.Regret[at:])
		w := (*[Quad]float64)(t.Weight[at:])
		w[0] += float64(visits * p[0])
		w[1] += float64(visits * p[1])
		w[2] += float64(visits * p[2])
		w[3] += float64(visits * p[3])
		p[0] = Positive(r[0])
		p[1] = Positive(r[1])
		p[2] = Positive(r[2])
		p[3] = Positive(r[3])
		total += (p[0] + p[1]) + (p[2] + p[3])
	}
	if probs := c.Of(s); total < tiny {
		Proportional(probs, probs)
	} else {
		inverse := 1 / total
		for i := range probs {
			probs[i] *= inverse
		}
	}
	c.Set(s)
}
