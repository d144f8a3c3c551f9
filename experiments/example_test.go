package experiments_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/nashlab/nashlab/experiments"
)

func ExampleRun() {
	dir, err := os.MkdirTemp("", "results")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	result, err := experiments.Run(context.Background(), "testdata/kuhn.yaml", experiments.Options{Dir: dir})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Checks[len(result.Checks)-1].Name)
	fmt.Println("all passed:", result.OK())
	// Output:
	// kuhn, cfr+: NashConv is at most 0.001
	// all passed: true
}
