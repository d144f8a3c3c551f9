package generalsum

import (
	"gonum.org/v1/gonum/floats"

	"github.com/nashlab/nashlab/games/exact/internal/homotopy"
	"github.com/nashlab/nashlab/internal/num/mdp"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// jacobian holds the factors of a tracing's Jacobian.
//
// A state's equations depend on other states only through their values. So each state has a small block: its
// equations in its own z and V, with the values of the next states held fixed, even where a next state is itself.
// Inverting the blocks leaves the Schur complement, which has one row for each state and player and one for the border.
type jacobian struct {
	blocks  []block
	factors map[int]*homotopy.LU // scratch for inverting a block, by its size
	schur   *homotopy.LU
	border  []float64

	local, reduced, onward []float64 // scratch: of one block, of the Schur complement, and by lottery
}

// block is one state's part of the Jacobian. Its rows and columns are the state's actions and then its players.
type block struct {
	inverse []float64
	byTau   []float64 // the derivative of each equation
	beliefs []float64 // by cell and player
	// response has a row for each player's value and one for the border: how that changes with the right-hand side.
	response []float64
}

func newJacobian(c *component) jacobian {
	j := jacobian{factors: map[int]*homotopy.LU{}, schur: homotopy.NewLU(len(c.states)*c.players + 1)}
	for _, s := range c.states {
		size := s.size() + c.players
		if j.factors[size] == nil {
			j.factors[size] = homotopy.NewLU(size)
		}
		j.blocks = append(j.blocks, block{
			inverse:  make([]float64, size*size),
			byTau:    make([]float64, size),
			beliefs:  make([]float64, len(s.actions)),
			response: make([]float64, (c.players+1)*size),
		})
	}
	return j
}

// Factor implements [homotopy.System].
func (t *tracing) Factor(x, border []float64) (sign int) {
	t.load(x)
	t.border = append(t.border[:0], border...)
	t.schur.Matrix.Zero()
	last := len(t.values)
	t.schur.Matrix.Set(last, last, border[len(border)-1])
	sign = 1
	for i := range t.blocks {
		b := &t.blocks[i]
		size := len(b.byTau)
		lu := t.factors[size]
		t.fillBlock(i, lu.Matrix.RawMatrix().Data)
		sign *= lu.Factor()
		if sign == 0 {
			return 0
		}
		clear(b.inverse)
		for row := range size {
			b.inverse[row*size+row] = 1
		}
		lu.Solve(b.inverse, size)
		t.eliminate(i)
	}
	return sign * t.schur.Factor()
}

// fillBlock sets the matrix of state i's block, with its beliefs and its derivatives by τ.
func (t *tracing) fillBlock(i int, matrix []float64) {
	s := &t.states[i]
	b := &t.blocks[i]
	size := len(b.byTau)
	probs := s.in(t.probs)
	values := t.at(t.values, int32(i))
	clear(matrix)
	clear(b.byTau)
	// First come the derivatives by σ, and by τ with σ and slack held fixed.
	for cell, lottery := range s.lotteries {
		profile := s.profile(cell)
		for p, q := range t.at(t.q, lottery) {
			row := int(profile[p])
			chance := chanceWithout(profile, probs, p, nobody)
			priorChance := t.priorChance[i][cell*t.players+p]
			belief := t.belief(chance, priorChance)
			b.beliefs[cell*t.players+p] = belief
			b.byTau[row] += float64(t.u * (chance - priorChance) * (q - values[p]))
			matrix[row*size+s.size()+p] -= float64(belief * t.valueUnit)
			for other, action := range profile {
				if other != p {
					slope := (1 - t.u) * chanceWithout(profile, probs, p, other)
					matrix[row*size+int(action)] += float64(slope * (q - values[p]))
				}
			}
		}
	}
	for p := range t.players {
		for a := s.first[p]; a < s.first[p+1]; a++ {
			matrix[(s.size()+p)*size+a] = 1
		}
	}
	// The chain rule turns those into derivatives by z and τ.
	for a, slack := range s.in(t.slack) {
		slope := 0.0 // of σ by z; that of the slack is 1 less
		drift := 0.0 // of both by τ
		if sum := probs[a] + slack; sum > 0 {
			slope = probs[a] / sum
			drift = -t.mu(s.offset+a) / sum
		}
		for row := range size {
			b.byTau[row] += float64(matrix[row*size+a] * drift)
			matrix[row*size+a] *= slope + float64(t.damping*(1-slope))
		}
		matrix[a*size+a] = slope - 1 - float64(t.damping*slope)
		b.byTau[a] += drift
	}
}

// eliminate adds state i's terms to the Schur complement.
func (t *tracing) eliminate(i int) {
	s := &t.states[i]
	b := &t.blocks[i]
	size := len(b.byTau)
	last := len(t.values)
	copy(b.response, b.inverse[s.size()*size:])
	ofBorder := b.response[t.players*size:]
	clear(ofBorder)
	for row, weight := range t.gather(i, t.border) {
		floats.AddScaled(ofBorder, weight, b.inverse[row*size:][:size])
	}
	for r := range t.players + 1 {
		response := b.response[r*size:][:size]
		row := t.schur.Matrix.RawRowView(t.schurRow(i, r))
		sign := -1.0
		if r < t.players {
			sign = 1
			row[i*t.players+r]++
		}
		row[last] += float64(sign * floats.Dot(response, b.byTau))
		for cell, lottery := range s.lotteries {
			for p, action := range s.profile(cell) {
				weight := sign * response[action] * b.beliefs[cell*t.players+p] * t.valueUnit
				for e := t.Edges[lottery]; weight != 0 && e < t.Edges[lottery+1]; e++ {
					if next := t.Next[e]; next != mdp.End {
						row[int(next)*t.players+p] += float64(weight * t.Prob[e])
					}
				}
			}
		}
	}
}

// schurRow returns the row of the Schur complement that row r of state i's response belongs to.
func (t *tracing) schurRow(i, r int) int {
	if r == t.players {
		return len(t.values)
	}
	return i*t.players + r
}

// gather returns a copy of state i's entries in a point or a right-hand side. The next call overwrites it.
func (t *tracing) gather(i int, x []float64) []float64 {
	t.local = append(append(t.local[:0], t.states[i].in(x)...), t.at(x[t.size:], int32(i))...)
	return t.local
}

// Solve implements [homotopy.System].
func (t *tracing) Solve(rhs []float64) {
	last := len(t.values)
	t.reduced = vec.Zeros(t.reduced, last+1)
	for i, b := range t.blocks {
		local := t.gather(i, rhs)
		for r := range t.players + 1 {
			t.reduced[t.schurRow(i, r)] += floats.Dot(b.response[r*len(local):][:len(local)], local)
		}
	}
	t.reduced[last] = rhs[len(rhs)-1] - t.reduced[last]
	t.schur.Solve(t.reduced, 1)
	t.onward = vec.Zeros(t.onward, len(t.rewards))
	t.addOnward(t.onward, t.reduced)
	for i, b := range t.blocks {
		s := &t.states[i]
		local := t.gather(i, rhs)
		floats.AddScaled(local, -t.reduced[last], b.byTau)
		for cell, lottery := range s.lotteries {
			profile := s.profile(cell)
			for p, change := range t.at(t.onward, lottery) {
				local[profile[p]] -= float64(b.beliefs[cell*t.players+p] * change * t.valueUnit)
			}
		}
		for a := range s.size() {
			rhs[s.offset+a] = floats.Dot(b.inverse[a*len(local):][:len(local)], local)
		}
	}
	copy(rhs[t.size:], t.reduced)
}
