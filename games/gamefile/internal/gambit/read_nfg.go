package gambit

import (
	"context"
	"fmt"
	"slices"

	"github.com/nashlab/nashlab/games"
)

// nfgFile is an .nfg file, as rules. Its profiles run with the first player's action changing fastest.
type nfgFile struct {
	shape   []int
	names   [][]string     // nil if the file only counts the actions
	payoffs []games.Number // one a player, for each profile or else for each outcome
	outcome []int32        // of each profile; nil in the payoff version
}

func (n *nfgFile) Actions(player int) []string {
	if n.names == nil {
		return make([]string, n.shape[player])
	}
	return n.names[player]
}

func (n *nfgFile) Payoffs(choices []int) []games.Number {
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
	n := &nfgFile{}
	players := len(options.Players)
	at := s.at
	n.readActions(s, players)
	profiles := 1.0
	actions := 0.0
	for _, count := range n.shape {
		profiles *= float64(count)
		actions += float64(count)
	}
	if err := options.Fits(numberBytes*profiles*float64(players) + nameBytes*actions); err != nil {
		s.failAt(at, "%w", err)
	}
	if s.err != nil {
		return nil, s.err
	}
	s.accept(quoted) // a comment
	if s.accept(openBrace) {
		n.readOutcomes(ctx, s, int(profiles), players)
	} else {
		n.readPayoffs(ctx, s, int(profiles)*players)
	}
	if s.err != nil {
		return nil, s.err
	}
	return games.NewNormal(ctx, n, options)
}

// readActions reads a list of names, or a count, for each player.
func (n *nfgFile) readActions(s *scanner, players int) {
	at := s.at
	s.expect(openBrace, "{ and each player's actions")
	named := s.kind == openBrace
	for s.kind != closeBrace && s.err == nil && len(n.shape) <= players {
		at := s.at
		if named {
			names := s.names("a player's actions")
			n.names = append(n.names, names)
			n.shape = append(n.shape, len(names))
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

// readPayoffs reads the body of the payoff version, a flat list of numbers.
func (n *nfgFile) readPayoffs(ctx context.Context, s *scanner, count int) {
	n.payoffs = make([]games.Number, 0, s.capacity(count))
	for len(n.payoffs) < count && s.kind == word {
		n.payoffs = append(n.payoffs, s.number("a payoff"))
		s.checkInterrupt(ctx, len(n.payoffs))
	}
	s.endList(len(n.payoffs), count, "payoff")
}

// readOutcomes reads the body of the outcome version: a list of outcomes, and the number of one for each profile.
func (n *nfgFile) readOutcomes(ctx context.Context, s *scanner, profiles, players int) {
	outcomes := 0
	n.payoffs = make([]games.Number, players) // outcome 0 pays nothing
	for s.accept(openBrace) {
		s.quoted("the outcome's name in quotes")
		n.payoffs = append(n.payoffs, s.payoffs(players)...)
		outcomes++
		s.checkInterrupt(ctx, outcomes)
	}
	s.expect(closeBrace, "an outcome or }")
	n.outcome = make([]int32, 0, s.capacity(profiles))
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
