package learners_test

import (
	"math"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/learners"
)

func TestPSROEndsAtAnEquilibrium(t *testing.T) {
	for _, name := range []string{"kuhn", "random:rows=30,cols=20", "blotto"} {
		learner := run(t, open(t, name), "psro", 1e12)
		end := learner.Average().Evaluate()
		if end.NashConv > 1e-9 || name == "kuhn" && math.Abs(end.Payoffs[0]+1.0/18) > 1e-12 {
			t.Errorf("%s ends with %+v", name, end)
		}
	}
}

// Mixing probabilities in the place of plans would leave a NashConv of about 0.7.
func TestPSROOnLeduc(t *testing.T) {
	learner := run(t, open(t, "leduc"), "psro", 100)
	if gap := learner.Average().Evaluate().NashConv; gap < 0.15 || gap > 0.45 {
		t.Errorf("NashConv is %v, want about 0.29", gap)
	}
	if size := learner.(learners.Measurer).Measures()["population"]; size < 190 || size > 202 {
		t.Errorf("the populations have %v members", size)
	}
}

func TestPSRORefusals(t *testing.T) {
	for name, want := range map[string]string{
		"bobozan":        "markov",
		"kuhn:players=3": "two players",
		"shapley":        "constant sum",
	} {
		if err := spec(t, "psro").Suits(open(t, name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %s", name, err, want)
		}
	}
	state, _ := run(t, open(t, "kuhn"), "psro", 3).MarshalBinary()
	if run(t, open(t, "leduc"), "psro", 0).UnmarshalBinary(state) == nil {
		t.Error("the state of another game was restored")
	}
}
