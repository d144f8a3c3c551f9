package nplayer

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nashlab/nashlab/games/exact/internal/homotopy"

	"github.com/nashlab/nashlab/internal/num/vec"
)

const (
	rootRadius   = 1e-8 // a box that is this small is taken to hold a root
	uniqueRadius = 1e-6 // which is then proved to be the only one within this distance
	boxPadding   = 1e-15
)

// A box has a range for each unknown of a support.
type box struct{ centre, radius []float64 }

func (b box) clone() box { return box{slices.Clone(b.centre), slices.Clone(b.radius)} }

// narrow cuts an unknown's range to offsets from low to high about a point, and reports whether any of it is left.
func (b box) narrow(unknown int, point, low, high float64) bool {
	if math.IsNaN(low + high) {
		return true
	}
	low = max(point+low, b.centre[unknown]-b.radius[unknown]) - boxPadding
	high = min(point+high, b.centre[unknown]+b.radius[unknown]) + boxPadding
	b.centre[unknown] = (low + high) / 2
	b.radius[unknown] = (high - low) / 2
	return low <= high
}

// A root is the only solution of a support's equations within uniqueRadius of a point.
type root struct {
	unknowns []float64
	strict   bool // its probabilities are positive and unused actions earn less, so it is an isolated equilibrium
}

// A subdivision finds all equilibria with exactly one support, by branch and prune. It drops a box in which some
// condition cannot hold, shrinks one by the operator of Krawczyk (1969), and halves one that does not shrink.
// Every bound allows for rounding, so an empty list of open boxes is a proof.
type subdivision struct {
	unknowns   [][]int // by player
	expansions []*expansion
	open       []box
	roots      []root
	singular   bool // a root was met that could not be proved to be alone
	cost       int  // of one box, in multiplications

	values, remainder []float64 // by equation
	jacobian, inverse *mat.Dense
	lu                *homotopy.LU
}

// unknownsOf numbers the unknowns of a support.
func unknownsOf(s support) (unknowns [][]int, count int) {
	unknowns = make([][]int, len(s))
	for player, actions := range s {
		for range actions[1:] {
			unknowns[player] = append(unknowns[player], count)
			count++
		}
	}
	return unknowns, count
}

func newSubdivision(s support, expansions []*expansion) *subdivision {
	unknowns, n := unknownsOf(s)
	halves := slices.Repeat([]float64{0.5}, n)
	d := &subdivision{
		unknowns:   unknowns,
		expansions: expansions,
		open:       []box{{halves, slices.Clone(halves)}},
		cost:       4000 + 500*n + 10*n*n*n,
		values:     make([]float64, n),
		remainder:  make([]float64, n),
		jacobian:   mat.NewDense(n, n, nil),
		inverse:    mat.NewDense(n, n, nil),
		lu:         homotopy.NewLU(n),
	}
	for _, e := range expansions {
		d.cost += 40 * len(e.atZero)
	}
	return d
}

// finished reports whether roots is proved to hold every equilibrium of the support.
func (d *subdivision) finished() bool { return len(d.open) == 0 && !d.singular }

// run works on open boxes until none is left or a budget is spent, and returns what it spent.
func (d *subdivision) run(ctx context.Context, budget int) (work int) {
	for ; len(d.open) > 0 && work < budget && ctx.Err() == nil; work += d.cost {
		b := d.open[len(d.open)-1]
		d.open = d.open[:len(d.open)-1]
		before := vec.SumInOrder(b.radius)
		wasTiny := floats.Max(b.radius) <= rootRadius
		switch {
		case !d.shrink(b):
		case wasTiny:
			d.addRoot(b.centre)
		case vec.SumInOrder(b.radius) < 0.7*before, floats.Max(b.radius) <= rootRadius:
			d.open = append(d.open, b)
		default:
			d.halve(b)
		}
	}
	return work
}

// halve splits a box across the unknown that accounts for most of the equations' ranges.
func (d *subdivision) halve(b box) {
	shares := slices.Clone(b.radius)
	floats.Scale(0.1/floats.Max(shares), shares)
	for i := range d.values {
		row := d.jacobian.RawRowView(i)
		total := absDot(row, b.radius) + d.remainder[i]
		for j, slope := range row {
			shares[j] += math.Abs(slope) * b.radius[j] / total
		}
	}
	for j, radius := range b.radius {
		if radius <= rootRadius || radius < floats.Max(b.radius)/64 {
			shares[j] = 0
		}
	}
	j := floats.MaxIdx(shares)
	upper := b.clone()
	upper.narrow(j, b.centre[j], 0, 1)
	b.narrow(j, b.centre[j], -1, 0)
	d.open = append(d.open, upper, b)
}

// shrink narrows a box without losing an equilibrium, and reports whether any of it is left.
func (d *subdivision) shrink(b box) bool {
	if !d.clipToSimplex(b) {
		return false
	}
	for _, e := range d.expansions {
		e.centre(b)
		if e.excludes() {
			return false
		}
	}
	d.linearize()
	old := b.clone()
	for i, value := range d.values { // each equation alone bounds each of its unknowns
		row := d.jacobian.RawRowView(i)
		total := absDot(row, old.radius) + d.remainder[i]
		for j, slope := range row {
			own := float64(math.Abs(slope) * old.radius[j])
			if own == 0 || total-math.Abs(value) >= 2*own { // the bound would be no tighter than the box
				continue
			}
			spread := (total - own) / math.Abs(slope)
			if !b.narrow(j, old.centre[j], -value/slope-spread, -value/slope+spread) {
				return false
			}
		}
	}
	if !d.invert() {
		return true
	}
	for j := range d.values {
		offset, spread := d.krawczyk(j, old.radius, 1)
		if !b.narrow(j, old.centre[j], offset-spread, offset+spread) {
			return false
		}
	}
	return true
}

// clipToSimplex keeps the sum of each player's unknowns to at most 1, and reports whether any of the box is left.
func (d *subdivision) clipToSimplex(b box) bool {
	for _, unknowns := range d.unknowns {
		spare := 1 + float64(boxPadding*float64(len(unknowns)))
		for _, j := range unknowns {
			spare -= b.centre[j] - b.radius[j]
		}
		for _, j := range unknowns {
			if !b.narrow(j, b.centre[j]-b.radius[j], 0, spare) {
				return false
			}
		}
	}
	return true
}

// linearize gathers the equations of the expansions.
func (d *subdivision) linearize() {
	i := 0
	for _, e := range d.expansions {
		for f := range e.equations {
			d.values[i] = e.centred[f]
			d.remainder[i] = e.remainder[f]
			e.gradient(d.jacobian.RawRowView(i), f)
			i++
		}
	}
}

// invert sets inverse to about the Jacobian's pseudo-inverse. Krawczyk's bounds hold for any matrix in its place.
func (d *subdivision) invert() bool {
	if !factorNormalEquations(d.lu, d.jacobian, 1e-14) {
		return false
	}
	d.inverse.Copy(d.jacobian.T())
	d.lu.Solve(d.inverse.RawMatrix().Data, len(d.values))
	return true
}

// krawczyk bounds one unknown of any root in a box, as an offset from the centre. With the Jacobian J and any matrix
// Y, the offsets δ of a root satisfy δ = −Y·values + (I − Y·J)·δ − Y·remainder. The remainder is taken so many times.
func (d *subdivision) krawczyk(unknown int, radius []float64, times float64) (offset, spread float64) {
	y := d.inverse.RawRowView(unknown)
	defect := d.lu.Matrix.RawRowView(0) // scratch, now that the factors have been used
	clear(defect)
	defect[unknown] = 1
	for i, weight := range y {
		floats.AddScaled(defect, -weight, d.jacobian.RawRowView(i))
	}
	return -floats.Dot(y, d.values), absDot(defect, radius) + float64(times*absDot(y, d.remainder))
}

// addRoot proves that one root lies near a point: Krawczyk's operator maps a box about it into its own interior.
func (d *subdivision) addRoot(point []float64) {
	for _, known := range d.roots {
		if floats.Distance(known.unknowns, point, math.Inf(1)) < uniqueRadius-2*rootRadius {
			return
		}
	}
	b := box{point, slices.Repeat([]float64{uniqueRadius}, len(point))}
	strict := true
	degree := 1
	for _, e := range d.expansions {
		e.centre(b)
		strict = strict && e.isStrict()
		degree = max(degree, len(e.axes))
	}
	d.linearize()
	unique := d.invert()
	for j := 0; unique && j < len(point); j++ {
		// A term of the remainder, times its degree, bounds its part in the change of the Jacobian over the box.
		offset, spread := d.krawczyk(j, b.radius, float64(degree))
		unique = math.Abs(offset)+spread < uniqueRadius/2
	}
	if !unique {
		d.singular = true
		return
	}
	strict = strict && floats.Min(d.probabilities(point)) > float64(len(point))*uniqueRadius
	d.roots = append(d.roots, root{point, strict})
}

// probabilities returns the strategy within the support that some unknowns stand for.
func (d *subdivision) probabilities(point []float64) (x []float64) {
	for _, unknowns := range d.unknowns {
		own := point[:len(unknowns)]
		x = append(append(x, 1-vec.SumInOrder(own)), own...)
		point = point[len(own):]
	}
	return x
}

func absDot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += float64(math.Abs(x) * b[i])
	}
	return sum
}
