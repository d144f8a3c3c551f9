package catalog

import (
	"cmp"
	"context"
	"strings"

	"github.com/nashlab/nashlab/games"
)

func leducEntry() entry {
	return newEntry(games.Definition{
		Name:    "leduc",
		Aliases: []string{"leduc-poker"},
		Summary: "Leduc poker: two betting rounds and a public card; the usual benchmark",
		Rules: "The deck has two suits, s and h. Each player antes 1 and is dealt a private card. A betting round " +
			"follows, then one public card, then a second round. The first player opens both. A round has at most " +
			"two raises, the first bet included, of 2 in the first round and 4 in the second. A pair with the " +
			"public card wins, or else the higher rank; equal ranks split the pot.",
		Params: []games.Param{{Name: "ranks", Default: "3", Help: "ranks in each suit"}},
	}, newLeduc)
}

// leduc is Leduc hold'em (Southey and others, 2005).
type leduc struct{ ranks int }

func newLeduc(args *games.Args) leduc { return leduc{args.Int("ranks", 2, 10_000)} }

func (l leduc) compile(ctx context.Context, options games.Options) (*games.Game, error) {
	// A betting round has 6 decisions and 9 endings, of which 5 are calls.
	cards := float64(2 * l.ranks)
	deals := cards * (cards - 1)
	boards := 5 * (cards - 2) // second rounds that follow one deal
	if err := options.Fits(treeBytes(2, deals*(17+17*boards), deals*(4+9*boards), 6*(cards+5*deals))); err != nil {
		return nil, err
	}
	return games.NewTree(ctx, l, options)
}

// leducCard is a card. The zero value, with no suit, stands for one not yet dealt.
type leducCard struct {
	rank, ranks int16
	suit        byte
}

func (c leducCard) String() string { return rankName(int(c.rank), int(c.ranks)) + string(c.suit) }

// leducRound is a round of betting so far: perhaps an opening call, then some raises.
type leducRound struct{ checks, raises int8 }

func (r leducRound) String() string {
	return strings.Repeat(" call", int(r.checks)) + strings.Repeat(" raise", int(r.raises))
}

// leducPublicState is what both players see.
type leducPublicState struct {
	board  leducCard
	rounds [2]leducRound
}

func (t leducPublicState) round() int {
	if t.board.suit == 0 {
		return 0
	}
	return 1
}

// historyName writes the given cards and then the public moves, as in "Ks: raise call / Jh call".
func (t leducPublicState) historyName(cards string) string {
	moves := t.rounds[0].String()
	if t.round() == 1 {
		moves += " call / " + t.board.String() + t.rounds[1].String()
	}
	if moves == "" {
		return cards
	}
	return cards + ":" + moves
}

type leducState struct {
	cards [2]leducCard
	leducPublicState
}

func (s leducState) String() string {
	return s.historyName(s.cards[0].String() + " " + s.cards[1].String())
}

type leducObservation struct {
	card leducCard
	leducPublicState
}

func (v leducObservation) String() string { return v.historyName(v.card.String()) }

func (l leduc) deck() (cards []leducCard) {
	for rank := range int16(l.ranks) {
		cards = append(cards, leducCard{rank, int16(l.ranks), 's'}, leducCard{rank, int16(l.ranks), 'h'})
	}
	return cards
}

func (l leduc) Start() games.Outcome[leducState] {
	var deals []games.Branch[leducState]
	for _, first := range l.deck() {
		for _, second := range l.deck() {
			if first != second {
				s := leducState{cards: [2]leducCard{first, second}}
				deals = append(deals, games.Branch[leducState]{Weight: one, Outcome: games.Go(s), Name: s.String()})
			}
		}
	}
	return games.Chance(deals...)
}

func (l leduc) Turn(s leducState) int {
	r := s.rounds[s.round()]
	return int(r.checks+r.raises) % 2
}

func (l leduc) Observe(s leducState) leducObservation {
	return leducObservation{s.cards[l.Turn(s)], s.leducPublicState}
}

// leducActions holds the actions by the number of raises in the round.
var leducActions = [...][]string{{"call", "raise"}, {"fold", "call", "raise"}, {"fold", "call"}}

func (l leduc) Actions(s leducState) []string { return leducActions[s.rounds[s.round()].raises] }

func (l leduc) Step(s leducState, action int) games.Outcome[leducState] {
	name := l.Actions(s)[action]
	player := l.Turn(s)
	round := &s.rounds[s.round()]
	switch {
	case name == "raise":
		round.raises++
		return games.Go(s)
	case name == "fold":
		round.raises-- // the last raise was not matched
		return games.End[leducState](games.Int((2*player - 1) * s.stake()))
	case *round == leducRound{}:
		round.checks++
		return games.Go(s)
	case s.round() == 0:
		return l.dealBoard(s)
	}
	return games.End[leducState](games.Int(cmp.Compare(s.strength(0), s.strength(1)) * s.stake()))
}

func (l leduc) dealBoard(s leducState) games.Outcome[leducState] {
	var boards []games.Branch[leducState]
	for _, card := range l.deck() {
		s.board = card
		if s.board != s.cards[0] && s.board != s.cards[1] {
			boards = append(boards, games.Branch[leducState]{Weight: one, Outcome: games.Go(s), Name: s.board.String()})
		}
	}
	return games.Chance(boards...)
}

// stake is what each player has put in once all raises are called.
func (s leducState) stake() int { return int(1 + 2*s.rounds[0].raises + 4*s.rounds[1].raises) }

func (s leducState) strength(player int) int16 {
	if s.cards[player].rank == s.board.rank {
		return s.board.ranks // above every rank
	}
	return s.cards[player].rank
}

func (l leduc) closedForm() *ClosedForm {
	if l.ranks != 3 {
		return &ClosedForm{}
	}
	return &ClosedForm{Value: &Figure{Name: "value", Float: -0.085606424078, Error: 1e-12, Published: true}}
}
