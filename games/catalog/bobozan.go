package catalog

import (
	"context"
	"fmt"

	"github.com/nashlab/nashlab/games"
)

func bobozanEntry() entry {
	return newEntry(games.Definition{
		Name:    "bobozan",
		Aliases: []string{"波波攒"},
		Summary: "Bobozan: charge, attack or defend, in a game that can go round for ever",
		Rules: "Both players move at once. Charge gains 1 energy. Attack costs 1 and kills a player who charges; " +
			"against anything else it only spends the energy. Defend is free. Reflect, when it is on, costs 1 and " +
			"kills an attacker.\n\n" +
			"Whoever survives to the target energy wins, with a strike that nothing blocks. Both at once is a " +
			"draw, and so is endless play. A win pays 1.\n\n" +
			"With more players, each stakes 1 and an attack kills all who charge. The last one standing takes the " +
			"pot, or those who reach the target together share it. Each round is then discounted.",
		Params: []games.Param{
			{Name: "target", Default: "3", Help: "the energy that wins"},
			{Name: "reflect", Default: "false", Help: "whether players may reflect"},
			{Name: "energy1", Default: "0", Help: "the first player's energy now"},
			{Name: "energy2", Default: "0", Help: "the second player's energy now"},
			{Name: "energy3", Default: "0", Help: "the third player's energy now"},
			{Name: "players", Default: "2", Help: "how many play"},
			{Name: "discount", Help: "with more than two, what each round counts (default 0.99)"},
		},
	}, readBobozan)
}

func readBobozan(args *games.Args) instance {
	if players := args.Int("players", 2, mostFighters); players > 2 {
		return newMelee(args, players)
	}
	for _, name := range []string{"energy3", "discount"} {
		if args.Given(name) && args.Number(name).Cmp(twoPlayerValues[name]) != 0 {
			args.Reject(name, "be left out unless players is 3 or more")
		}
	}
	return newBobozan(args)
}

// twoPlayerValues are what the parameters of the larger game amount to for two players.
var twoPlayerValues = map[string]games.Number{"energy3": {}, "discount": one}

type bobozan struct {
	target  int
	reflect bool
	start   energies
}

func newBobozan(args *games.Args) bobozan {
	b := bobozan{target: args.Int("target", 1, largest), reflect: args.Bool("reflect")}
	for p := range b.start {
		b.start[p] = startingEnergy(args, p, b.target)
	}
	return b
}

func (b bobozan) compile(ctx context.Context, options games.Options) (*games.Game, error) {
	states := float64(b.target) * float64(b.target)
	if err := options.Fits(markovBytes(states, 16*states, 12*states)); err != nil {
		return nil, err
	}
	return games.NewMarkov(ctx, b, options)
}

// energies is a state: each player's energy.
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
		other := moves[1-p]
		if move == attack && other == charge || move == reflect && other == attack {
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
