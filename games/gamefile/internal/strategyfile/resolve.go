package strategyfile

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/num/ratio"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

const (
	// wildcard stands for every other decision, or every other action, unless one has that name.
	wildcard = "*"
	// Probabilities that miss 1 by no more than rounding are floats that a program wrote, and keep
	// their bits. Up to tolerance they are normalised.
	rounding, tolerance = 1e-12, 1e-5
)

// resolver turns the lines of a CSV file into a strategy.
type resolver struct {
	game  *engine.Game
	names *index
	warn  func(string)

	// The lines that bear on each decision, and on each player's other decisions.
	// Those that name the player (0) come before those that do not (1).
	byDecision [][2][]*entry
	byPlayer   [][2][]*entry

	exact    []*big.Rat
	floats   bool // some probabilities do not sum to exactly 1
	adjusted int
}

// ReadCSV reads lines of decision, action and probability, with or without the player.
func ReadCSV(source string, game *games.Game, warn func(string)) (games.Strategy, error) {
	entries, err := readEntries(source)
	if err != nil {
		return games.Strategy{}, err
	}
	g := engine.Unwrap(game)
	r := &resolver{game: g, names: newIndex(g), warn: warn, exact: slices.Repeat([]*big.Rat{new(big.Rat)}, g.Size),
		byDecision: make([][2][]*entry, len(g.Decisions)), byPlayer: make([][2][]*entry, len(g.Players))}
	players := r.playerNames(entries)
	for i := range entries {
		if err := r.assign(&entries[i], players); err != nil {
			return games.Strategy{}, fmt.Errorf("line %d: %w", entries[i].line, err)
		}
	}
	for i := range g.Decisions {
		if err := r.fill(i); err != nil {
			return games.Strategy{}, err
		}
	}
	if !r.floats {
		return game.NewExactStrategy(r.exact)
	}
	return game.NewStrategy(ratio.Floats(r.exact))
}

// playerNames returns the players' names, followed by their numbers if the file shows
// where it starts to count: JSON counts from 0, but people mostly from 1.
func (r *resolver) playerNames(entries []entry) *nameSet {
	names := slices.Clone(r.game.Players)
	uses := func(n int) bool {
		number := strconv.Itoa(n)
		return slices.ContainsFunc(entries, func(e entry) bool { return e.player == number })
	}
	if fromZero, fromOne := uses(0), uses(len(names)); fromZero != fromOne && !slices.ContainsFunc(names, isProbability) {
		for p := range r.game.Players {
			if fromOne {
				p++
			}
			names = append(names, strconv.Itoa(p))
		}
	}
	return newNameSet(names)
}

// assign files a line under each decision that it bears on.
func (r *resolver) assign(e *entry, players *nameSet) error {
	g := r.game
	from, to, rank := 0, len(g.Players), 1
	if p := players.find(e.player); p >= 0 {
		from, to, rank = p%len(g.Players), p%len(g.Players)+1, 0
	} else if isProbability(e.player) {
		return fault.Inputf("the player %s may count from 0 or from 1; write the name, such as %s", parse.Quote(e.player), parse.Quote(g.Players[0]))
	} else if e.player != "" && e.player != wildcard {
		return parse.Unknown("player", e.player, g.Players)
	}
	var meant []int
	for p := from; p < to; p++ {
		if i := r.names.decisions[p].find(e.decision); i >= 0 {
			meant = append(meant, g.First[p]+i)
		}
	}
	decisions := g.Decisions[g.First[from]:g.First[to]]
	if meant == nil && e.decision == "" {
		return fault.Inputf("the decision is empty; repeat its name, or write * for every other decision")
	} else if meant == nil && e.decision != wildcard {
		return parse.Unknown("decision", e.decision, distinctNames(decisions, func(d engine.Decision) []string { return []string{d.Name} }))
	}
	found := false
	if meant == nil {
		for p := from; p < to; p++ {
			if r.offers(p, e.action) {
				found, r.byPlayer[p][rank] = true, append(r.byPlayer[p][rank], e)
			}
		}
	} else {
		decisions = nil
	}
	for _, i := range meant {
		d := &g.Decisions[i]
		decisions = append(decisions, *d)
		if e.action == wildcard || r.names.actions(d).find(e.action) >= 0 {
			found, r.byDecision[i][rank] = true, append(r.byDecision[i][rank], e)
		}
	}
	if !found {
		known := distinctNames(decisions, func(d engine.Decision) []string { return d.Actions })
		return fmt.Errorf("at %s: %w", parse.Quote(e.decision), parse.Unknown("action", e.action, known))
	}
	return nil
}

// offers reports whether a player has an action at any decision.
func (r *resolver) offers(player int, action string) bool {
	for i := r.game.First[player]; i < r.game.First[player+1]; i++ {
		if action == wildcard || r.names.actions(&r.game.Decisions[i]).find(action) >= 0 {
			return true
		}
	}
	return false
}

func distinctNames(decisions []engine.Decision, of func(engine.Decision) []string) (names []string) {
	seen := map[string]bool{}
	for _, d := range decisions {
		for _, name := range of(d) {
			if !seen[name] {
				seen[name], names = true, append(names, name)
			}
		}
	}
	return names
}

// fill sets the probabilities of a decision from the most specific lines that bear on it.
func (r *resolver) fill(decision int) error {
	d := &r.game.Decisions[decision]
	probs := r.exact[d.Offset:][:len(d.Actions)]
	own, others := r.byDecision[decision], r.byPlayer[d.Player]
	for rank, entries := range [][]*entry{own[0], own[1], others[0], others[1]} {
		isDefault := rank >= 2
		if len(entries) == 0 || rank > 0 && len(probs) == 1 {
			continue
		}
		total, err := r.spread(d, entries, probs)
		if err != nil {
			return err
		}
		if total.Sign() > 0 || !isDefault {
			return r.normalize(d, entries, probs, total, isDefault)
		}
	}
	if len(probs) == 1 {
		probs[0] = big.NewRat(1, 1)
		return nil
	}
	return fault.Inputf("%s is missing; give it probabilities, or add the line *,*,1 to play every other decision evenly", place(r.game, d))
}

// spread gives each action of a decision its probability, and returns their sum.
func (r *resolver) spread(d *engine.Decision, entries []*entry, probs []*big.Rat) (*big.Rat, error) {
	total, left := new(big.Rat), len(probs)
	given := make([]*entry, len(probs)+1) // the last is the wildcard's
	for _, e := range entries {
		a := r.names.actions(d).find(e.action)
		if a < 0 && e.action != wildcard {
			continue
		} else if a < 0 {
			a = len(probs)
		}
		if given[a] != nil {
			return nil, fault.Inputf("lines %d and %d both give %s at %s; if they are for different players, name those in a player column", given[a].line, e.line, parse.Quote(e.action), place(r.game, d))
		}
		if given[a] = e; a < len(probs) {
			probs[a], left = e.probability, left-1
			total.Add(total, e.probability)
		}
	}
	if rest := given[len(probs)]; rest != nil && left > 0 {
		share := new(big.Rat).Quo(rest.probability, big.NewRat(int64(left), 1))
		for a := range probs {
			if given[a] == nil {
				probs[a] = share
			}
		}
		total.Add(total, rest.probability)
	}
	return total, nil
}

// normalize checks that probs sum to 1. It scales them if they nearly do, or if they are the
// part that is on offer here of a mix for every other decision.
func (r *resolver) normalize(d *engine.Decision, entries []*entry, probs []*big.Rat, total *big.Rat, isDefault bool) error {
	sum, _ := total.Float64()
	if math.Abs(sum-1) <= rounding {
		r.floats = r.floats || !total.IsInt()
		return nil
	}
	whole := 0.0
	for _, e := range entries {
		p, _ := e.probability.Float64()
		whole += p
	}
	problem := fmt.Sprintf("line %d: the probabilities at %s sum to %s", entries[0].line, place(r.game, d), text.Digits(sum, 12))
	switch {
	case math.Abs(sum-1) <= tolerance:
	case isDefault && math.Abs(whole-1) <= tolerance:
		problem += ", as it lacks some of the actions given for *"
	case math.Abs(sum-1) < 0.02:
		return fault.Inputf("%s, not 1; a fraction such as 1/3 is exact", problem)
	case entries[0].player == "" && (isDefault || r.game.Markov != nil):
		return fault.Inputf("%s, not 1; a line holds for every player who has its decision and action, unless a player column names one", problem)
	default:
		return fault.Inputf("%s, not 1", problem)
	}
	if r.adjusted++; r.adjusted == 1 {
		r.warn(problem + "; they are scaled to 1, here and wherever else that happens")
	}
	for a, p := range probs {
		probs[a] = new(big.Rat).Quo(p, total)
	}
	return nil
}
