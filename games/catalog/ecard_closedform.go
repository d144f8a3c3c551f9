package catalog

import (
	"github.com/nashlab/nashlab/games"
)

// closedForm follows from backward induction over the Citizens, in which each stage is a 2×2 matrix game.
func (e ecard) closedForm() *ClosedForm {
	n := games.Int(e.citizens)
	cards := games.Int(e.citizens + 1)
	win, loss := e.win, e.loss
	c := &ClosedForm{}
	special := one.Quo(cards) // the probability that a player opens with the Emperor or the Slave
	switch {
	case win.Sign() == 0 || loss.Sign() == 0:
		return &ClosedForm{Notes: []string{"The closed forms need a positive win and loss."}}
	case e.citizens == 0 && e.variant == keepAll:
		c.Value = exactly("value", loss.Neg().Mul(games.Int(e.rounds)), "−rounds·loss")
	case e.citizens == 0:
		c.Value = exactly("value", loss.Neg(), "−loss")
	case e.variant == classic:
		c.Value = exactly("value", n.Mul(win).Sub(loss).Quo(cards), "(citizens·win − loss)/(citizens + 1)")
		c.add("Emperor side's chance of winning", n.Quo(cards), "citizens/(citizens + 1)")
		c.add("fair loss", n.Mul(win), "citizens·win")
		c.Notes = []string{"Optimal play is the same as shuffling the hand, whatever the stakes."}
	case e.variant == keepNone:
		c.Value = exactly("value", two.Mul(n).Mul(win).Sub(loss).Quo(cards), "(2·citizens·win − loss)/(citizens + 1)")
		c.add("fair loss", two.Mul(n).Mul(win), "2·citizens·win")
	case e.variant == keepWinner:
		return e.keepWinnerForm()
	case e.variant == keepAll || e.rounds <= e.citizens: // the Citizens cannot run out
		special = win.Quo(loss.Add(two.Mul(win)))
		c.Value = exactly("value", special.Mul(win).Mul(games.Int(e.rounds)), "rounds·win²/(loss + 2·win)")
	default:
		c.add("value as rounds grows", n.Mul(win).Mul(win).Quo(loss).Sub(loss), "citizens·win²/loss − loss")
		c.add("opening chance as rounds grows", win.Quo(loss.Add(win)), "win/(loss + win)")
		c.Notes = []string{"Only the limit has a closed form. Without the cap on rounds, its strategies could be beaten by stalling."}
		return c
	}
	c.Opening = ecardOpening(special, special)
	return c
}

func ecardOpening(emperor, slave games.Number) []map[string]float64 {
	return []map[string]float64{
		{"emperor": emperor.Float(), "citizen": one.Sub(emperor).Float()},
		{"slave": slave.Float(), "citizen": one.Sub(slave).Float()},
	}
}

// keepWinnerForm adds one Citizen at a time. With n of them, a win W and a loss S, the stage matrix is
// [[−S, A], [B, Dₙ₋₁]], where Dₙ is the value with n Citizens and D₀ = −S. Then
//
//	A = W + W·(S + W·n(n+1)/2)/(S + W·n)
//	B = W·(n+1)
//	Dₙ = (A·B + S·Dₙ₋₁)/Δ, with Δ = S + A + B − Dₙ₋₁.
func (e ecard) keepWinnerForm() *ClosedForm {
	const maxCitizens = 300 // for stakes of up to 8 characters together; fewer for longer ones
	win, loss := e.win, e.loss
	if e.citizens*max(len(win.String())+len(loss.String()), 8) > 8*maxCitizens {
		return &ClosedForm{Notes: []string{"The closed form is a recurrence, whose fractions grow too long at this size."}}
	}
	value := loss.Neg()
	var emperor, slave games.Number
	for n := 1; n <= e.citizens; n++ {
		// What the Emperor side goes on to make after taking a Citizen.
		ahead := win.Mul(loss.Add(win.Mul(games.Int(n * (n + 1) / 2)))).Quo(loss.Add(win.Mul(games.Int(n))))
		a := win.Add(ahead)
		b := win.Mul(games.Int(n + 1))
		delta := loss.Add(a).Add(b).Sub(value)
		emperor = b.Sub(value).Quo(delta)
		slave = a.Sub(value).Quo(delta)
		value = a.Mul(b).Add(loss.Mul(value)).Quo(delta)
	}
	return &ClosedForm{
		Value:   exactly("value", value, "by a recurrence over the Citizens"),
		Opening: ecardOpening(emperor, slave),
	}
}
