package games

import (
	"math/big"

	"github.com/nashlab/nashlab/internal/engine"
)

// Size counts the parts of a game. A count is 0 in a form that has no such part.
type Size struct {
	Profiles  int // action profiles: of a normal-form game, or of all states of a markov game together
	States    int // of a markov game; state s is decision s among each player's own
	Terminals int // terminal nodes of a tree
}

// Size returns the size of the game.
func (g *Game) Size() Size {
	var size Size
	switch form := engine.Unwrap(g).Form.(type) {
	case *engine.Normal:
		size.Profiles = form.Profiles()
	case *engine.Markov:
		size.Profiles = form.Size()
		size.States = form.States()
	case *engine.Tree:
		size.Terminals = form.Terminals()
	}
	return size
}

// Cyclic reports whether a match can meet the same decision twice.
func (g *Game) Cyclic() bool { return engine.Unwrap(g).Cyclic }

// Payoffs returns each player's payoff in a normal-form game, given the index of each player's action.
// It panics if the game has another form, or if choices is not one action for each player.
func (g *Game) Payoffs(choices []int) []Number {
	compiled := engine.Unwrap(g)
	form, ok := compiled.Form.(*engine.Normal)
	if !ok || len(choices) != len(form.Shape) {
		panic("games: Payoffs takes a normal-form game and one action for each player")
	}
	profile := 0
	for player, action := range choices {
		if action < 0 || action >= form.Shape[player] {
			panic("games: Payoffs was given an action out of range")
		}
		profile = profile*form.Shape[player] + action
	}
	payoffs := make([]Number, len(choices))
	for player := range payoffs {
		payoffs[player] = FromRat(compiled.Numbers.Exact[form.Payoff[player][profile]])
	}
	return payoffs
}

// PayoffSum returns what the players' payoffs always add up to, if the game is constant-sum.
func (g *Game) PayoffSum() (sum Number, ok bool) {
	if !g.ConstantSum() {
		return Number{}, false
	}
	return FromRat(engine.Unwrap(g).Sum), true
}

// Stakes are the payoffs of a game that is simply won, lost or drawn. A draw pays halfway between the two.
type Stakes struct{ Win, Loss Number }

// Stakes returns the stakes of a two-player constant-sum game in which every match is a win, a loss or a draw,
// and every win pays the same. It reads all of the game's payoffs, so keep the result.
func (g *Game) Stakes() (stakes Stakes, ok bool) {
	margin := engine.Unwrap(g).WinMargin()
	if margin == nil {
		return Stakes{}, false
	}
	draw := FromRat(engine.Unwrap(g).Sum).Quo(Int(2))
	return Stakes{Win: draw.Add(FromRat(margin)), Loss: draw.Sub(FromRat(margin))}, true
}

// Score turns an expected payoff into the probability of a win plus half that of a draw:
// (payoff − Loss)/(Win − Loss).
func (s Stakes) Score(payoff Number) Number { return payoff.Sub(s.Loss).Quo(s.Win.Sub(s.Loss)) }

// Setting is the value that a parameter has in one game.
type Setting struct {
	Name  string
	Value string // as typed, or else the default; empty if it depends on other parameters
	Help  string
}

// Settings returns the parameters of the rules script that the game was read from, or of a repeated game's repetition,
// in their declared order.
func (g *Game) Settings() []Setting {
	args := engine.Unwrap(g).Args
	var settings []Setting
	for name, help := range args.All {
		settings = append(settings, Setting{Name: name, Value: args.Text(name), Help: help})
	}
	return settings
}

// Reach returns, for each of [Game.Decisions], the probability that a match played by the strategy meets it.
// It returns nil for a markov game, which has [Strategy.FirstStates].
func (s Strategy) Reach() []float64 {
	var reach []float64
	switch form := engine.Unwrap(s.game).Form.(type) {
	case *engine.Normal:
		for range form.Shape {
			reach = append(reach, 1)
		}
	case *engine.Tree:
		reach = form.DecisionReach(s.probs)
	case *engine.Markov:
	}
	return reach
}

// FirstStates returns, in ascending order, the n states nearest to the start among those that play by the strategy
// can reach, or all of them if they are fewer. Only a markov game has states.
func (s Strategy) FirstStates(n int) []int {
	if form, ok := engine.Unwrap(s.game).Form.(*engine.Markov); ok {
		return form.FirstStates(s.probs, n)
	}
	return nil
}

// ExactActionValues returns the values of [Strategy.ActionValues] in rationals, or nil where it does not compute
// them. It computes them for an exact strategy of a normal-form game of at most 10,000 profiles.
func (s Strategy) ExactActionValues() []*big.Rat {
	if form, ok := engine.Unwrap(s.game).Form.(*engine.Normal); ok {
		return form.ExactActionValues(s.exact)
	}
	return nil
}
