package gamefile_test

import (
	"os"
	"path/filepath"
	"strings"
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

func TestCornerNamesLeaveTheDigestAlone(t *testing.T) {
	var digests []string
	for corner, want := range map[string]string{`男\女`: "男 女", "": "Player 1 Player 2"} {
		path := filepath.Join(t.TempDir(), "t.csv")
		check(t, os.WriteFile(path, []byte(corner+",a,b\na,(2,1),(0,0)\nb,(0,0),(1,2)\n"), 0o600))
		game := open(t, path)
		if got := strings.Join(game.DisplayNames(), " "); got != want || game.Players()[0] != "Player 1" {
			t.Errorf("the players %q are shown as %q, want %q", game.Players(), got, want)
		}
		digests = append(digests, game.Digest())
	}
	if digests[0] != digests[1] {
		t.Error("the corner changes the digest")
	}
}
