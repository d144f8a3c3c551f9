package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nashlab/nashlab/cmd/cli/internal/play"
	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

// seating is what --strategy, --against and --player say of who plays how.
// Its JSON fields are names, as "strategy" is always a list of rows.
type seating struct {
	Strategy string   `json:"strategy_name"`
	Against  string   `json:"against_name,omitempty"`
	BySeat   []string `json:"strategy_names,omitempty"` // set by resolve, if --player is given

	choices []seatChoice
}

// seatChoice is one --player flag.
type seatChoice struct{ player, strategy string }

// playerFlag adds --player; more are its choices as for [strategyFlag].
func (s *seating) playerFlag(cmd *cobra.Command, more ...string) {
	help := "how one player, by name or by number from 1, plays instead; repeat it for others"
	typedFlag(cmd, "player", "P=S", "", help, func(typed string) error {
		player, strategy, _ := strings.Cut(typed, "=")
		if strategy == "" {
			return fault.Inputf("%s is not of the form PLAYER=STRATEGY, such as 2=uniform", parse.Quote(typed))
		}
		strategy, err := checkStrategy(strategy, more)
		s.choices = append(s.choices, seatChoice{strings.TrimSpace(player), strategy})
		return err
	})
	completeFlag(cmd, "player", func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		player, strategy, ok := strings.Cut(typed, "=")
		if !ok {
			return []string{"1=", "2="}, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
		}
		words, directive := completeStrategies(strategy, more)
		for i, word := range words {
			words[i] = player + "=" + word
		}
		return words, directive
	})
}

// given returns every strategy that the flags name.
func (s *seating) given() []string {
	names := []string{s.Strategy, s.Against}
	for _, choice := range s.choices {
		names = append(names, choice.strategy)
	}
	return names
}

// chosen returns what --player gives each seat, or an empty name.
func (s *seating) chosen(game *games.Game) ([]string, error) {
	names := make([]string, len(game.Players()))
	for _, choice := range s.choices {
		seat, err := play.FindSeat(game, choice.player)
		if err != nil {
			return nil, fmt.Errorf("--player: %w", err)
		}
		if names[seat] != "" {
			return nil, fault.Inputf("--player is given twice for %s", parse.Quote(game.Players()[seat]))
		}
		names[seat] = choice.strategy
	}
	return names, nil
}

// resolve returns the name of each seat's strategy.
func (s *seating) resolve(game *games.Game) ([]string, error) {
	names, err := s.chosen(game)
	if err != nil {
		return nil, err
	}
	for seat := range names {
		if seat > 0 {
			names[seat] = cmp.Or(names[seat], s.Against)
		}
		names[seat] = cmp.Or(names[seat], s.Strategy)
	}
	if s.choices != nil {
		s.BySeat = names
	}
	return names, nil
}

// versus names the play of a resolved seating, as in "grim against defect".
func (s *seating) versus() string {
	switch {
	case s.BySeat != nil:
		return strings.Join(s.BySeat, " against ")
	case s.Against != "":
		return s.Strategy + " against " + s.Against
	}
	return s.Strategy
}

// openSeating returns the strategy in which each seat plays as the flags say. Seats with a best response come last,
// and each in turn answers the table as it then stands.
func (a *app) openSeating(ctx context.Context, game *games.Game, s *seating) (games.Strategy, error) {
	names, err := s.resolve(game)
	if err != nil {
		return games.Strategy{}, err
	}
	var responders []int
	for seat, name := range names {
		if name == bestResponse {
			responders = append(responders, seat)
		}
	}
	// Until it has responded, a seat plays the main strategy, which only an earlier responder can notice.
	names = slices.Clone(names)
	for i, seat := range responders {
		names[seat] = s.Strategy
		if i == 0 {
			names[seat] = uniformStrategy
		}
	}
	opened := map[string]games.Strategy{}
	table := game.Uniform()
	for seat, name := range names {
		if _, ok := opened[name]; !ok {
			opened[name], err = a.openStrategy(ctx, game, name)
			if err != nil {
				return games.Strategy{}, err
			}
		}
		if seat == 0 {
			table = opened[name]
		} else if name != names[0] {
			table = table.With(seat, opened[name])
		}
	}
	return table.BestResponses(ctx, responders...)
}
