package catalog

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/games"
)

func kuhnEntry() entry {
	return entry{Definition: games.Definition{
		Name:    "kuhn",
		Aliases: []string{"kuhn-poker"},
		Summary: "Kuhn poker: one card each, one bet, and the simplest bluff",
		Rules: "The deck has one card more than there are players. Each antes 1 and is dealt a card. In seat order a player passes or bets 1. " +
			"After a bet every other player gets one chance to fold (pass) or call (bet). The highest card still in takes the pot.",
		Params: []games.Param{{Name: "players", Default: "2", Help: "how many play"}},
		Build: func(ctx context.Context, args *games.Args, options games.Options) (*games.Game, error) {
			rules := newKuhn(args)
			m := float64(rules.players)
			bettings := 1 + m*math.Exp2(m-1)
			terminals := factorial(rules.players+1) * bettings
			if err := admit(args, options, treeBytes(m, 2*terminals, terminals, (m+1)*bettings)); err != nil {
				return nil, err
			}
			options.Players = numbered("Player ", rules.players)
			return games.NewTree(ctx, rules, options)
		},
	}, read: func(args *games.Args) solved { return newKuhn(args) }}
}

const mostKuhnPlayers = 11

type kuhn struct{ players int }

func newKuhn(args *games.Args) kuhn { return kuhn{args.Int("players", 2, mostKuhnPlayers)} }

// kuhnBetting is the public history.
type kuhnBetting struct {
	moves int
	bets  uint32 // bit i is set if move i was a bet
}

type kuhnState struct {
	cards [mostKuhnPlayers]int8
	kuhnBetting
	deck int8
}

var kuhnActions = []string{"pass", "bet"}

func (b kuhnBetting) after(cards string) string {
	if b.moves > 0 {
		cards += ":"
	}
	for i := range b.moves {
		cards += " " + kuhnActions[b.bets>>i&1]
	}
	return cards
}

func (s kuhnState) String() string {
	var names []string
	for _, card := range s.cards[:s.deck-1] {
		names = append(names, rankName(int(card), int(s.deck)))
	}
	return s.after(strings.Join(names, " "))
}

type kuhnView struct {
	card, deck int8
	kuhnBetting
}

func (v kuhnView) String() string { return v.after(rankName(int(v.card), int(v.deck))) }

func (k kuhn) Start() games.Outcome[kuhnState] {
	return games.Chance(k.deals(nil, kuhnState{deck: int8(k.players + 1)}, 0)...)
}

// deals appends every way to deal to the players from seat on.
func (k kuhn) deals(all []games.Branch[kuhnState], s kuhnState, seat int) []games.Branch[kuhnState] {
	if seat == k.players {
		return append(all, games.Branch[kuhnState]{Weight: one, Outcome: games.Go(s), Name: s.String()})
	}
	for card := range s.deck {
		if !slices.Contains(s.cards[:seat], card) {
			s.cards[seat] = card
			all = k.deals(all, s, seat+1)
		}
	}
	return all
}

func (k kuhn) Turn(s kuhnState) int { return s.moves % k.players }

func (k kuhn) Observe(s kuhnState) kuhnView {
	return kuhnView{s.cards[k.Turn(s)], s.deck, s.kuhnBetting}
}

func (k kuhn) Actions(kuhnState) []string { return kuhnActions }

func (k kuhn) Step(s kuhnState, action int) games.Outcome[kuhnState] {
	s.bets |= uint32(action) << s.moves
	s.moves++
	opener := 0
	if s.bets != 0 {
		opener = bits.TrailingZeros32(s.bets)
	}
	if s.moves < opener+k.players {
		return games.Go(s)
	}
	bettors := s.bets | s.bets>>k.players // by seat
	payoffs, winner := make([]games.Number, k.players), opener
	for p := range payoffs {
		bet := int(bettors >> p & 1)
		payoffs[p] = games.Int(-1 - bet)
		if (bet == 1 || s.bets == 0) && s.cards[p] > s.cards[winner] {
			winner = p
		}
	}
	payoffs[winner] = payoffs[winner].Add(games.Int(k.players + bits.OnesCount32(s.bets)))
	return games.End[kuhnState](payoffs...)
}

func (k kuhn) closedForm() *ClosedForm {
	if k.players > 2 {
		return &ClosedForm{}
	}
	return &ClosedForm{
		Value: exactly("value", games.Fraction(-1, 18), "Kuhn, 1950"),
		Notes: []string{"The first player has many optimal strategies: for any a from 0 to 1/3, " +
			"bet the jack with chance a, bet the king with chance 3a, and call with the queen with chance a+1/3."},
	}
}
