// Package strategyfile reads and writes strategies: as JSON, which programs save, and
// as CSV, which people write. Both go by the names of decisions and actions.
package strategyfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
)

const (
	formatName = "nashlab-strategy"
	version    = 1
)

// header is what a JSON file has before its rows.
type header struct {
	Format  string   `json:"format"`
	Version int      `json:"version"`
	Game    string   `json:"game"`
	Digest  string   `json:"digest"`
	Players []string `json:"players"`
}

// WriteJSON writes a strategy with one decision a line.
func WriteJSON(w io.Writer, s games.Strategy) error {
	game := s.Game()
	head, err := json.MarshalIndent(header{formatName, version, game.Name(), game.Digest(), game.Players()}, "", "  ")
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%s,\n  \"strategy\": [", strings.TrimSuffix(string(head), "\n}"))
	separator := ""
	for _, row := range s.Rows() {
		line, err := json.Marshal(row)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(w, "%s\n    %s", separator, line); err != nil {
			return err
		}
		separator = ","
	}
	_, err = io.WriteString(w, "\n  ]\n}\n")
	return err
}

// ReadJSON reads what [WriteJSON] wrote. A strategy that was saved for other parameters
// or an earlier state of the same game is taken with a warning, if all names fit.
func ReadJSON(text string, game *games.Game, warn func(string)) (games.Strategy, error) {
	var file struct {
		header
		Strategy []games.Row `json:"strategy"`
	}
	// A newer version may have other types. Unmarshal still fills in what it can.
	err := json.Unmarshal([]byte(text), &file)
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return games.Strategy{}, fault.Inputf("line %d: the JSON is damaged: %v", lineAt(text, e.Offset), e)
	}
	switch {
	case file.Format != formatName:
		return games.Strategy{}, fault.Inputf(`this is not a strategy file, which has "format": %q; make one with --save`, formatName)
	case file.Version > version:
		return games.Strategy{}, fault.Inputf("the file has format version %d, but this nashlab reads only version %d; use a newer nashlab", file.Version, version)
	case file.Version != version && err == nil:
		return games.Strategy{}, fault.Inputf(`the file lacks "version": %d`, version)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return games.Strategy{}, fault.Inputf("line %d: %q cannot hold a %s", lineAt(text, e.Offset), e.Field, e.Value)
	} else if err != nil {
		return games.Strategy{}, fault.Input(err)
	}

	strategy, err := fromRows(file.Strategy, game)
	saved, wanted := parse.Quote(file.Game), parse.Quote(game.Name())
	switch {
	case file.Digest == game.Digest() || file.Digest == "":
		return strategy, err
	case err != nil && saved == wanted:
		return strategy, fmt.Errorf("the strategy is for another game of the name %s: %w", saved, err)
	case err != nil:
		return strategy, fmt.Errorf("the strategy is for the game %s, not %s: %w", saved, wanted, err)
	case family(file.Game) != family(game.Name()):
		return games.Strategy{}, fault.Inputf("the strategy is for the game %s, not %s; to carry it over, save it as .csv", saved, wanted)
	}
	warn(fmt.Sprintf("the strategy was saved for %s with other payoffs or rules than this game has; its decisions and actions fit", saved))
	return strategy, nil
}

func lineAt(text string, offset int64) int {
	return 1 + strings.Count(text[:min(int(offset), len(text))], "\n")
}

// family is a game's name without its parameters.
func family(name string) string {
	name, _, _ = strings.Cut(name, ":")
	return name
}

func fromRows(rows []games.Row, game *games.Game) (games.Strategy, error) {
	g := engine.Unwrap(game)
	probs, exact := make([]float64, g.Size), slices.Repeat([]*big.Rat{new(big.Rat)}, g.Size)
	names, given := newIndex(g), make([]bool, len(g.Decisions))
	for _, row := range rows {
		if row.Player < 0 || row.Player >= len(g.Players) {
			return games.Strategy{}, fault.Inputf("there is no player %d; the players are 0 to %d", row.Player, len(g.Players)-1)
		}
		i := names.decisions[row.Player].find(row.Decision)
		if i < 0 {
			return games.Strategy{}, parse.Unknown("decision", row.Decision, names.decisions[row.Player].names)
		}
		i += g.First[row.Player]
		d := &g.Decisions[i]
		if given[i] {
			return games.Strategy{}, fault.Inputf("%s is given twice", place(g, d))
		}
		given[i] = true
		if row.ExactProbs == nil {
			exact = nil
		}
		if err := fillRow(row, d, names.actions(d), probs, exact); err != nil {
			return games.Strategy{}, fmt.Errorf("at %s: %w", place(g, d), err)
		}
	}
	if i := slices.Index(given, false); i >= 0 {
		return games.Strategy{}, fault.Inputf("%s is missing", place(g, &g.Decisions[i]))
	}
	if exact != nil {
		return game.NewExactStrategy(exact)
	}
	return game.NewStrategy(probs)
}

// fillRow copies a row to its places in probs, and in exact unless that is nil.
func fillRow(row games.Row, d *engine.Decision, actions *nameSet, probs []float64, exact []*big.Rat) error {
	if len(row.Probs) != len(row.Actions) || row.ExactProbs != nil && len(row.ExactProbs) != len(row.Actions) {
		return fault.Inputf("the actions and the probabilities differ in number")
	}
	given := make([]bool, len(d.Actions))
	for k, name := range row.Actions {
		a := actions.find(name)
		if a < 0 {
			return parse.Unknown("action", name, d.Actions)
		} else if given[a] {
			return fault.Inputf("the action %s is given twice", parse.Quote(name))
		}
		given[a], probs[d.Offset+a] = true, row.Probs[k]
		if row.ExactProbs == nil {
			continue
		}
		p, ok := longFraction(row.ExactProbs[k])
		if !ok {
			return fault.Inputf(`%s in "probs_exact" is not a fraction`, parse.Quote(row.ExactProbs[k]))
		}
		// Whoever edits one of the two lists must not have the other used in silence.
		if f, _ := p.Float64(); f < row.Probs[k]-1e-9 || f > row.Probs[k]+1e-9 {
			return fault.Inputf(`"probs" and "probs_exact" disagree on %s; mend or remove "probs_exact"`, parse.Quote(name))
		}
		if exact != nil {
			exact[d.Offset+a] = p
		}
	}
	return nil
}

// maxFraction bounds the length of an exact probability. Solvers write far longer ones than people.
const maxFraction = 200_000

// longFraction reads a whole number or a fraction of two, in decimal digits only.
func longFraction(text string) (*big.Rat, bool) {
	if len(text) > maxFraction {
		return nil, false
	}
	top, bottom, isFraction := strings.Cut(text, "/")
	if !isFraction {
		bottom = "1"
	}
	num, numOK := new(big.Int).SetString(top, 10)
	den, denOK := new(big.Int).SetString(bottom, 10)
	if !numOK || !denOK || den.Sign() <= 0 {
		return nil, false
	}
	return new(big.Rat).SetFrac(num, den), true
}
