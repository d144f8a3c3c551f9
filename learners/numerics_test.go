package learners_test

import (
	"crypto/sha256"
	"fmt"
	"runtime"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/learners"
	"github.com/nashlab/nashlab/sim"
)

// fingerprints holds a hash of the bits that each numerics version gives.
// The entry of a released version changes only to take in a new learner.
var fingerprints = map[int]string{1: "9aa7e1e919cabc8d26275468"}

// Stored jobs are reused as long as engine.Numerics stays the same, so the bits must too.
// CI runs this with and without the vector kernels.
func TestNumericsVersionMatchesTheBits(t *testing.T) {
	if runtime.GOARCH != "amd64" || !cpu.X86.HasFMA {
		t.Skip("math.Exp gives other bits here")
	}
	hash := sha256.New()
	for _, name := range []string{"leduc", "kuhn:players=3", "bobozan", "goldrush:coins=3", "ecard:variant=keep-none", "random:rows=40,cols=9", "cournot:firms=3"} {
		game := open(t, name)
		for _, d := range learners.All() {
			if spec(t, d.Name).Suits(game) != nil {
				continue
			}
			learner := run(t, game, d.Name+":start=random", 40)
			state, _ := learner.MarshalBinary()
			played, err := sim.Run(t.Context(), learner.Average(), sim.Options{Matches: 2000, Seed: 1, MaxMoves: 1e7})
			if err != nil {
				t.Fatal(err)
			}
			hash.Write(state)
			fmt.Fprintln(hash, learner.Average().Evaluate(), played.Mean, played.Stderr)
		}
	}
	if got := fmt.Sprintf("%x", hash.Sum(nil)[:12]); got != fingerprints[engine.Numerics] {
		t.Errorf("the results now hash to %s; if that is meant, raise engine.Numerics and add it to fingerprints", got)
	}
}
