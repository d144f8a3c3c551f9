package gamefile

import (
	"context"
	"io"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/gamefile/internal/gambit"
	"github.com/nashlab/nashlab/internal/atomicfile"
	"github.com/nashlab/nashlab/internal/fault"
)

// Export writes a game with exact numbers, in the Gambit format that the path ends in.
// An .efg file takes any game without cycles, unrolled to a tree. An .nfg file takes
// a normal-form game, or a small tree as its reduced normal form.
func Export(ctx context.Context, path string, game *games.Game) error {
	var write func(context.Context, io.Writer, *games.Game) error
	switch extension(path) {
	case ".efg":
		write = gambit.WriteTree
	case ".nfg":
		write = gambit.WriteNormal
	default:
		return fault.Inputf("%s: the name of an exported game ends in .nfg or .efg", path)
	}
	return atomicfile.Write(path, func(w io.Writer) error { return write(ctx, w, game) })
}
