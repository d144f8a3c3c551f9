package generalsum

import (
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/nashlab/nashlab/games/exact/internal/bimatrix"
	"github.com/nashlab/nashlab/games/exact/internal/nplayer"
	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/internal/num/ratio"
	"github.com/nashlab/nashlab/internal/num/vec"
)

// listLimits bound the search for all equilibria of a stage game of two movers.
var listLimits = bimatrix.Limits{Work: 200_000, Equilibria: 16}

// stage is the game in a state on no cycle.
type stage struct {
	*shape
	lotteries []int // of each cell, counted from the state's first

	// The Q-values by player and lottery. The exact ones are nil once the solver works in floats.
	q      [][]float64
	exactQ [][]*big.Rat
	ties   []float64 // each player's greatest difference of floats that may be rounding error
}

// play is an equilibrium of a stage.
type play struct {
	mixes   []*big.Rat // of all players
	payoffs []float64
}

// solveState solves a state on no cycle.
func (v *solver) solveState(s int32) {
	v.loadStage(s)
	t := &v.stage
	movers := t.movers()
	plays := t.purePlays(len(movers))
	if len(movers) == 2 && (len(plays) == 0 || len(plays) == 1 && v.thorough()) {
		plays = v.addMixedPlays(plays, movers)
	}
	if len(plays) == 0 {
		plays = v.searchMixedPlay()
	}
	if len(plays) == 0 {
		v.Failed = true
		return
	}
	chosen := plays[0]
	if len(plays) > 1 {
		v.Choices = append(v.Choices, s)
		if v.contrary {
			chosen = plays[1]
		}
	}
	for p := range v.game.Players {
		d := v.game.Markov().Decision(s, p)
		mix := chosen.mixes[t.first[p]:t.first[p+1]]
		for a, prob := range mix {
			v.Probs[d.Offset+a] = ratio.Float(prob)
		}
		v.values[p][s] = chosen.payoffs[p]
		if v.Exact != nil {
			copy(v.Exact[d.Offset:], mix)
			v.exactValues[p][s] = t.exactPayoff(p, chosen.mixes)
			v.values[p][s] = ratio.Float(v.exactValues[p][s])
			v.charge(v.exactValues[p][s], t.cells())
		}
	}
}

// charge counts operations on a long fraction. Short ones cost no more than compiling the game did.
func (v *solver) charge(x *big.Rat, operations int) {
	if !x.IsInt() && x.Denom().BitLen() > 128 {
		v.budget.Charge(x, operations)
	}
}

func (v *solver) loadStage(s int32) {
	m := v.game.Markov()
	t := &v.stage
	t.shape = v.shapeOf(s)
	t.lotteries = t.lotteries[:0]
	for _, lottery := range m.Cells(s) {
		t.lotteries = append(t.lotteries, int(lottery-m.Choices[s]))
	}
	if t.q == nil {
		t.q = make([][]float64, t.players())
		t.exactQ = make([][]*big.Rat, t.players())
		t.ties = make([]float64, t.players())
	}
	for p := range t.q {
		t.q[p] = t.q[p][:0]
		for lottery := m.Choices[s]; lottery < m.Choices[s+1]; lottery++ {
			t.q[p] = append(t.q[p], m.QValueOf(p, lottery, v.values[p]))
		}
		t.ties[p] = 0x1p-48 * floats.Norm(t.q[p], math.Inf(1))
	}
	for p := 0; p < t.players() && v.Exact != nil; p++ {
		t.exactQ[p] = t.exactQ[p][:0]
		for lottery := m.Choices[s]; lottery < m.Choices[s+1]; lottery++ {
			q := m.ExactQValueOf(p, lottery, v.exactValues[p])
			t.exactQ[p] = append(t.exactQ[p], q)
			v.charge(q, 2*len(m.Targets(lottery)))
			if v.budget.Spent() {
				v.switchToFloats(true)
				break
			}
		}
	}
	if v.Exact == nil {
		t.exactQ = nil
	}
}

// better reports whether a player prefers cell a to cell b.
func (t *stage) better(player, a, b int) bool {
	a = t.lotteries[a]
	b = t.lotteries[b]
	if t.exactQ != nil {
		return rational.Compare(t.exactQ[player][a], t.exactQ[player][b]) > 0
	}
	return t.q[player][a] > t.q[player][b]+t.ties[player]
}

// purePlays returns the pure equilibrium to take, if there is any, and then one that pays otherwise, if there is any.
// A sole mover takes the first best action, as in a tree. Several take the equilibrium of greatest total payoff.
func (t *stage) purePlays(movers int) (plays []play) {
	cells := t.pureEquilibria(t.better)
	if len(cells) == 0 {
		return nil
	}
	chosen := cells[0]
	for _, cell := range cells[1:] {
		if movers > 1 && t.paysMore(t.cellPayoffs(cell), t.cellPayoffs(chosen)) {
			chosen = cell
		}
	}
	plays = append(plays, t.purePlay(chosen))
	for _, cell := range cells {
		if cell != chosen && t.differ(t.cellPayoffs(cell), plays[0].payoffs) {
			return append(plays, t.purePlay(cell))
		}
	}
	return plays
}

func (t *stage) cellPayoffs(cell int) []float64 {
	payoffs := make([]float64, t.players())
	for p, q := range t.q {
		payoffs[p] = q[t.lotteries[cell]]
	}
	return payoffs
}

func (t *stage) purePlay(cell int) play {
	mixes := slices.Repeat([]*big.Rat{rational.Zero}, t.size())
	for _, action := range t.profile(cell) {
		mixes[action] = rational.One
	}
	return play{mixes, t.cellPayoffs(cell)}
}

// paysMore reports whether payoffs a have a clearly greater total than b.
func (t *stage) paysMore(a, b []float64) bool {
	return vec.SumInOrder(a) > vec.SumInOrder(b)+vec.SumInOrder(t.ties)
}

// differ reports whether two lists of payoffs differ by far more than rounding error.
func (t *stage) differ(a, b []float64) bool {
	for p, tie := range t.ties {
		if math.Abs(a[p]-b[p]) > 1000*tie {
			return true
		}
	}
	return false
}

// addMixedPlays solves the stage game of two movers, and extends plays as far as [stage.purePlays] would.
func (v *solver) addMixedPlays(plays []play, movers []int) []play {
	t := &v.stage
	game := bimatrix.New(t.count(movers[0]), t.count(movers[1]), t.matrix(movers[0]), t.matrix(movers[1]))
	// Equilibria found before a limit are true ones, and the only other error is the context's, which Solve checks.
	var list []bimatrix.Equilibrium
	if v.thorough() {
		list, _ = game.All(v.ctx, listLimits)
	}
	if len(list)+len(plays) == 0 {
		if one, err := game.One(v.ctx); err == nil {
			list = append(list, one)
		}
	}
	for _, e := range list {
		mixes := slices.Repeat([]*big.Rat{rational.One}, t.size())
		for i, p := range movers {
			copy(mixes[t.first[p]:], e[i])
		}
		mixed := play{mixes, t.payoffs(ratio.Floats(mixes))}
		if len(plays) == 0 || t.differ(mixed.payoffs, plays[0].payoffs) {
			plays = append(plays, mixed)
		}
	}
	return plays
}

// searchMixedPlay returns an equilibrium of a stage game of any number of movers, if it finds one.
func (v *solver) searchMixedPlay() []play {
	t := &v.stage
	sizes := make([]int, t.players())
	payoffs := make([][]float64, t.players())
	for p, q := range t.q {
		sizes[p] = t.count(p)
		for _, lottery := range t.lotteries {
			payoffs[p] = append(payoffs[p], q[lottery])
		}
	}
	probs, solved, _ := nplayer.New(sizes, payoffs).Equilibrium(v.ctx) // Solve checks the context
	if !solved {
		return nil
	}
	if v.Exact != nil {
		payoff := func(player, cell int) *big.Rat { return t.exactQ[player][t.lotteries[cell]] }
		if mixes := (nplayer.Exact{Shape: sizes, Payoff: payoff}).Fractions(v.ctx, probs); mixes != nil {
			return []play{{mixes, t.payoffs(probs)}}
		}
		v.switchToFloats(false)
	}
	return []play{{ratio.FromFloats(probs), t.payoffs(probs)}}
}

// matrix returns a player's payoff in each cell.
func (t *stage) matrix(player int) []*big.Rat {
	var q []*big.Rat
	if t.exactQ != nil {
		q = t.exactQ[player]
	} else {
		q = ratio.FromFloats(t.q[player])
	}
	matrix := make([]*big.Rat, len(t.lotteries))
	for cell, lottery := range t.lotteries {
		matrix[cell] = q[lottery]
	}
	return matrix
}

func (t *stage) payoffs(mixes []float64) []float64 {
	payoffs := make([]float64, t.players())
	for cell, lottery := range t.lotteries {
		chance := chanceWithout(t.profile(cell), mixes, nobody, nobody)
		for p, q := range t.q {
			payoffs[p] += float64(chance * q[lottery])
		}
	}
	return payoffs
}

func (t *stage) exactPayoff(player int, mixes []*big.Rat) (total *big.Rat) {
	unused := func(action int32) bool { return mixes[action].Sign() == 0 }
	for cell, lottery := range t.lotteries {
		if slices.ContainsFunc(t.profile(cell), unused) {
			continue
		}
		term := t.exactQ[player][lottery]
		for _, action := range t.profile(cell) {
			if mixes[action] != rational.One {
				term = new(big.Rat).Mul(term, mixes[action])
			}
		}
		if total != nil {
			term = new(big.Rat).Add(term, total)
		}
		total = term
	}
	return total
}
