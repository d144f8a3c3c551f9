package explain

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/repeated"
	"github.com/nashlab/nashlab/internal/text"
)

// CriticalDiscount returns the least discount at which grim is an equilibrium of a repeated game, at the game's own
// noise, and a few sentences on it. The discount is nil if there is none, and the sentences then say why.
// For a game that is not repeated, both are empty.
func CriticalDiscount(game *games.Game) (discount *big.Rat, reason string) {
	r := repeated.Of(game)
	if r == nil {
		return nil, ""
	}
	cooperate, defect, err := r.Roles()
	switch {
	case err != nil:
		return nil, "There is no critical discount for grim: " + err.Error() + "."
	case r.Memory == 0:
		return nil, "There is no critical discount: without memory, nobody can punish a defection."
	}
	stage := newNoisyStage(r)
	if r.Rounds > 0 && !stage.isEquilibrium(cooperate) {
		return nil, "There is no critical discount: in the last round a defection cannot be punished, so grim is no equilibrium."
	}
	if r.Rounds > 0 && r.Noise.Sign() > 0 {
		return nil, "With noise, the critical discount is worked out only for a game without a last round."
	}
	grim := fmt.Sprintf("Grim (play %s while all do, and %s after that)", stage.name(cooperate), stage.name(defect))
	discounts := stage.sustaining(cooperate, defect)
	switch {
	case discounts.isEmpty() && r.Noise.Sign() > 0:
		return nil, grim + " is an equilibrium at no discount below 1 with this much noise."
	case discounts.isEmpty():
		return nil, grim + " is an equilibrium at no discount below 1."
	}
	reason = grim + " is an equilibrium from a discount of " + brief(discounts.low)
	if discounts.high.Cmp(one) < 0 {
		reason += " up to " + brief(discounts.high)
	}
	reason += "."
	if r.Noise.Sign() == 0 && discounts.low.Sign() > 0 {
		reason += fmt.Sprintf(" That is (T − R)/(T − P), where a round of cooperation pays %s (R), the best deviation %s (T), and a round of punishment %s (P).",
			brief(stage.payoff(0, cooperate)), brief(stage.bestReply(0, cooperate)), brief(stage.payoff(0, defect)))
	}
	return discounts.low.Rat(), reason
}

func (e *Explanation) addCriticalDiscount(game *games.Game) {
	discount, reason := CriticalDiscount(game)
	e.CriticalDiscount = discount
	if reason != "" {
		e.Notes = append(e.Notes, reason)
	}
}

// OtherEquilibria says, in a few sentences, that a repeated game has more than one equilibrium. It is empty unless
// that is proved: by two pure equilibria of the stage game, or by a better outcome that the threat of the stage
// game's equilibrium sustains (Friedman, 1971).
func OtherEquilibria(game *games.Game) string {
	r := repeated.Of(game)
	if r == nil || r.Rounds == 1 || r.Discount.Sign() == 0 {
		return ""
	}
	stage := newNoisyStage(r)
	equilibria := stage.pureEquilibria(2)
	switch {
	case len(equilibria) == 2:
		return fmt.Sprintf("This equilibrium is one of many. The stage game has several, such as %s and %s, and any of them can be played in each round.",
			stage.name(equilibria[0]), stage.name(equilibria[1]))
	case len(equilibria) == 0 || r.Rounds > 0 || r.Memory == 0:
		return ""
	}
	threat := equilibria[0]
	outcome := stage.bestSustained(threat)
	if outcome == nil {
		return ""
	}
	return fmt.Sprintf("This equilibrium is one of many. At this discount it is an equilibrium to play %s always, and another to play %s while all do, and %[1]s after that.",
		stage.name(threat), stage.name(outcome))
}

// brief writes a short fraction as it is, and rounds a long one.
func brief(x games.Number) string {
	if s := x.String(); len(s) <= 9 {
		return s
	}
	return text.Number(x.Float())
}

// interval holds the discounts from low to high that are below 1.
type interval struct{ low, high games.Number }

func (i interval) isEmpty() bool { return i.low.Cmp(i.high) > 0 || i.low.Cmp(one) >= 0 }

func (i interval) holds(x games.Number) bool { return i.low.Cmp(x) <= 0 && x.Cmp(i.high) <= 0 }

// where returns the part in which constant + slope·δ ≤ 0.
func (i interval) where(constant, slope games.Number) interval {
	if slope.Sign() == 0 {
		if constant.Sign() > 0 {
			i.low = one
		}
		return i
	}
	root := constant.Neg().Quo(slope)
	switch {
	case slope.Sign() < 0 && root.Cmp(i.low) > 0:
		i.low = root
	case slope.Sign() > 0 && root.Cmp(i.high) < 0:
		i.high = root
	}
	return i
}

// sustaining returns the discounts at which this is subgame perfect: all play the outcome first and whenever it was
// made in the last round, and otherwise the threat.
//
// Play has two phases, C and D. Let u be a player's payoff in a round, and q the chance that the round comes out as
// the outcome. Being in C is worth (u_C − u_D)/(1 − δ(q_C − q_D)) more than being in D. A single deviation that
// changes u by Δu and q by Δq must not gain, which is linear in δ:
//
//	Δu·(1 − δ(q_C − q_D)) + δ·Δq·(u_C − u_D) ≤ 0
func (s *noisyStage) sustaining(outcome, threat []int) interval {
	discounts := interval{high: one}
	persistence := s.chanceOf(outcome, outcome).Sub(s.chanceOf(outcome, threat))
	for player, actions := range s.table.Shape {
		advantage := s.payoff(player, outcome).Sub(s.payoff(player, threat))
		for _, phase := range [][]int{outcome, threat} {
			deviation := slices.Clone(phase)
			for deviation[player] = range actions {
				gain := s.payoff(player, deviation).Sub(s.payoff(player, phase))
				shift := s.chanceOf(outcome, deviation).Sub(s.chanceOf(outcome, phase))
				discounts = discounts.where(gain, shift.Mul(advantage).Sub(gain.Mul(persistence)))
			}
		}
	}
	return discounts
}

// bestSustained returns the outcome of the greatest total payoff that a threat sustains at the game's discount,
// if that total is above the threat's own.
func (s *noisyStage) bestSustained(threat []int) (best []int) {
	most := s.total(threat)
	outcome := make([]int, len(threat))
	for range s.table.Profiles() {
		if total := s.total(outcome); total.Cmp(most) > 0 && s.sustaining(outcome, threat).holds(s.Discount) {
			most = total
			best = slices.Clone(outcome)
		}
		s.table.Advance(outcome)
	}
	return best
}
