package exact

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/games/exact/internal/nplayer"
	"github.com/nashlab/nashlab/internal/text"
)

// The budget of a search of supports. The work is counted, not timed, so that every machine gives the same answer.
const (
	supportWork      = 60_000_000_000 // about 15 seconds
	quickSupportWork = supportWork / 15
	smallActions     = 21      // a table with more in all gets the quick search, so that its pure list comes promptly
	maxSupportCells  = 100_000 // after dominance
)

func supportLimits(work int, options Options) nplayer.Limits {
	return nplayer.Limits{Work: work, Progress: func(size, found int) {
		options.Progress(fmt.Sprintf("supports of %d actions, %s mixed equilibria so far", size, text.Count(found)))
	}}
}

// addMixed adds the isolated mixed equilibria to a list of all pure ones, given the actions that survive dominance.
func (g normalSolver) addMixed(ctx context.Context, s *Solution, survivors [][]int, options Options) error {
	reduced := g.exactTable().Restrict(survivors)
	if reduced.Profiles() > maxSupportCells {
		s.Notes = append(s.Notes, fmt.Sprintf("Supports were not searched for mixed equilibria: dominance leaves over %s cells.",
			text.Count(maxSupportCells)))
		return nil
	}
	if err := checkMemory(g.Game, nplayer.Bytes(reduced.Shape)); err != nil {
		return err
	}
	work := supportWork
	if g.Size > smallActions {
		work = quickSupportWork
	}
	listing, err := reduced.Mixed(ctx, supportLimits(work, options))
	if err != nil {
		return err
	}
	s.Method = pureMethod + ", then a search of supports"
	return g.addListing(s, listing, func(found nplayer.Found) nplayer.Found { return g.widen(found, survivors) })
}

// widen returns the strategy of the whole game for one that has only some actions.
func (g normalSolver) widen(part nplayer.Found, actions [][]int) nplayer.Found {
	whole := nplayer.Found{Probs: make([]float64, g.Size)}
	if part.Exact != nil {
		whole.Exact = slices.Repeat([]*big.Rat{new(big.Rat)}, g.Size)
	}
	i := 0
	for player, own := range actions {
		for _, action := range own {
			index := g.Decisions[player].Offset + action
			whole.Probs[index] = part.Probs[i]
			if part.Exact != nil {
				whole.Exact[index] = part.Exact[i]
			}
			i++
		}
	}
	return whole
}

// addListing adds the equilibria of a search of supports, which whole turns into strategies of the game, and says
// what the search left open.
func (g normalSolver) addListing(s *Solution, listing *nplayer.Listing, whole func(nplayer.Found) nplayer.Found) error {
	s.Complete = listing.Complete()
	list := listing.Isolated
	if listing.Continuum != nil {
		listed := "Only pure and isolated equilibria are listed."
		if len(s.Equilibria)+len(list) == 0 {
			list = append(list, *listing.Continuum)
			listed = "That one is listed."
		}
		s.Notes = append(s.Notes, fmt.Sprintf("There is a continuum of equilibria, as judged in floating point, around one where %s. %s",
			g.describeSupport(whole(*listing.Continuum).Probs), listed))
	}
	if listing.Unproved > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("On %s Newton's method ran from many starts, with no proof that it missed nothing.",
			text.Plural(listing.Unproved, "support")))
	}
	if listing.StoppedAt > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("The search used up its budget among the supports of %d actions; larger ones were not searched.",
			listing.StoppedAt))
	}
	for _, found := range list {
		found = whole(found)
		if err := s.add(g.public, found.Exact, found.Probs); err != nil {
			return err
		}
	}
	return nil
}

// describeSupport names the actions that each player uses.
func (g normalSolver) describeSupport(probs []float64) string {
	var parts []string
	for player, name := range g.Players {
		d := &g.Decisions[player]
		var used []string
		for action, prob := range d.Of(probs) {
			if prob > 0 {
				used = append(used, d.Actions[action])
			}
		}
		parts = append(parts, name+" plays "+strings.Join(used, " or "))
	}
	return strings.Join(parts, ", ")
}
