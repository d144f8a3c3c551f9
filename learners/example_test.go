package learners_test

import (
	"context"
	"fmt"
	"log"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/catalog"
	"github.com/nashlab/nashlab/learners"
)

func Example() {
	game, err := catalog.Open(context.Background(), "kuhn", games.Options{})
	if err != nil {
		log.Fatal(err)
	}
	spec, err := learners.Parse("dcfr:alpha=2")
	if err != nil {
		log.Fatal(err)
	}
	learner, err := spec.New(game, learners.Options{})
	if err != nil {
		log.Fatal(err)
	}
	learner.Step(10_000)
	fmt.Printf("%.4f\n", learner.Average().Evaluate().Payoffs[0])
	// Output: -0.0556
}

// replicator lets each action grow with its advantage over the policy.
type replicator struct{}

func (replicator) Update(b *learners.Block) {
	for lane := range b.Lanes {
		mean := 0.0
		for at := lane; at < len(b.Policy); at += b.Lanes {
			mean += b.Policy[at] * b.Value[at]
		}
		b.Worth[lane] = mean
		total := 0.0
		for at := lane; at < len(b.Policy); at += b.Lanes {
			b.Policy[at] *= 1 + 0.5*(b.Value[at]-mean)/b.Range
			total += b.Policy[at]
		}
		for at := lane; at < len(b.Policy); at += b.Lanes {
			b.Policy[at] /= total
		}
	}
}

func ExampleLocal() {
	game, err := catalog.Open(context.Background(), "prisoners-dilemma", games.Options{})
	if err != nil {
		log.Fatal(err)
	}
	learner := learners.Local(game, replicator{}, learners.Schedule{}, learners.Options{})
	learner.Step(200)
	fmt.Printf("%.3f\n", learner.Current().At(0))
	// Output: [1.000 0.000]
}
