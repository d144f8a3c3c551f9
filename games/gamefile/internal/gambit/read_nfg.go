package gambit

import (
	"context"
	"fmt"
	"slices"

	"github.com/nashlab/nashlab/games"
)

// normal is an .nfg file. Its profiles run with the first player's action changing fastest.
type normal struct {
	shape   []int
	names   [][]string     // nil if the file only counts the actions
	payoffs []games.Number // one a player, for each profile or else for each outcome
	outcome []int32        // of each profile; nil in the payoff version
}

func (n *normal) Actions(player int) []string {
	if n.names == nil {
		return make([]string, n.shape[player])
	}
	return n.names[player]
}

func (n *normal) Payoffs(choices []int) []games.Number {
	at := 0
	for p, a := range slices.Backward(choices) {
		at = at*n.shape[p] + a
	}
	if n.outcome != nil {
		at = int(n.outcome[at])
	}
	return n.payoffs[at*len(choices):][:len(choices)]
}

func readNormal(ctx context.Context, s *scanner, options games.Options) (*games.Game, error) {
	n, players, at := &normal{}, len(options.Players), s.at
	n.readActions(s, players)
	size, actions := 1.0, 0.0
	for _, count := range n.shape {
		size, actions = size*float64(count), actions+float64(count)
	}
	if err := options.Fits(numberBytes*size*float64(players) + nameBytes*actions); err != nil {
		s.failAt(at, "%v", err)
	}
	if s.err != nil {
		return nil, s.err
	}
	s.accept(quoted) // a comment
	if s.accept(openBrace) {
		n.readOutcomes(ctx, s, int(size), players)
	} else {
		n.readPayoffs(ctx, s, int(size)*players)
	}
	if s.err != nil {
		return nil, s.err
	}
	return games.NewNormal(ctx, n, options)
}

func (n *normal) readActions(s *scanner, players int) {
	at := s.at
	s.expect(openBrace, "{ and each player's actions")
	for named := s.kind == openBrace; s.kind != closeBrace && s.err == nil && len(n.shape) <= players; {
		at := s.at
		if named {
			names := s.names("a player's actions")
			n.names, n.shape = append(n.names, names), append(n.shape, len(names))
		} else {
			n.shape = append(n.shape, s.count("a number of actions or }"))
		}
		if n.shape[len(n.shape)-1] == 0 {
			s.failAt(at, "player %d has no actions", len(n.shape))
		}
	}
	s.next()
	if len(n.shape) > players {
		s.failAt(at, "the game has %d players, but actions for more", players)
	} else if len(n.shape) < players {
		s.failAt(at, "the game has %d players, but actions for %d", players, len(n.shape))
	}
}

// room caps the capacity for a list by what the rest of the file could hold.
func (s *scanner) room(items int) int { return min(items, (len(s.source)-s.at)/2+1) }

// watch stops the scan on an interruption, looking only at every few thousandth step.
func (s *scanner) watch(ctx context.Context, step int) {
	if step%4096 == 0 {
		s.stop(ctx.Err())
	}
}

func (n *normal) readPayoffs(ctx context.Context, s *scanner, count int) {
	n.payoffs = make([]games.Number, 0, s.room(count))
	for len(n.payoffs) < count && s.kind == word {
		n.payoffs = append(n.payoffs, s.number("a payoff"))
		s.watch(ctx, len(n.payoffs))
	}
	s.endList(len(n.payoffs), count, "payoff")
}

func (n *normal) readOutcomes(ctx context.Context, s *scanner, profiles, players int) {
	outcomes := 0
	n.payoffs = make([]games.Number, players) // outcome 0 pays nothing
	for s.accept(openBrace) {
		s.quoted("the outcome's name in quotes")
		n.payoffs = append(n.payoffs, s.payoffs(players)...)
		outcomes++
		s.watch(ctx, outcomes)
	}
	s.expect(closeBrace, "an outcome or }")
	n.outcome = make([]int32, 0, s.room(profiles))
	for len(n.outcome) < profiles && s.kind == word {
		at := s.at
		outcome := s.count("the number of an outcome")
		if outcome > outcomes {
			s.failAt(at, "there is no outcome %d; the file lists %d", outcome, outcomes)
		}
		n.outcome = append(n.outcome, int32(outcome))
	}
	s.endList(len(n.outcome), profiles, "outcome number")
}

// endList checks that the file's last list is complete, and that nothing follows.
func (s *scanner) endList(have, want int, item string) {
	if have < want {
		s.expected(fmt.Sprintf("%s %d of %d", item, have+1, want))
	} else if s.kind != end {
		s.expected(fmt.Sprintf("the end of the file after %s %d", item, want))
	}
}
