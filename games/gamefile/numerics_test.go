package gamefile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/games/gamefile"
)

// The files in testdata/numerics1 were saved by the first release, whose math.exp had other last bits. They reach
// the payoffs of both scripts, the names of the actions in one and those of the states in the other.
func TestStrategiesOfScriptsWithMathOutliveTheirDigest(t *testing.T) {
	for _, name := range []string{"efforts", "growth"} {
		path := filepath.Join("testdata", "numerics1", name)
		game := open(t, path+".star")
		saved, err := os.ReadFile(path + ".json")
		check(t, err)
		if strings.Contains(string(saved), game.Digest()) {
			t.Errorf("the digest of %s has not changed, so this tests nothing", name)
		}
		for _, extension := range []string{".json", ".csv"} {
			strategy, err := gamefile.LoadStrategy(path+extension, game, gamefile.Options{Warn: func(string) {}})
			check(t, err)
			if gap := strategy.Evaluate().NashConv; gap > 1e-9 {
				t.Errorf("%s%s is no longer an equilibrium: NashConv %v", name, extension, gap)
			}
		}
	}
}
