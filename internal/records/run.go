package records

import (
	"encoding/json"
	"os"

	"github.com/nashlab/nashlab/games"
)

// Run is the result of a job. Unless it says otherwise, it describes the average strategy at the end.
type Run struct {
	Game       string  `json:"game"`
	Learner    string  `json:"learner"`
	Seed       uint64  `json:"seed"`
	Iterations int64   `json:"iterations"`
	StoppedBy  string  `json:"stopped_by"` // "iterations", "until" or "budget"
	Seconds    float64 `json:"seconds"`    // of the learning steps alone

	NashConv float64   `json:"nash_conv"`
	Payoffs  []float64 `json:"payoffs"`
	// Rate is the slope of log NashConv against log iteration over the last two factors of ten.
	Rate *float64 `json:"rate,omitempty"`
	// Nearest names the nearest known equilibrium, outside two-player constant-sum games.
	Nearest string `json:"nearest_equilibrium,omitempty"`

	Strategy     []games.Row `json:"strategy"`
	StrategyFile string      `json:"strategy_file"`
	Curve        []Point     `json:"curve"`
}

// ReadRun reads a finished job with its strategy. The caller fills in Game and Learner.
func (f Folder) ReadRun(key string, facts *Game) (Run, error) {
	job, err := f.ReadJob(key)
	if err != nil {
		return Run{}, err
	}
	last := job.Final()
	run := Run{Seed: job.Seed, Iterations: last.Iteration, StoppedBy: job.StoppedBy, Seconds: last.Seconds, NashConv: last.NashConv,
		Payoffs: last.Payoffs, Rate: FittedRate(job.Curve, facts.Range), Nearest: facts.Nearest(last), StrategyFile: f.Path(job.StrategyFile)}
	for _, c := range job.Curve {
		run.Curve = append(run.Curve, c.Point)
	}
	data, err := os.ReadFile(run.StrategyFile)
	if err != nil {
		return run, err
	}
	var file struct{ Strategy []games.Row }
	err = json.Unmarshal(data, &file)
	run.Strategy = file.Strategy
	return run, err
}
