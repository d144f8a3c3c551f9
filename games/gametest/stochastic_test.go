package gametest_test

import (
	"context"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/gametest"
)

// commons is a stock from which any number of players take, for ever at a discount. Once it has been asked for more
// steps than fresh, it pays the last player more or discounts less.
type commons struct {
	tiring
	laterBonus, laterPatience int
}

func (*commons) Start() games.Outcome[int]   { return games.Go(2) }
func (c *commons) Actions(int, int) []string { return c.two() }

func (c *commons) Step(stock int, takes []int) games.Outcome[int] {
	tired := c.tired()
	rewards := make([]games.Number, len(takes))
	taken := 0
	for p, take := range takes {
		rewards[p] = games.Int(take * stock * (p + 1))
		taken += take
	}
	last := len(takes) - 1
	rewards[last] = rewards[last].Add(games.Fraction(tired*c.laterBonus, 1000))
	discount := games.Fraction(700+tired*c.laterPatience, 1000)
	return games.Chance(
		games.Branch[int]{
			Weight:  games.Int(taken),
			Outcome: games.Go(max(stock-1, 0), rewards...).Discounted(discount),
		},
		games.Branch[int]{Weight: games.Int(1), Outcome: games.Go(2, rewards...).Discounted(discount)})
}

func TestGamesWithStatesForAnyPlayers(t *testing.T) {
	for _, c := range []struct {
		players, laterBonus, laterPatience int
		pure                               bool
	}{{1, 0, 0, true}, {2, 0, 0, true}, {3, 0, 0, true}, {3, 1, 0, false}, {3, 0, 1, false}} {
		err := gametest.Check(t.Context(), func(ctx context.Context) (*games.Game, error) {
			rules := &commons{tiring{fresh: 100}, c.laterBonus, c.laterPatience}
			return games.NewStochastic(ctx, rules, games.Options{Players: make([]string, c.players)})
		})
		if c.pure && err != nil || !c.pure && (err == nil || !strings.Contains(err.Error(), "not pure")) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
