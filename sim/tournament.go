package sim

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/random"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/internal/workpool"
)

// The limits on a tournament.
const (
	maxEntrants = 100
	maxSeatings = 10_000
)

// Tournament is every seating of some agents in one game. It survives JSON, but for the seatings' Seconds.
type Tournament struct {
	Agents  []string `json:"agents"`  // their names, which differ
	Players []string `json:"players"` // the game's

	// Seatings has every way to put an agent in each seat, the last player's changing fastest.
	Seatings []Seating `json:"seatings"`

	// Symmetric says that the game looks the same from every seat, as far as [NewTournament] could tell.
	Symmetric   bool `json:"symmetric"`
	ConstantSum bool `json:"constant_sum"`
}

// Seating is the matches among one choice of an agent for each seat. Slices have one entry a player.
type Seating struct {
	Agents  []string `json:"agents"`
	Matches int64    `json:"matches"`
	Seconds float64  `json:"-"` // the wall time of the matches alone

	Mean   []float64 `json:"mean"`
	Stderr []float64 `json:"stderr"`
	Margin []float64 `json:"margin"` // how far the 95% interval reaches from the mean: see [Result.Interval]

	// Endless is the share of matches that were stopped before their end.
	Endless float64 `json:"endless,omitempty"`

	// Expected is the exact expectation, if all of these agents are strategies.
	Expected []float64 `json:"expected,omitempty"`
	// Disagrees says that a mean is more than 5 standard errors from it.
	Disagrees bool `json:"disagrees,omitempty"`
}

// PlayTournament plays Options.Matches matches of every seating, with the same bits on any number of workers.
// Options.Progress is not called.
func PlayTournament(ctx context.Context, game *games.Game, entrants []Contestant, o Options) (*Tournament, error) {
	t, err := NewTournament(ctx, game, entrants)
	if err != nil {
		return nil, err
	}
	workers := workpool.Workers(o.Workers)
	o.Workers = max(workers/len(t.Seatings), 1)
	o.Progress = nil
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for i, seating := range t.Seatings {
		group.Go(func() (err error) {
			if err := ctx.Err(); err != nil {
				return err
			}
			t.Seatings[i], err = seating.Play(ctx, game, entrants, o)
			if err != nil {
				return fmt.Errorf("%s: %w", seating, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return t, nil
}

// NewTournament returns a tournament whose seatings are still to be played, for a program that shares them out itself.
// It refuses more than 100 entrants or 10,000 seatings.
func NewTournament(ctx context.Context, game *games.Game, entrants []Contestant) (*Tournament, error) {
	t := &Tournament{Players: game.DisplayNames(), ConstantSum: game.ConstantSum()}
	if err := checkSize(len(entrants), len(t.Players)); err != nil {
		return nil, err
	}
	for _, entrant := range entrants {
		if slices.Contains(t.Agents, entrant.Name) {
			return nil, fault.Inputf("the agent %s is given twice; each plays against itself anyway",
				parse.Quote(entrant.Name))
		}
		t.Agents = append(t.Agents, entrant.Name)
	}
	t.Seatings = []Seating{{}}
	for range t.Players {
		var longer []Seating
		for _, seating := range t.Seatings {
			for _, agent := range t.Agents {
				longer = append(longer, Seating{Agents: append(slices.Clone(seating.Agents), agent)})
			}
		}
		t.Seatings = longer
	}
	var err error
	t.Symmetric, err = looksSymmetric(ctx, game)
	if err != nil {
		return nil, err
	}
	return t, nil
}

func checkSize(entrants, players int) error {
	seatings := 1
	for range players {
		seatings = min(seatings*entrants, maxSeatings+1)
	}
	switch {
	case entrants == 0:
		return fault.Inputf("a tournament needs agents")
	case entrants > maxEntrants:
		return fault.Inputf("%s agents are past the limit of %d in a tournament", text.Count(entrants), maxEntrants)
	case seatings > maxSeatings:
		return fault.Inputf("%d agents in %d seats make more seatings than the limit of %s; enter fewer agents",
			entrants, players, text.Count(maxSeatings))
	}
	return nil
}

// String names the seating, as in "grim vs defect".
func (s Seating) String() string { return strings.Join(s.Agents, " vs ") }

// Play returns the seating with the results of its matches. It finds its agents among the entrants by name.
// Its random numbers depend on the seed, the game and those names alone, so other entrants do not change its results.
func (s Seating) Play(ctx context.Context, game *games.Game, entrants []Contestant, o Options) (Seating, error) {
	var seats []Contestant
	for _, name := range s.Agents {
		i := slices.IndexFunc(entrants, func(c Contestant) bool { return c.Name == name })
		if i < 0 {
			return s, fault.Inputf("no entrant is called %s", parse.Quote(name))
		}
		seats = append(seats, entrants[i])
	}
	o.Seed = random.Derive(o.Seed, append([]string{"tournament", game.Digest()}, s.Agents...)...)
	result, err := Play(ctx, game, seats, o)
	if err != nil {
		return s, err
	}
	played := Seating{
		Agents:    s.Agents,
		Matches:   result.Matches,
		Seconds:   result.Seconds,
		Mean:      result.Mean,
		Stderr:    result.Stderr,
		Endless:   result.Endless,
		Expected:  result.Expected.Payoffs,
		Disagrees: !result.Agrees(),
	}
	for p := range seats {
		played.Margin = append(played.Margin, z95*result.cautiousStderr(p))
	}
	return played, nil
}

// estimate returns the players' payoffs: exact where they are known, and otherwise the means.
func (s Seating) estimate() []float64 {
	if s.Expected != nil {
		return s.Expected
	}
	return s.Mean
}

// rounding bounds the rounding error of the tournament's payoffs.
func (t *Tournament) rounding() float64 {
	largest := 0.0
	for _, seating := range t.Seatings {
		for _, payoff := range seating.estimate() {
			largest = max(largest, math.Abs(payoff))
		}
	}
	return 1e-12 * largest
}
