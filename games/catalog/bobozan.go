package catalog

import (
	"cmp"
	"context"
	"fmt"

	"github.com/nashlab/nashlab/games"
)

func bobozanEntry() entry {
	return entry{Definition: games.Definition{
		Name:    "bobozan",
		Aliases: []string{"波波攒"},
		Summary: "Bobozan: charge, attack or defend, in a game that can go round for ever",
		Rules: "Both players move at once. Charge gains 1 energy. Attack costs 1 and kills a player who charges; against anything else it only spends the energy. " +
			"Defend is free. Reflect, when it is on, costs 1 and kills an attacker.\n\n" +
			"Whoever survives to the target energy wins, with a strike that nothing blocks. Both at once is a draw, and so is endless play. A win pays 1.",
		Params: []games.Param{
			{Name: "target", Default: "3", Help: "the energy that wins"},
			{Name: "reflect", Default: "false", Help: "whether players may reflect"},
			{Name: "energy1", Default: "0", Help: "the first player's energy now"},
			{Name: "energy2", Default: "0", Help: "the second player's energy now"},
		},
		Build: func(ctx context.Context, args *games.Args, options games.Options) (*games.Game, error) {
			rules := newBobozan(args)
			states := float64(rules.target) * float64(rules.target)
			if err := admit(args, options, markovBytes(states, 16*states, 12*states)); err != nil {
				return nil, err
			}
			return games.NewMarkov(ctx, rules, options)
		},
	}, read: func(args *games.Args) solved { return newBobozan(args) }}
}

type bobozan struct {
	target  int
	reflect bool
	start   energies
}

func newBobozan(args *games.Args) bobozan {
	b := bobozan{target: args.Int("target", 1, largest), reflect: args.Bool("reflect")}
	for p, name := range []string{"energy1", "energy2"} {
		if b.start[p] = args.Int(name, 0, largest); b.start[p] >= b.target {
			args.Reject(name, fmt.Sprintf("be below the target of %d", b.target))
		}
	}
	return b
}

type energies [2]int

func (e energies) String() string { return fmt.Sprintf("energy %d-%d", e[0], e[1]) }

const (
	charge  = "charge"
	attack  = "attack"
	defend  = "defend"
	reflect = "reflect"
)

func (b bobozan) Start() games.Outcome[energies] { return games.Go(b.start) }

func (b bobozan) Actions(e energies, player int) []string {
	switch {
	case e[player] == 0:
		return []string{charge, defend}
	case b.reflect:
		return []string{charge, attack, defend, reflect}
	}
	return []string{charge, attack, defend}
}

func (b bobozan) Step(e energies, first, second int) games.Outcome[energies] {
	moves := [2]string{b.Actions(e, 0)[first], b.Actions(e, 1)[second]}
	for p, move := range moves {
		if other := moves[1-p]; move == attack && other == charge || move == reflect && other == attack {
			return victory(p)
		}
		switch move {
		case charge:
			e[p]++
		case attack, reflect:
			e[p]--
		}
	}
	switch {
	case e[0] == b.target && e[1] == b.target:
		return games.End[energies]()
	case e[0] == b.target:
		return victory(0)
	case e[1] == b.target:
		return victory(1)
	}
	return games.Go(e)
}

func victory(player int) games.Outcome[energies] { return games.End[energies](games.Int(1 - 2*player)) }

func (b bobozan) closedForm() *ClosedForm {
	c := &ClosedForm{}
	mine, theirs := b.start[0], b.start[1]
	switch {
	case mine == theirs:
		c.Value = symmetric()
	case min(mine, theirs) == 0 && max(mine, theirs) == b.target-1:
		c.Value = exactly("value", games.Int(cmp.Compare(mine, theirs)), "the last charge cannot be attacked")
	}
	if b.target != 3 {
		c.Notes = []string{"A closed form for every state is known only at target=3."}
		return c
	}

	// A score is wins plus half the draws, so the value is 2·score − 1.
	x := Figure{Name: "score at energy 1-0", Float: cubicRoot(8, -4, -7, 4, 0.75, 1), Error: 1e-14, Formula: "a root of 8x³ − 4x² − 7x + 4"}
	y := Figure{Name: "score at energy 2-1", Float: cubicRoot(4, -8, 1, 2, 0.5, 1), Error: 1e-14, Formula: "a root of 4y³ − 8y² + y + 2"}
	c.Facts = []Figure{x, y}
	u, v := 2*x.Float-1, 2*y.Float-1
	if c.Value == nil {
		c.Value = &Figure{Name: "value", Float: u, Error: 1e-14, Formula: "from x below"}
		if mine+theirs == 3 {
			c.Value.Float, c.Value.Formula = v, "from y below"
		}
		c.Value.Float *= float64(mine - theirs)
	}
	mixes := map[energies]map[string]float64{
		{0, 0}: {charge: 1},
		{1, 0}: {charge: u, attack: 1 - u},
		{0, 1}: {charge: u, defend: 1 - u},
		{1, 1}: {charge: u / (1 + u + v), attack: v / (1 + u + v), defend: 1 / (1 + u + v)},
		{2, 1}: {charge: v * v, attack: v * (1 - v), defend: 1 - v},
		{1, 2}: {charge: v - u*(1-v)/2, attack: (1 - v) / 2, defend: (1 + u) * (1 - v) / 2},
		{2, 2}: {charge: v / (2 + v), attack: 1 / (2 + v), defend: 1 / (2 + v)},
	}
	if mixes[b.start] != nil && !b.reflect {
		c.Opening = []map[string]float64{mixes[b.start], mixes[energies{theirs, mine}]}
	}
	return c
}

// cubicRoot bisects ax³ + bx² + cx + d, which changes sign once between low and high.
func cubicRoot(a, b, c, d, low, high float64) float64 {
	positive := func(x float64) bool { return float64((float64((float64(a*x)+b)*x)+c)*x)+d > 0 }
	for range 60 {
		if middle := (low + high) / 2; positive(middle) == positive(low) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
