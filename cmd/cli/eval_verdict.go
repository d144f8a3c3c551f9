package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/explain"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

// negligibleGain is the share of the payoff range that a player may gain at what eval calls an equilibrium.
const negligibleGain = 1e-9

// verdict says whether a strategy of a markov game is an equilibrium, from the start and from every state.
func verdict(ctx context.Context, strategy games.Strategy, r evalResult) ([]string, error) {
	game := strategy.Game()
	if game.Form() != games.Markov {
		return nil, nil
	}
	tolerance := negligibleGain * game.PayoffRange()
	deviation, err := strategy.FindDeviation(ctx, tolerance)
	if err != nil {
		return nil, err
	}
	var sentences string
	switch gain := slices.Max(r.Gain); {
	case deviation == nil:
		sentences = "This is a Nash equilibrium, and it is subgame perfect: no player can gain by deviating, in any state."
	case gain <= tolerance:
		sentences = "This is a Nash equilibrium: no player can gain by deviating. But it is not subgame perfect. " +
			describeDeviation(deviation, r.Players)
	default:
		sentences = fmt.Sprintf("This is not an equilibrium: %s can gain %s by deviating.",
			r.Players[slices.IndexFunc(r.Gain, func(x float64) bool { return x >= gain-tolerance })], text.Number(gain))
		if !deviation.OnPath {
			sentences += " " + describeDeviation(deviation, r.Players)
		}
	}
	paragraphs := []string{sentences}
	if r.allPlay("grim", "grim-trigger") {
		_, reason := explain.CriticalDiscount(game)
		if reason != "" {
			paragraphs = append(paragraphs, reason)
		}
	}
	return paragraphs, nil
}

func describeDeviation(d *games.Deviation, players []string) string {
	place := "off the path of play"
	if d.OnPath {
		place = "which play seldom reaches"
	}
	return fmt.Sprintf("In the state %q, %s, %s could gain %s by a best response that starts with %q.",
		d.State, place, players[d.Player], text.Number(d.Gain), d.Action)
}

// allPlay reports whether every seat of a resolved seating plays a strategy that has one of some names.
func (s *seating) allPlay(names ...string) bool {
	played := s.BySeat
	if played == nil {
		played = s.given()
	}
	return !slices.ContainsFunc(played, func(name string) bool { return name != "" && parse.Find(name, names) < 0 })
}
