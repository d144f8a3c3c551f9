package treegame

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/nashlab/nashlab/internal/pivot"
)

const (
	maxLemkeSequences = 2500    // of both players together
	maxLemkeWork      = 1 << 34 // products of words
)

// lemke finds an equilibrium of two seats by Lemke's algorithm. Each seat has its
// coordinates z and a price u for each limit. With the payoff c·z + z·M·z′ and the
// limits E·z ≤ e, z is a best response to the other's z′ if
//
//	z ≥ 0 is complementary to Eᵀ·u − c − M·z′ + t ≥ 0,  and u ≥ 0 to e − E·z ≥ 0
//
// at t = 0. The artificial variable t is a fee for leaving the origin. It does not
// loosen the limits, so z stays bounded; the only ray is then the one where a high
// fee keeps both at the origin, and a path that starts there ends at t = 0.
func (s *solver) lemke(f *form) ([][]*big.Rat, error) {
	n := f.seats[0].size + f.seats[1].size - 2
	if n > maxLemkeSequences {
		return nil, ErrTooLarge
	}
	charts := f.charts()
	starts := [2]int{0, f.seats[0].size - 1}
	t := pivot.New(n, n+1) // variable n is t, and n+1+j the complement of j
	for i, own := range charts {
		other, z := charts[1-i], starts[i]
		m := payoff(own, other)
		for j, a := range own.others {
			t.RHS(z + j).Neg(m.at(a, 0))
			t.At(z+j, n).SetInt64(-1)
			for k, b := range other.others {
				t.At(z+j, starts[1-i]+k).Set(m.at(a, b))
			}
		}
		for k := range own.decisions {
			u := z + len(own.others) + k
			t.RHS(u).SetInt64(own.limit(k, func(j int, x int64) {
				t.At(u, z+j).SetInt64(x)
				t.At(z+j, u).SetInt64(-x)
			}))
		}
	}
	if err := s.followPath(t, n); err != nil {
		return nil, err
	}
	plans := make([][]*big.Rat, 2)
	for i, own := range charts {
		z := make([]*big.Rat, len(own.others))
		for j := range z {
			z[j] = t.Value(starts[i] + j)
		}
		plans[i] = own.plan(z)
	}
	return plans, nil
}

func (s *solver) followPath(t *pivot.Tableau, n int) error {
	home := t.MostViolated(n)
	if t.RHS(home).Sign() >= 0 {
		return nil
	}
	row, col := home, n
	for step := 1; ; step++ {
		words := t.At(row, col).BitLen()/64 + 4
		if s.work += n * n * words * words; s.work > maxLemkeWork {
			return ErrTooLarge
		}
		if step%64 == 0 {
			s.Progress(fmt.Sprintf("Lemke's algorithm: %d pivots", step))
		}
		left := t.Basic(row)
		if err := t.Pivot(s.ctx, row, col); err != nil {
			return err
		}
		if left == n || t.RHS(home).Sign() == 0 {
			return nil
		}
		col = t.Col((left + n + 1) % (2*n + 2))
		if row = t.Leaving(col); row < 0 {
			return errors.New("the path of Lemke's algorithm ended on a ray")
		}
	}
}
