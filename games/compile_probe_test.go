package games

import (
	"strings"
	"testing"
)

// ladder goes up a rung in one of its hundred cells, and ends at the top.
type ladder struct{ top, steps int }

func (*ladder) Start() Outcome[int]       { return Go(0) }
func (*ladder) Actions(int, int) []string { return make([]string, 10) }

func (l *ladder) Step(rung, a, b int) Outcome[int] {
	l.steps++
	if rung == l.top || a != 7 || b != 3 {
		return End[int](Int(a - b))
	}
	return Chance(Branch[int]{Weight: Int(0), Outcome: Go(-1 - rung)},
		Branch[int]{Weight: Int(1), Outcome: Go(rung + 1)})
}

func TestEndlessStatesAreFoundWithoutPlayingEveryCell(t *testing.T) {
	rules := &ladder{top: -1}
	_, err := NewMarkov(t.Context(), rules, Options{MaxStates: 50_000})
	if err == nil || !strings.Contains(err.Error(), "limit of 50000") || rules.steps > 2*probeAfter+50_000 {
		t.Errorf("after %d steps: %v", rules.steps, err)
	}
}

func TestTheProbeForeseesTheMemoryLimit(t *testing.T) {
	rules := &ladder{top: -1}
	_, err := NewMarkov(t.Context(), rules, Options{MaxStates: 1e6, MaxMemory: 8 << 20})
	if err == nil || !strings.Contains(err.Error(), "Options.MaxMemory") || rules.steps > 2*probeAfter {
		t.Errorf("after %d steps: %v", rules.steps, err)
	}
}

func TestScoutingChangesNoGameWithinTheLimit(t *testing.T) {
	scouted, err := NewMarkov(t.Context(), &ladder{top: 1999}, Options{MaxStates: 2000})
	if err != nil {
		t.Fatal(err)
	}
	plain, err := NewMarkov(t.Context(), &ladder{top: 1999}, Options{})
	if err != nil || plain.Digest() != scouted.Digest() {
		t.Errorf("the games differ: %v", err)
	}
}
