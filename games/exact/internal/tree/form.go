package tree

import (
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games/exact/internal/rational"
	"github.com/nashlab/nashlab/internal/engine"
)

// A form is the sequence form of one piece: a subgame whose own subgames have become
// terminals, here called ends. A seat's plan gives the chance that its own moves
// follow each of its sequences; sequence 0 is the empty one.
type form struct {
	stopped func() error // once it fails, results mean nothing
	seats   []seat       // the players who choose here
	chances []*big.Rat   // by end
	payoffs [][]*big.Rat // by end and player
}

type seat struct {
	size      int        // the number of sequences
	decisions []decision // each after the one that leads to it
	last      []int32    // by end: the sequence played on the way there
	weights   []*big.Int // by end: chance times payoff, up to a shift and a positive scale of the payoffs
}

// A decision extends the sequence parent to the count sequences from first.
type decision struct {
	parent, first, count int
	source               *engine.Decision
}

// formBuilder walks a piece with a seat for every player.
type formBuilder struct {
	*solver
	form
	firsts map[int32]int // by decision of the game
	path   []int32       // each player's sequence so far
}

func (s *solver) newForm(root int) (*form, error) {
	players := len(s.game.Players)
	b := formBuilder{solver: s, firsts: map[int32]int{}, path: make([]int32, players)}
	b.seats = slices.Repeat([]seat{{size: 1}}, players)
	b.walk(root, one)
	if b.full() {
		return nil, ErrMemory
	}
	f := &form{stopped: s.ctx.Err, chances: b.chances, payoffs: b.payoffs}
	for player, own := range b.seats {
		if err := s.ctx.Err(); err != nil {
			return nil, err
		}
		if own.size > 1 {
			own.weights = s.weigh(f, player)
			f.seats = append(f.seats, own)
		}
	}
	return f, s.ctx.Err()
}

// bytesPerEnd is what exact arithmetic on an end was measured to take for each player.
const bytesPerEnd = 200

func (b *formBuilder) full() bool {
	return bytesPerEnd*int64(len(b.chances))*int64(len(b.seats)) > b.game.MaxMemory
}

func (b *formBuilder) walk(at int, chance *big.Rat) {
	n := b.game.Tree.Nodes[at]
	switch {
	case b.ctx.Err() != nil || b.full():
	case b.values[at] != nil:
		b.chances, b.payoffs = append(b.chances, chance), append(b.payoffs, b.values[at])
		for p, sequence := range b.path {
			b.seats[p].last = append(b.seats[p].last, sequence)
		}
	case n.Player == engine.ChanceNode:
		for i := range int(n.Count) {
			b.walk(int(n.First)+i, b.trim(new(big.Rat).Mul(chance, b.odds(n, i))))
		}
	case !chooses(n):
		b.walk(int(n.First), chance)
	default:
		own, before := &b.seats[n.Player], b.path[n.Player]
		first, ok := b.firsts[n.Ref]
		if !ok {
			first, b.firsts[n.Ref] = own.size, own.size
			own.decisions = append(own.decisions, decision{int(before), first, int(n.Count), &b.game.Decisions[n.Ref]})
			own.size += int(n.Count)
		}
		for a := range n.Count {
			b.path[n.Player] = int32(first) + a
			b.walk(int(n.First+a), chance)
		}
		b.path[n.Player] = before
	}
}

// weigh returns a player's weights, which do not depend on the origin and unit of the payoffs.
func (s *solver) weigh(f *form, player int) []*big.Int {
	products := make([]*big.Rat, len(f.chances))
	known := map[[2]*big.Rat]*big.Rat{}
	for end, chance := range f.chances {
		key := [2]*big.Rat{chance, f.payoffs[end][player]}
		if known[key] == nil {
			x := new(big.Rat).Sub(key[1], f.payoffs[0][player])
			known[key] = x.Mul(x, chance)
		}
		products[end] = known[key]
	}
	weights, _ := rational.Integers(products, s.MaxBits)
	if weights == nil {
		s.rounded, weights = true, nearIntegers(products)
	}
	gcd := new(big.Int)
	for _, w := range weights {
		if gcd.BitLen() != 1 {
			gcd.GCD(nil, nil, gcd, w)
		}
	}
	if gcd.BitLen() > 1 {
		for end, w := range weights {
			weights[end] = new(big.Int).Quo(w, gcd)
		}
	}
	return weights
}

// nearIntegers scales the values so that the largest has about roundedBits, and rounds them.
func nearIntegers(values []*big.Rat) []*big.Int {
	top := -1 << 30
	for _, x := range values {
		if x.Sign() != 0 {
			top = max(top, x.Num().BitLen()-x.Denom().BitLen())
		}
	}
	integers := make([]*big.Int, len(values))
	var near big.Float
	for i, x := range values {
		near.SetPrec(roundedBits).SetRat(x)
		integers[i], _ = near.SetMantExp(&near, roundedBits-top).Int(nil)
	}
	return integers
}

// reach multiplies x by the chance that all seats but one play towards an end.
func (f *form) reach(end int, x *big.Rat, plans [][]*big.Rat, without int) *big.Rat {
	for i := range f.seats {
		if i != without && plans[i][f.seats[i].last[end]].Sign() == 0 {
			return zero
		}
	}
	for i := range f.seats {
		if i == without {
			continue
		}
		if p := plans[i][f.seats[i].last[end]]; p != one {
			x = new(big.Rat).Mul(x, p)
		}
	}
	return x
}

// gradient returns what each of a seat's sequences earns at the ends where it is the last.
func (f *form) gradient(i int, plans [][]*big.Rat) []big.Rat {
	own := &f.seats[i]
	values := make([]big.Rat, own.size)
	var weight big.Rat
	for end, sequence := range own.last {
		if end%4096 == 0 && f.stopped() != nil {
			break
		}
		if x := f.reach(end, weight.SetInt(own.weights[end]), plans, i); x.Sign() != 0 {
			values[sequence].Add(&values[sequence], x)
		}
	}
	return values
}

// respond returns the best sequence at each of a seat's decisions against the first
// plans of the others. Their later plans break ties.
func (f *form) respond(i int, profiles ...[][]*big.Rat) []int {
	var levels [][]big.Rat
	for _, plans := range profiles {
		levels = append(levels, f.gradient(i, plans))
	}
	compare := func(a, b int) int {
		for _, values := range levels {
			if c := values[a].Cmp(&values[b]); c != 0 {
				return c
			}
		}
		return 0
	}
	choices := make([]int, len(f.seats[i].decisions))
	for k, d := range slices.Backward(f.seats[i].decisions) {
		best := d.first
		for a := d.first + 1; a < d.first+d.count; a++ {
			if compare(a, best) > 0 {
				best = a
			}
		}
		for _, values := range levels {
			values[d.parent].Add(&values[d.parent], &values[best])
		}
		choices[k] = best
	}
	return choices
}

// optimum solves a form with one seat.
func (f *form) optimum() [][]*big.Rat {
	return [][]*big.Rat{f.seats[0].purePlan(f.respond(0, nil))}
}

// uniform returns plans that give all actions of a decision the same chance. They
// only break ties, so they stop where the chances become negligible.
func (f *form) uniform() [][]*big.Rat {
	plans := make([][]*big.Rat, len(f.seats))
	for i, own := range f.seats {
		plan := own.emptyPlan()
		for _, d := range own.decisions {
			share := new(big.Rat).Mul(plan[d.parent], big.NewRat(1, int64(d.count)))
			if share.Denom().BitLen() > roundedBits {
				share = zero
			}
			for a := range d.count {
				plan[d.first+a] = share
			}
		}
		plans[i] = plan
	}
	return plans
}

// bits is the length of the largest weight.
func (s *seat) bits() (bits int) {
	for _, w := range s.weights {
		bits = max(bits, w.BitLen())
	}
	return bits
}

func (s *seat) emptyPlan() []*big.Rat {
	plan := slices.Repeat([]*big.Rat{zero}, s.size)
	plan[0] = one
	return plan
}

// purePlan is the plan that plays one given sequence at each decision.
func (s *seat) purePlan(choices []int) []*big.Rat {
	plan := s.emptyPlan()
	for k, d := range s.decisions {
		plan[choices[k]] = plan[d.parent]
	}
	return plan
}
