package engine

// Normal is a game of one simultaneous move. Decision p is player p's.
// A profile is one action for each player, numbered with the last player's changing fastest.
type Normal struct {
	Shape  []int     // each player's number of actions
	Payoff [][]int32 // by player and profile, as indexes into Numbers

	game *Game
}

// Name implements [Form].
func (*Normal) Name() string { return "normal" }

// Size implements [Form].
func (n *Normal) Size() int { return n.Profiles() }

func (n *Normal) attach(g *Game) {
	n.game = g
}

func (*Normal) validate() error           { return nil }
func (n *Normal) payoffIDs() [][]int32    { return n.Payoff }
func (n *Normal) finalPayoffIDs() []int32 { return n.Payoff[0] }
func (n *Normal) digest(w digester)       { w.arrays(n.Payoff...) }

func (n *Normal) newSweep(rule Rule, setup SweepSetup) Sweep {
	return n.game.newSequenceSweep(rule, setup)
}

// Profiles returns the number of profiles.
func (n *Normal) Profiles() int { return len(n.Payoff[0]) }

// Stride returns by how much a profile's number grows when a player takes the next action.
func (n *Normal) Stride(player int) int {
	stride := 1
	for _, actions := range n.Shape[player+1:] {
		stride *= actions
	}
	return stride
}

// Advance steps choices to the next profile, and from the last to the first.
func (n *Normal) Advance(choices []int) {
	for p := len(choices) - 1; p >= 0; p-- {
		choices[p]++
		if choices[p] < n.Shape[p] {
			return
		}
		choices[p] = 0
	}
}

// isForced reports whether a mix is that of a player with one action, and so changes no product.
func isForced(mix []float64) bool { return len(mix) == 1 && mix[0] == 1 }

// Product sets out to the chance of each profile when the players draw from mixes
// independently, times scale, and returns it.
func Product(out []float64, scale float64, mixes ...[]float64) []float64 {
	out[0] = scale
	size := 1
	for _, mix := range mixes {
		if isForced(mix) {
			continue
		}
		for i := size - 1; i >= 0; i-- {
			x := out[i]
			for a, y := range mix {
				out[i*len(mix)+a] = x * y
			}
		}
		size *= len(mix)
	}
	return out[:size]
}
