package vec

import "math"

// Quad is how many outcomes [Categoricals] handles in one go. It pads each distribution to
// whole quads, so that most need no loop whose length would be mispredicted.
const Quad = 4

// Categoricals holds many distributions, ready for drawing. The zero value has none.
type Categoricals struct {
	Probs []float64 // padded; after changing them, call Set

	// The bits of 1 plus each running sum of Probs, which compare as the numbers do.
	cuts [][Quad]uint64
}

// Spot is where a distribution lies in [Categoricals.Probs].
type Spot struct{ First, Count int32 }

const (
	// roundUp lets the likely outcomes cover every draw, so that none is left for one of chance 0.
	roundUp = 1 + 0x1p-32
	// A total below tiny is not inverted, as that could overflow.
	tiny = 1e-300
)

// Add appends a distribution in proportion to the weights.
func (o *Categoricals) Add(weights []float64) Spot {
	s := Spot{int32(len(o.Probs)), int32(len(weights))}
	o.Probs = append(o.Probs, make([]float64, (len(weights)+Quad-1)/Quad*Quad)...)
	o.cuts = append(o.cuts, make([][Quad]uint64, len(o.Probs)/Quad-len(o.cuts))...)
	Proportional(o.Of(s), weights)
	o.Set(s)
	return s
}

// Of returns the chances of a distribution.
func (o *Categoricals) Of(s Spot) []float64 { return o.Probs[s.First : s.First+s.Count] }

// Set makes draws follow the present chances of a distribution.
func (o *Categoricals) Set(s Spot) {
	for at, sum := s.First, 0.0; at < s.First+s.Count; at += Quad {
		cuts := &o.cuts[at/Quad]
		for i, p := range (*[Quad]float64)(o.Probs[at:]) {
			sum += p
			cuts[i] = math.Float64bits(1 + float64(sum*roundUp))
		}
	}
}

// Draw returns the outcome that 64 random bits pick from the distribution that starts
// at first. It never picks one of chance 0.
func (o *Categoricals) Draw(first int32, word uint64) int {
	u := 0x3ff<<52 | word>>12 // from 1 up to 2
	for at, last := uint32(first)/Quad, Quad-1; ; at, last = at+1, last+Quad {
		if c := &o.cuts[at]; u < c[3] {
			return last - int((u-c[0])>>63+(u-c[1])>>63+(u-c[2])>>63)
		}
	}
}

// Tally is what regret matching sums up for the first distributions of an [Categoricals].
type Tally struct {
	Spots          []Spot
	Regret, Weight []float64 // padded like the chances, and as long as the spots reach
	Visits         []float64 // by spot: the weight of its present chances, which Weight still lacks
}

// Match moves the visits of some spots into their weights, and then sets their chances in
// proportion to positive regret. It skips numbers past the last spot.
func (o *Categoricals) Match(t *Tally, which []int32) {
	for len(which) > 0 {
		if level != pureGo { // it stops before a tiny total
			if which = which[matchVector(o, t, which, roundUp, tiny):]; len(which) == 0 {
				return
			}
		}
		if i := which[0]; int(i) < len(t.Spots) {
			o.match(t, t.Spots[i], t.Visits[i])
			t.Visits[i] = 0
		}
		which = which[1:]
	}
}

func (o *Categoricals) match(t *Tally, s Spot, visits float64) {
	total := 0.0
	for at := s.First; at < s.First+s.Count; at += Quad {
		p, r, w := (*[Quad]float64)(o.Probs[at:]), (*[Quad]float64)(t.Regret[at:]), (*[Quad]float64)(t.Weight[at:])
		w[0], w[1], w[2], w[3] = w[0]+float64(visits*p[0]), w[1]+float64(visits*p[1]), w[2]+float64(visits*p[2]), w[3]+float64(visits*p[3])
		p[0], p[1], p[2], p[3] = Positive(r[0]), Positive(r[1]), Positive(r[2]), Positive(r[3])
		total += (p[0] + p[1]) + (p[2] + p[3])
	}
	if probs := o.Of(s); total < tiny {
		Proportional(probs, probs)
	} else {
		share := 1 / total
		for i := range probs {
			probs[i] *= share
		}
	}
	o.Set(s)
}
