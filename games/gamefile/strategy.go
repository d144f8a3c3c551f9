package gamefile

import (
	"fmt"
	"io"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/atomicfile"
	"github.com/nashlab/nashlab/internal/strategyfile"
)

// SaveStrategy writes a strategy as JSON. [LoadStrategy] gets the same bits back.
func SaveStrategy(path string, strategy games.Strategy) error {
	return atomicfile.Write(path, func(w io.Writer) error { return strategyfile.WriteJSON(w, strategy) })
}

// LoadStrategy reads a strategy for a game. Of the options it uses Encoding and Warn.
func LoadStrategy(path string, game *games.Game, options Options) (strategy games.Strategy, err error) {
	text, err := options.readText(path)
	if err == nil {
		strategy, err = strategyfile.ReadJSON(text, game, options.warner(path))
	}
	if err != nil {
		return games.Strategy{}, fmt.Errorf("%s: %w", path, err)
	}
	return strategy, nil
}
