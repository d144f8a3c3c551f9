package catalog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/nashlab/nashlab/games"
)

func goofspielEntry() entry {
	return newEntry(games.Definition{
		Name:    "goofspiel",
		Summary: "Goofspiel: bid cards for prizes, and learn only who won",
		Rules: "Both players hold the cards 1, 2, 3, …, and prizes of the same values come up from the highest down. " +
			"For each prize both bid a card unseen, and learn only who won; a tied prize is discarded. The last " +
			"turn plays itself. More points wins 1.",
		Params: []games.Param{{Name: "cards", Default: "4", Help: "cards in each hand"}},
	}, newGoofspiel)
}

const maxGoofspielCards = 13

// goofspiel is the game of pure strategy (Ross, 1971), in the variant that hides the other player's bids.
type goofspiel struct{ cards int }

func newGoofspiel(args *games.Args) goofspiel {
	return goofspiel{args.Int("cards", 2, maxGoofspielCards)}
}

func (g goofspiel) compile(ctx context.Context, options games.Options) (*games.Game, error) {
	terminals := factorial(g.cards) * factorial(g.cards)
	if err := options.Fits(treeBytes(2, 2*terminals, terminals, terminals/6)); err != nil {
		return nil, err
	}
	return games.NewTree(ctx, g, options)
}

// goofspielState holds each player's bids by turn, and 0 for those still to come.
// The second player moves after the first, without seeing that move.
type goofspielState struct {
	bids  [2][maxGoofspielCards]int8
	moves int
}

func (s goofspielState) String() string {
	return fmt.Sprint("bids ", s.bids[0][:(s.moves+1)/2], " v ", s.bids[1][:s.moves/2])
}

// goofspielObservation is a player's own bids, and by turn −1, 0 or 1 for a prize lost, tied or won.
type goofspielObservation struct {
	bids, results [maxGoofspielCards]int8
	turn, cards   int8
}

func (v goofspielObservation) String() string {
	name := fmt.Sprint("prize ", v.cards-v.turn)
	separator := ":"
	for turn := range v.turn {
		name += fmt.Sprintf("%s %d %s", separator, v.bids[turn], [...]string{"lost", "tied", "won"}[v.results[turn]+1])
		separator = ","
	}
	return name
}

func (g goofspiel) Start() games.Outcome[goofspielState] { return games.Go(goofspielState{}) }

func (g goofspiel) Turn(s goofspielState) int { return s.moves % 2 }

func (g goofspiel) Observe(s goofspielState) goofspielObservation {
	player := g.Turn(s)
	v := goofspielObservation{bids: s.bids[player], turn: int8(s.moves / 2), cards: int8(g.cards)}
	for turn := range v.turn {
		v.results[turn] = int8(cmp.Compare(s.bids[player][turn], s.bids[1-player][turn]))
	}
	return v
}

// hand returns the cards that the player to move still holds.
func (g goofspiel) hand(s goofspielState) (cards []int8) {
	for card := range int8(g.cards) {
		if !slices.Contains(s.bids[g.Turn(s)][:], card+1) {
			cards = append(cards, card+1)
		}
	}
	return cards
}

func (g goofspiel) Actions(s goofspielState) (names []string) {
	for _, card := range g.hand(s) {
		names = append(names, strconv.Itoa(int(card)))
	}
	return names
}

func (g goofspiel) Step(s goofspielState, action int) games.Outcome[goofspielState] {
	s.bids[g.Turn(s)][s.moves/2] = g.hand(s)[action]
	s.moves++
	switch turn := s.moves / 2; {
	case turn < g.cards-1:
		return games.Go(s)
	case turn < g.cards: // one card is left, so there is no choice
		return g.Step(s, 0)
	}
	lead := 0
	for turn := range g.cards {
		lead += (g.cards - turn) * cmp.Compare(s.bids[0][turn], s.bids[1][turn])
	}
	return games.End[goofspielState](games.Int(cmp.Compare(lead, 0)))
}

func (g goofspiel) closedForm() *ClosedForm { return &ClosedForm{Value: symmetricValue()} }
