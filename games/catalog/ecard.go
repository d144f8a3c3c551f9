package catalog

import (
	"context"
	"fmt"

	"github.com/nashlab/nashlab/games"
)

func ecardEntry() entry {
	return newEntry(games.Definition{
		Name:    "ecard",
		Aliases: []string{"国王奴隶", "e-card"},
		Summary: "Emperor, Citizen, Slave: the card duel from Kaiji, in five variants",
		Rules: "One side holds the Emperor and some Citizens, the other the Slave and as many Citizens. Each round " +
			"both show one card at once. Emperor beats Citizen and Citizen beats Slave, and the Emperor side " +
			"gains the win. Slave beats Emperor, and the Emperor side pays the loss. Two Citizens tie.\n\n" +
			"In the classic game tied Citizens are discarded and the first decisive round ends it. The other " +
			"variants settle every round. In keep-all every card returns. In discard-ties only tied Citizens are " +
			"discarded; with none left, Emperor meets Slave once more and the game ends. In keep-winner the " +
			"losing card is discarded, both on a tie, until a hand is empty. In keep-none both cards are spent.",
		Params: []games.Param{
			{Name: "citizens", Default: "4", Help: "Citizens in each hand"},
			{Name: "win", Default: "1", Help: "what the Emperor side gains by winning a round"},
			{Name: "loss", Default: "5", Help: "what it pays when the Slave meets the Emperor"},
			{Name: "variant", Default: classic, Help: "classic, keep-all, discard-ties, keep-winner or keep-none"},
			{Name: "rounds", Help: "rounds of keep-all (default 1), or the cap on those of discard-ties (default 100)"},
		},
	}, newEcard)
}

// The variants of E-card.
const (
	classic     = "classic"
	keepAll     = "keep-all"
	discardTies = "discard-ties"
	keepWinner  = "keep-winner"
	keepNone    = "keep-none"
)

type ecard struct {
	citizens  int
	win, loss games.Number
	variant   string
	rounds    int // 0 in a variant that does not count them
}

func newEcard(args *games.Args) ecard {
	e := ecard{
		citizens: args.Int("citizens", 0, largest),
		win:      notNegative(args, "win"),
		loss:     notNegative(args, "loss"),
		variant:  args.Choice("variant", classic, keepAll, discardTies, keepWinner, keepNone),
	}
	e.rounds = map[string]int{keepAll: 1, discardTies: 100}[e.variant]
	if args.Given("rounds") {
		if e.rounds == 0 {
			args.Reject("rounds", "be left out unless the variant is keep-all or discard-ties")
		}
		e.rounds = args.Int("rounds", 1, largest)
	}
	return e
}

func (e ecard) compile(ctx context.Context, options games.Options) (*games.Game, error) {
	states := e.states()
	if err := options.Fits(markovBytes(states, 4*states, 4*states)); err != nil {
		return nil, err
	}
	options.Players = []string{"Emperor side", "Slave side"}
	return games.NewMarkov(ctx, e, options)
}

// states returns an upper bound on the number of states.
func (e ecard) states() float64 {
	hands := float64(e.citizens + 1)
	rounds := float64(e.rounds)
	switch e.variant {
	case keepAll:
		return rounds
	case discardTies:
		return rounds * min(hands, rounds)
	case keepWinner:
		return 2 * hands * hands
	case keepNone:
		return 4 * hands
	}
	return hands
}

// hand is what a player holds: perhaps the Emperor or the Slave, and some Citizens.
type hand struct {
	special  bool
	citizens int32
}

func (h hand) without(special bool) hand {
	if special {
		return hand{false, h.citizens}
	}
	return hand{h.special, h.citizens - 1}
}

func (h hand) describe(special string) string {
	switch {
	case !h.special:
		return fmt.Sprintf("%dC", h.citizens)
	case h.citizens == 0:
		return special
	}
	return fmt.Sprintf("%s+%dC", special, h.citizens)
}

type ecardState struct {
	hands [2]hand
	round int32 // from 1, or 0 where rounds are not counted
}

func (s ecardState) String() string {
	hands := s.hands[0].describe("E") + " v " + s.hands[1].describe("S")
	if s.round > 0 {
		return fmt.Sprintf("round %d, %s", s.round, hands)
	}
	return hands
}

func (e ecard) Start() games.Outcome[ecardState] {
	full := hand{true, int32(e.citizens)}
	return games.Go(ecardState{[2]hand{full, full}, int32(min(e.rounds, 1))})
}

func (e ecard) Actions(s ecardState, player int) (names []string) {
	if s.hands[player].special {
		names = append(names, [...]string{"emperor", "slave"}[player])
	}
	if s.hands[player].citizens > 0 {
		names = append(names, "citizen")
	}
	return names
}

func (e ecard) Step(s ecardState, a, b int) games.Outcome[ecardState] {
	emperor := s.hands[0].special && a == 0
	slave := s.hands[1].special && b == 0
	tie := !emperor && !slave
	slaveWins := emperor && slave
	reward := e.win
	if tie {
		reward = games.Int(0)
	} else if slaveWins {
		reward = e.loss.Neg()
	}

	var discardFirst, discardSecond, over bool
	switch e.variant {
	case classic:
		discardFirst = tie
		discardSecond = tie
		over = !tie
	case keepAll:
	case discardTies:
		discardFirst = tie
		discardSecond = tie
		over = s.hands[0].citizens == 0
	case keepWinner:
		discardFirst = tie || slaveWins
		discardSecond = !slaveWins
	case keepNone:
		discardFirst = true
		discardSecond = true
	}
	if discardFirst {
		s.hands[0] = s.hands[0].without(emperor)
	}
	if discardSecond {
		s.hands[1] = s.hands[1].without(slave)
	}
	if e.rounds > 0 {
		s.round++
	}
	if over || int(s.round) > e.rounds || s.hands[0] == (hand{}) || s.hands[1] == (hand{}) {
		return games.End[ecardState](reward)
	}
	return games.Go(s, reward)
}
