package exact

import (
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
)

// What the solvers were measured to take at their peak, with the game and the collector's slack.
const (
	bytesPerCell   = 130 // of a table of two players
	bytesPerAction = 500 // of a markov game
)

// checkMemory refuses a solve that would go far past the limit that the game was compiled
// under. A tree's solver watches its own memory, since it can turn to a leaner method.
func (o Options) checkMemory(g *engine.Game) error {
	var bytes int64
	switch {
	case g.Markov != nil:
		bytes = min(bytesPerAction*int64(g.Size), 4*bytesPerAction*int64(g.Markov.States())+40*int64(g.Size))
	case g.Normal != nil && len(g.Players) == 2 && !o.Pure:
		bytes = bytesPerCell * int64(g.Normal.Profiles())
	}
	if bytes > g.MaxMemory {
		return fault.Inputf("solving %s needs about %d MiB, which is past the limit; raise --max-memory, or use learn, which needs far less", g.Name, bytes>>20+1)
	}
	return nil
}
