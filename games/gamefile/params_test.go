package gamefile_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/nashlab/nashlab/games/gamefile"
)

func TestParametersSettleOneTable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.csv")
	if err := os.WriteFile(path, []byte("2,1;0,0\n0,0;1,2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	digests := map[string]bool{}
	for _, cells := range []string{"pairs", "numbers"} {
		game, err := gamefile.Open(t.Context(), path, "labels=none,cells="+cells, gamefile.Options{Cells: "pairs"})
		if err != nil {
			t.Fatal(err)
		}
		digests[game.Digest()] = true
	}
	if len(digests) != 2 {
		t.Error("both readings give the same game")
	}
}
