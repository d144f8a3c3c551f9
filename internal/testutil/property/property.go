// Package property runs property tests from a fixed seed, so that a test that passes
// once passes always. Only tests import it.
package property

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Flags are parsed after init, so -rapid.seed=N tries another seed and -rapid.seed=0 a random one.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

// Check is rapid.Check with the seed fixed.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, holds) //nolint:forbidigo // this is the one place
}
