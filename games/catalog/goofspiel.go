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
	return entry{Definition: games.Definition{
		Name:    "goofspiel",
		Summary: "Goofspiel: bid cards for prizes, and learn only who won",
		Rules: "Both players hold the cards 1, 2, 3, …, and prizes of the same values come up from the highest down. " +
			"For each prize both bid a card unseen, and learn only who won; a tied prize is discarded. The last turn plays itself. More points wins 1.",
		Params: []games.Param{{Name: "cards", Default: "4", Help: "cards in each hand"}},
		Build: func(ctx context.Context, args *games.Args, options games.Options) (*games.Game, error) {
			rules := newGoofspiel(args)
			terminals := factorial(rules.cards) * factorial(rules.cards)
			if err := admit(args, options, treeBytes(2, 2*terminals, terminals, terminals/6)); err != nil {
				return nil, err
			}
			return games.NewTree(ctx, rules, options)
		},
	}, read: func(args *games.Args) solved { return newGoofspiel(args) }}
}

const mostGoofspielCards = 13

type goofspiel struct{ cards int }

func newGoofspiel(args *games.Args) goofspiel {
	return goofspiel{args.Int("cards", 2, mostGoofspielCards)}
}

// goofspielState holds each player's bids by turn, and 0 for those still to come.
// The second player moves after the first, without seeing that move.
type goofspielState struct {
	bids  [2][mostGoofspielCards]int8
	moves int
}

func (s goofspielState) String() string {
	return fmt.Sprint("bids ", s.bids[0][:(s.moves+1)/2], " v ", s.bids[1][:s.moves/2])
}

type goofspielView struct {
	bids, results [mostGoofspielCards]int8
	turn, cards   int8
}

func (v goofspielView) String() string {
	name, separator := fmt.Sprint("prize ", v.cards-v.turn), ":"
	for turn := range v.turn {
		name += fmt.Sprintf("%s %d %s", separator, v.bids[turn], [...]string{"lost", "tied", "won"}[v.results[turn]+1])
		separator = ","
	}
	return name
}

func (g goofspiel) Start() games.Outcome[goofspielState] { return games.Go(goofspielState{}) }

func (g goofspiel) Turn(s goofspielState) int { return s.moves % 2 }

func (g goofspiel) Observe(s goofspielState) goofspielView {
	player := g.Turn(s)
	v := goofspielView{bids: s.bids[player], turn: int8(s.moves / 2), cards: int8(g.cards)}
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
	case turn < g.cards:
		return g.Step(s, 0)
	}
	lead := 0
	for turn := range g.cards {
		lead += (g.cards - turn) * cmp.Compare(s.bids[0][turn], s.bids[1][turn])
	}
	return games.End[goofspielState](games.Int(cmp.Compare(lead, 0)))
}

func (g goofspiel) closedForm() *ClosedForm { return &ClosedForm{Value: symmetric()} }
