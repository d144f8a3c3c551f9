package catalog

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/num/portable"
)

// mostFighters is the most players of Bobozan. More would pass any likely memory limit.
const mostFighters = 8

// melee is Bobozan for three or more players.
type melee struct {
	target   int
	discount games.Number
	start    standing
}

// standing is a state of a melee.
type standing struct {
	players int
	energy  [mostFighters]int32
}

// out is the energy of a player who has been killed.
const out = -1

func (s standing) String() string {
	energies := make([]string, s.players)
	for p, energy := range s.energy[:s.players] {
		energies[p] = strconv.Itoa(int(energy))
		if energy == out {
			energies[p] = "out"
		}
	}
	return "energy " + strings.Join(energies, "-")
}

func newMelee(args *games.Args, players int) melee {
	m := melee{target: args.Int("target", 1, largest), discount: games.Fraction(99, 100)}
	if args.Bool("reflect") {
		args.Reject("reflect", "be off unless there are two players")
	}
	if args.Given("discount") {
		m.discount = positive(args, "discount")
	}
	if m.discount.Cmp(one) > 0 {
		args.Reject("discount", "be at most 1")
	}
	m.start.players = players
	for p := range 3 {
		m.start.energy[p] = int32(startingEnergy(args, p, m.target))
	}
	return m
}

// startingEnergy reads a player's energy.
func startingEnergy(args *games.Args, player, target int) int {
	name := fmt.Sprint("energy", player+1)
	energy := args.Int(name, 0, largest)
	if energy >= target {
		args.Reject(name, fmt.Sprintf("be below the target of %d", target))
	}
	return energy
}

func (m melee) compile(ctx context.Context, options games.Options) (*games.Game, error) {
	players := float64(m.start.players)
	target := float64(m.target)
	states := portable.Pow(target+1, players)
	cells := portable.Pow(3*target, players) // a player has 1 action when out, 2 without energy, and otherwise 3
	if err := options.Fits(markovBytes(states*players/2, cells, cells*(1+players/2))); err != nil {
		return nil, err
	}
	options.Players = numbered("Player ", m.start.players)
	return games.NewStochastic(ctx, m, options)
}

func (m melee) closedForm() *ClosedForm { return &ClosedForm{} }

func (m melee) Start() games.Outcome[standing] { return games.Go(m.start) }

func (m melee) Actions(s standing, player int) []string {
	switch s.energy[player] {
	case out:
		return []string{defend}
	case 0:
		return []string{charge, defend}
	}
	return []string{charge, attack, defend}
}

func (m melee) Waits(s standing, player int) bool { return s.energy[player] == out }

func (m melee) Step(s standing, actions []int) games.Outcome[standing] {
	moves := make([]string, s.players)
	for p, action := range actions {
		moves[p] = m.Actions(s, p)[action]
	}
	var survivors, winners []int
	for p, move := range moves {
		switch {
		case move == charge && slices.Contains(moves, attack):
			s.energy[p] = out
		case move == charge:
			s.energy[p]++
		case move == attack:
			s.energy[p]--
		}
		if s.energy[p] != out {
			survivors = append(survivors, p)
		}
		if int(s.energy[p]) == m.target {
			winners = append(winners, p)
		}
	}
	if len(survivors) == 1 {
		winners = survivors
	}
	if winners == nil {
		return games.Go(s).Discounted(m.discount)
	}
	// Each player has staked 1, and the winners share the pot.
	payoffs := slices.Repeat([]games.Number{one.Neg()}, s.players)
	for _, p := range winners {
		payoffs[p] = games.Fraction(s.players, len(winners)).Sub(one)
	}
	return games.End[standing](payoffs...)
}
