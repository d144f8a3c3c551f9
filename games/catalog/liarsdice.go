package catalog

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"strconv"

	"github.com/nashlab/nashlab/games"
)

func liarsDiceEntry() entry {
	return newEntry(games.Definition{
		Name:    "liars-dice",
		Summary: "Liar's dice with one die each: raise the bid or call the bluff",
		Rules: "Each player rolls one die, unseen by the other. A bid such as 2x5 claims that at least two dice show " +
			"a 5; the top face is wild. Bids are ordered by quantity and then by face. In turn each player bids " +
			"higher, or after the first bid calls \"liar\". The last bidder then wins 1 if the bid is true, and " +
			"loses 1 if not.",
		Params: []games.Param{{Name: "sides", Default: "6", Help: "faces of a die"}},
	}, newLiarsDice)
}

type liarsDice struct {
	sides   int
	actions []string // every bid, then "liar"
}

func newLiarsDice(args *games.Args) liarsDice {
	l := liarsDice{sides: args.Int("sides", 2, 16)}
	for bid := range 2 * l.sides {
		l.actions = append(l.actions, bidName(bid, l.sides))
	}
	l.actions = append(l.actions, "liar")
	return l
}

func (l liarsDice) compile(ctx context.Context, options games.Options) (*games.Game, error) {
	sides := float64(l.sides)
	histories := math.Exp2(2 * sides) // any subset of the bids
	if err := options.Fits(treeBytes(2, 2*sides*sides*histories, sides*sides*histories, sides*histories)); err != nil {
		return nil, err
	}
	return games.NewTree(ctx, l, options)
}

// bidName names a bid. Bids are numbered from 0, by quantity and then by face.
func bidName(bid, sides int) string {
	return strconv.Itoa(bid/sides+1) + "x" + strconv.Itoa(bid%sides+1)
}

// bidding is the bids so far. They only rise, so a set of them tells their order.
type bidding struct {
	made  uint32 // bit i is set if bid i was made
	sides int8
}

// historyName writes the given dice and then the bids, as in "die 3: 1x2 1x5".
func (b bidding) historyName(dice string) string {
	if b.made != 0 {
		dice += ":"
	}
	for rest := b.made; rest != 0; rest &= rest - 1 {
		dice += " " + bidName(bits.TrailingZeros32(rest), int(b.sides))
	}
	return dice
}

type diceState struct {
	dice [2]int8
	bidding
}

func (s diceState) String() string {
	return s.historyName(fmt.Sprintf("dice %d %d", s.dice[0], s.dice[1]))
}

type diceObservation struct {
	die int8
	bidding
}

func (v diceObservation) String() string { return v.historyName(fmt.Sprint("die ", v.die)) }

func (l liarsDice) Start() games.Outcome[diceState] {
	var rolls []games.Branch[diceState]
	sides := int8(l.sides)
	for first := range sides {
		for second := range sides {
			s := diceState{[2]int8{first + 1, second + 1}, bidding{sides: sides}}
			rolls = append(rolls, games.Branch[diceState]{Weight: one, Outcome: games.Go(s), Name: s.String()})
		}
	}
	return games.Chance(rolls...)
}

func (l liarsDice) Turn(s diceState) int { return bits.OnesCount32(s.made) % 2 }

func (l liarsDice) Observe(s diceState) diceObservation {
	return diceObservation{s.dice[l.Turn(s)], s.bidding}
}

func (l liarsDice) Actions(s diceState) []string {
	if s.made == 0 {
		return l.actions[:2*l.sides]
	}
	return l.actions[bits.Len32(s.made):]
}

func (l liarsDice) Step(s diceState, action int) games.Outcome[diceState] {
	last := bits.Len32(s.made) - 1
	if bid := last + 1 + action; bid < 2*l.sides {
		s.made |= 1 << bid
		return games.Go(s)
	}
	// The player calls "liar". The bid is true if no more dice are missing; the top face is wild.
	missing := last/l.sides + 1
	face := last%l.sides + 1
	for _, die := range s.dice {
		if int(die) == face || int(die) == l.sides {
			missing--
		}
	}
	winner := l.Turn(s)
	if missing <= 0 {
		winner = 1 - winner
	}
	return games.End[diceState](games.Int(1 - 2*winner))
}

func (l liarsDice) closedForm() *ClosedForm {
	if l.sides != 6 {
		return &ClosedForm{}
	}
	value := exactly("value", games.Fraction(-7, 258), "")
	value.Published = true
	return &ClosedForm{Value: value}
}
