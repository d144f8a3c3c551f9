package analysis

import (
	"encoding/csv"
	"io"
	"strconv"

	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/experiments/internal/store"
	"github.com/nashlab/nashlab/internal/text"
)

// tableWriter writes the three CSV files a job at a time. Only timings has clock readings.
// A nil one writes nothing.
type tableWriter struct {
	curves, summary, timings *csv.Writer
}

var measureColumns = []string{"nodes", "nash_conv", "last_nash_conv", "payoff", "value_error", "distance",
	"correlated_gap", "coarse_gap", "matches", "mean", "stderr"}

// writeTables opens the three files, and replaces the old ones once fill has succeeded.
func writeTables(dir records.Folder, fill func(*tableWriter) error) error {
	t := &tableWriter{}
	header := func(columns ...string) []string { return append([]string{"game", "learner", "seed"}, columns...) }
	return writeCSV(dir.Path("timings.csv"), header("iteration", "seconds"), func(w *csv.Writer) error {
		t.timings = w
		columns := append(header("iterations"), measureColumns...)
		columns = append(columns, "rate", "stopped_by", "nearest_equilibrium", "strategy_file")
		return writeCSV(dir.Path("summary.csv"), columns, func(w *csv.Writer) error {
			t.summary = w
			curveColumns := append(header("iteration"), measureColumns...)
			return writeCSV(dir.Path("curves.csv"), curveColumns, func(w *csv.Writer) error {
				t.curves = w
				return fill(t)
			})
		})
	})
}

// writeCSV replaces a file atomically. A csv.Writer keeps its first error, so fill need not check its writes.
func writeCSV(path string, header []string, fill func(*csv.Writer) error) error {
	return store.Write(path, func(file io.Writer) error {
		w := csv.NewWriter(file)
		_ = w.Write(header)
		if err := fill(w); err != nil {
			return err
		}
		w.Flush()
		return w.Error()
	})
}

func (t *tableWriter) add(g *Game, learner string, job *records.Job) {
	if t == nil {
		return
	}
	row := func(c *records.Checkpoint, cells ...string) []string {
		seed := strconv.FormatUint(job.Seed, 10)
		iteration := strconv.FormatInt(c.Iteration, 10)
		return append([]string{text.Cell(g.Name), text.Cell(learner), seed, iteration}, cells...)
	}
	for _, c := range job.Curve {
		_ = t.curves.Write(row(&c, measureCells(&c)...))
		_ = t.timings.Write(row(&c, floatCell(&c.Seconds)))
	}
	last := job.Final()
	rate := records.FittedRate(job.Curve, g.Range)
	cells := append(measureCells(last), floatCell(rate), job.StoppedBy, text.Cell(g.Nearest(last)), job.StrategyFile)
	_ = t.summary.Write(row(last, cells...))
}

// measureCells follow measureColumns. Payoffs and means are the first player's.
func measureCells(c *records.Checkpoint) []string {
	var nodes string
	var mean, stderr *float64
	if c.Nodes > 0 {
		nodes = strconv.FormatInt(c.Nodes, 10)
	}
	if c.Matches > 0 {
		mean = &c.Mean[0]
		stderr = &c.Stderr[0]
	}
	return []string{
		nodes, floatCell(&c.NashConv), floatCell(&c.LastNashConv), floatCell(&c.Payoffs[0]),
		floatCell(c.ValueError), floatCell(c.Distance), floatCell(c.CorrelatedGap), floatCell(c.CoarseGap),
		strconv.FormatInt(c.Matches, 10), floatCell(mean), floatCell(stderr),
	}
}

// floatCell has all the digits of x, and is empty for nil.
func floatCell(x *float64) string {
	if x == nil {
		return ""
	}
	return strconv.FormatFloat(*x, 'g', -1, 64)
}
