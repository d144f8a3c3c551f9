package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"weak"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/gameref"
	"github.com/nashlab/nashlab/internal/records"
	"github.com/nashlab/nashlab/internal/store"
)

// maxHeld is how many bytes of compiled games stay in memory after they were
// checked. The other games of a sweep are compiled again in their turn.
const maxHeld = 256 << 20

// A gameSource is one game of an experiment, which may or may not be in memory.
type gameSource struct {
	experiment        *Experiment
	ref               string // as the spec has it
	name, digest, key string
	held              *games.Game

	mu     sync.Mutex
	loaded weak.Pointer[subject]
}

// A subject is a game in memory, with its exact answer.
type subject struct {
	game  *games.Game
	facts *records.Game
}

// footprint is a rough count of the bytes that a game takes, and that each job on it takes again.
func footprint(game *games.Game) int64 {
	return 20*int64(engine.Unwrap(game).Nodes()) + 300*int64(engine.Unwrap(game).Size)
}

func (e *Experiment) memoryLimit() int64 {
	return cmp.Or(max(e.options.Files.MaxMemory, 0), engine.DefaultMemory)
}

func (e *Experiment) resolver() gameref.Resolver {
	return gameref.Resolver{Extra: e.options.Games, Dir: e.spec.File.Dir()}
}

func (g *gameSource) open(ctx context.Context) (*games.Game, error) {
	if g.held != nil {
		return g.held, nil
	}
	game, err := g.experiment.resolver().Open(ctx, g.ref, g.experiment.options.Files)
	if err == nil && g.digest != "" && game.Digest() != g.digest {
		return nil, fmt.Errorf("%s changed during the run", g.ref)
	}
	return game, err
}

// load compiles the game if need be, and solves it unless the folder has the answer.
func (g *gameSource) load(ctx context.Context) (*subject, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if s := g.loaded.Value(); s != nil {
		return s, nil
	}
	game, err := g.open(ctx)
	if err != nil {
		return nil, err
	}
	s, e := &subject{game, &records.Game{}}, g.experiment
	if err = e.folder.Games().Get(g.key, s.facts); errors.Is(err, store.ErrDamaged) {
		e.options.Notice(fmt.Sprintf("%v; solving %s again", err, g.name))
	}
	if store.Lost(err) {
		if s.facts, err = e.describe(ctx, g.ref, game); err == nil {
			err = e.folder.Games().Put(g.key, s.facts)
		}
	}
	if err != nil {
		return nil, err
	}
	g.loaded = weak.Make(s)
	e.recent.Store(s)
	return s, nil
}

// ensureRecord sees to it that the folder describes the game, even if every job on it was reused.
func (g *gameSource) ensureRecord(ctx context.Context) error {
	err := g.experiment.folder.Games().Get(g.key, &records.Game{})
	if store.Lost(err) {
		g.loaded = weak.Pointer[subject]{}
		_, err = g.load(ctx)
	}
	return err
}
