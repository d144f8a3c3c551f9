package evolve

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/nashlab/nashlab/internal/num/portable"
	"github.com/nashlab/nashlab/internal/num/random"
)

const (
	searchWork   = 2e7 // the most faces times starts times the cost of the payoffs
	maxFaces     = 5000
	newtonStarts = 48 // where equations are not linear
)

// addRestPoints lists the rest points: for the replicator, those of the smallest faces of the simplices first.
func (f *field) addRestPoints(ctx context.Context, r *Result) error {
	search := restSearch{field: f, stream: random.New(0, "rest points", 0)}
	most := search.equalPayoffs(ctx)
	switch {
	case f.Dynamics == Logit:
		search.logitResponses(ctx, slices.Concat(r.Final...))
		r.note("The rest points come from a search from many starts, which can miss some.")
	case most < f.size:
		r.note("Only rest points with at most %d of the %d actions in use are listed.", most, f.size)
	case !f.linear():
		r.note("With more than two players, mixed rest points come from a search from many starts, which can miss some.")
	}
	if search.degenerate && f.Dynamics == Replicator {
		r.note("Some rest points are degenerate. Where they form a continuum, one point is listed for those that use the same actions. Its stability is its own, and the others' may differ.")
	}
	for _, x := range search.found {
		if err := ctx.Err(); err != nil {
			return err
		}
		r.RestPoints = append(r.RestPoints, RestPoint{f.split(x), f.stability(x)})
	}
	return ctx.Err()
}

type restSearch struct {
	*field
	stream     *random.Stream
	found      [][]float64
	degenerate bool // whether the equations are singular at some point found
}

// equalPayoffs finds the replicator's rest points, at which a population's actions in use pay alike. It searches face
// by face, and returns the most types in use up to which it could afford that.
func (s *restSearch) equalPayoffs(ctx context.Context) (most int) {
	cost := float64(s.cost() + s.size*s.size)
	if !s.linear() {
		cost *= newtonStarts
	}
	budget := min(maxFaces, searchWork/cost)
	for used := len(s.populations); used <= s.size; used++ {
		budget -= s.faceCount(used)
		if budget < 0 && (used > len(s.populations) || s.faceCount(used) > maxFaces) {
			return used - 1
		}
		s.eachFace(nil, used, func(face [][]int) {
			if ctx.Err() == nil {
				s.searchFace(face)
			}
		})
	}
	return s.size
}

// faceCount returns the number of ways to use so many types, with at least one of each population.
func (m *model) faceCount(used int) float64 {
	ways := make([]float64, used+1)
	ways[0] = 1
	for _, p := range m.populations {
		next := make([]float64, used+1)
		choices := 1.0
		for k := 1; k <= min(used, len(p.Actions)); k++ {
			choices *= float64(len(p.Actions)-k+1) / float64(k)
			floats.AddScaled(next[k:], choices, ways[:used+1-k])
		}
		ways = next
	}
	return ways[used]
}

// eachFace visits the ways to complete a face, which is the types in use of each population, with so many more types.
func (m *model) eachFace(face [][]int, left int, visit func([][]int)) {
	if len(face) == len(m.populations) {
		visit(face)
		return
	}
	p := m.populations[len(face)]
	laterTypes := m.size - p.first - len(p.Actions)
	laterPopulations := len(m.populations) - len(face) - 1
	for k := max(1, left-laterTypes); k <= min(len(p.Actions), left-laterPopulations); k++ {
		for _, types := range combin.Combinations(len(p.Actions), k) {
			for i := range types {
				types[i] += p.first
			}
			m.eachFace(append(face, types), left-k, visit)
		}
	}
}

// A direction within a face moves a share from the type base to the type to.
type direction struct{ base, to int }

func directionsOf(face [][]int) (directions []direction) {
	for _, types := range face {
		for _, t := range types[1:] {
			directions = append(directions, direction{types[0], t})
		}
	}
	return directions
}

// randomShares draws a point within a face, often near its edges.
func (s *restSearch) randomShares(types []int) []float64 {
	x := make([]float64, s.size)
	for _, t := range types {
		draw := portable.Log(1 - s.stream.Float64())
		x[t] = float64(draw*draw) + 1e-3
	}
	return s.normalized(x)
}

// searchFace adds the rest points within a face.
func (s *restSearch) searchFace(face [][]int) {
	types := slices.Concat(face...)
	directions := directionsOf(face)
	x := make([]float64, s.size)
	for _, t := range types {
		x[t] = 1
	}
	x = s.normalized(x)
	if len(directions) == 0 {
		s.found = append(s.found, x)
		return
	}
	edge := 1e-6 // Newton's method stops short of a multiple root on the face's edge
	if s.linear() {
		edge = 1e-13
	}
	earlier := len(s.found)
	hasDegenerate := false
	for range newtonStarts {
		solved, singular := s.equalize(x, directions)
		inside := solved && !slices.ContainsFunc(types, func(t int) bool { return x[t] < edge })
		if inside && singular && !s.linear() {
			inside = !s.fadesToEdge(x, types, directions)
		}
		if inside && (!singular || !hasDegenerate) && !isAmong(x, s.found[earlier:]) {
			s.found = append(s.found, x)
			hasDegenerate = hasDegenerate || singular
		}
		if s.linear() && (inside || !solved || !singular) {
			break
		}
		x = s.randomShares(types)
	}
	s.degenerate = s.degenerate || hasDegenerate
}

// fadesToEdge reports whether a solution near the face's edge still is one at half the distance. Then it is taken for
// a high power of a small share that rounding has lost.
func (s *restSearch) fadesToEdge(x []float64, types []int, directions []direction) bool {
	rarest := slices.MinFunc(types, func(a, b int) int { return cmp.Compare(x[a], x[b]) })
	if x[rarest] > 0.5/float64(len(types)) {
		return false
	}
	nearer := slices.Clone(x)
	nearer[rarest] /= 2
	nearer = s.normalized(nearer)
	solved, _ := s.equalize(nearer, directions)
	return solved && nearer[rarest] < 0.9*x[rarest]
}

func isAmong(x []float64, points [][]float64) bool {
	return slices.ContainsFunc(points, func(point []float64) bool { return floats.EqualApprox(x, point, 1e-6) })
}

// equalize moves x along the directions, by Newton's method, until both ends of each pay alike.
// Where the equations are singular it takes the shortest step.
func (s *restSearch) equalize(x []float64, directions []direction) (solved, singular bool) {
	n := len(directions)
	gaps := mat.NewVecDense(n, nil)
	jacobian := mat.NewDense(n, n, nil)
	for round := 0; ; round++ {
		s.payoffsAt(s.u, x)
		slopes := s.payoffSlopes(x)
		for i, row := range directions {
			scale := s.payoffScale(slopes, row.base, directions) + s.payoffScale(slopes, row.to, directions)
			gaps.SetVec(i, (s.u[row.to]-s.u[row.base])/scale)
			for j, column := range directions {
				jacobian.Set(i, j, (along(slopes, row.to, column)-along(slopes, row.base, column))/scale)
			}
		}
		var svd mat.SVD
		if !svd.Factorize(jacobian, mat.SVDThin) {
			return false, false
		}
		values := svd.Values(nil)
		rank := len(slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v < 1e-13 }))
		step := mat.NewVecDense(n, nil)
		if rank > 0 {
			svd.SolveVecTo(step, gaps, rank)
		}
		length := largestSize(step.RawVector().Data)
		if length < 1e-15 || round == 60 || s.linear() && round == 2 {
			return largestSize(gaps.RawVector().Data) < 1e-13, rank < n || !s.linear() && values[n-1] < 1e-7
		}
		for j, d := range directions {
			x[d.to] -= step.AtVec(j)
			x[d.base] += step.AtVec(j)
		}
		if !s.linear() && !(largestSize(x) < 4) {
			return false, false
		}
	}
}

// along returns how fast a row of a Jacobian changes in a direction.
func along(jacobian *mat.Dense, row int, d direction) float64 {
	return jacobian.At(row, d.to) - jacobian.At(row, d.base)
}

// payoffScale returns the size of the terms in a type's payoff within a face, against which rounding is judged.
func (s *restSearch) payoffScale(slopes *mat.Dense, t int, directions []direction) float64 {
	scale := max(math.Abs(s.u[t]), 1e-300)
	for _, d := range directions {
		scale = max(scale, math.Abs(slopes.At(t, d.to)), math.Abs(slopes.At(t, d.base)))
	}
	return scale
}
