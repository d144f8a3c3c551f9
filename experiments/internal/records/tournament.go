package records

import (
	"cmp"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/sim"
)

// TournamentKind is the kind of a tournament's [Study]. Its plan is a [sim.Tournament] without the seatings.
const TournamentKind = "tournament"

// DefaultTournamentMatches is how many matches each seating plays, unless the spec says otherwise.
const DefaultTournamentMatches = 10_000

// TournamentSpec is the stored form of experiments.TournamentSpec, which documents the fields.
type TournamentSpec struct {
	Agents   []string `json:"agents"`
	Matches  int64    `json:"matches"`
	MaxMoves int64    `json:"max_moves,omitempty"`
	Cutoff   int64    `json:"cutoff,omitempty"`
}

// resolved checks the numbers and fills in the defaults, in a copy.
func (t TournamentSpec) resolved() (*TournamentSpec, error) {
	t.Matches = cmp.Or(t.Matches, DefaultTournamentMatches)
	switch {
	case len(t.Agents) == 0:
		return nil, fault.Inputf("the tournament has no agents")
	case t.Matches < 0 || t.MaxMoves < 0 || t.Cutoff < 0:
		return nil, fault.Inputf("a tournament's matches, max_moves and cutoff cannot be negative")
	case t.Matches > MaxIterations:
		return nil, fault.Inputf("matches must stay within the limit of %s", text.Count(int64(MaxIterations)))
	}
	return &t, nil
}

// Seating is the record of one job of a tournament.
type Seating struct {
	Result  sim.Seating `json:"result"`
	Seconds float64     `json:"seconds"`
}
