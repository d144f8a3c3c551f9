package analysis

import (
	"encoding/csv"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/experiments/internal/store"
	"github.com/nashlab/nashlab/internal/text"
)

// tableWriter writes the three CSV files a job at a time. Only timings has clock readings.
// A nil one writes nothing.
type tableWriter struct {
	curves, summary, timings *csv.Writer

	measures []string // the names of learners' own measures, which are the last columns of curves and summary
}

var pointColumns = []string{"nodes", "nash_conv", "last_nash_conv", "payoff", "value_error", "distance",
	"correlated_gap", "coarse_gap", "matches", "mean", "stderr"}

// writeTables opens the three files, and replaces the old ones once fill has succeeded.
func writeTables(m *records.Manifest, dir records.Folder, fill func(*tableWriter) error) error {
	t := &tableWriter{measures: measureNames(m, dir)}
	var own []string
	for _, name := range t.measures {
		own = append(own, "measure."+name)
	}
	job := []string{"game", "learner", "seed"}
	timings := slices.Concat(job, []string{"iteration", "seconds"})
	curves := slices.Concat(job, []string{"iteration"}, pointColumns, own)
	summary := slices.Concat(job, []string{"iterations"}, pointColumns,
		[]string{"rate", "stopped_by", "nearest_equilibrium", "strategy_file"}, own)
	return writeCSV(dir.Path("timings.csv"), timings, func(w *csv.Writer) error {
		t.timings = w
		return writeCSV(dir.Path("summary.csv"), summary, func(w *csv.Writer) error {
			t.summary = w
			return writeCSV(dir.Path("curves.csv"), curves, func(w *csv.Writer) error {
				t.curves = w
				return fill(t)
			})
		})
	})
}

// measureNames returns, sorted, the names of all measures that learners reported in the experiment's jobs.
func measureNames(m *records.Manifest, dir records.Folder) []string {
	all := map[string]float64{}
	for _, game := range m.Games {
		for _, series := range game.Series {
			for _, key := range m.JobKeys(series) {
				var job struct {
					Curve []struct{ Measures map[string]float64 }
				}
				_ = dir.Jobs().Get(key, &job) // a job that cannot be read is reported when its rows are due
				for _, c := range job.Curve {
					maps.Copy(all, c.Measures)
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(all))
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
		_ = t.curves.Write(row(&c, append(pointCells(&c), t.measureCells(&c)...)...))
		_ = t.timings.Write(row(&c, floatCell(&c.Seconds)))
	}
	last := job.Final()
	rate := records.FittedRate(job.Curve, g.Range)
	cells := append(pointCells(last), floatCell(rate), job.StoppedBy, text.Cell(g.Nearest(last)), job.StrategyFile)
	_ = t.summary.Write(row(last, append(cells, t.measureCells(last)...)...))
}

func (t *tableWriter) measureCells(c *records.Checkpoint) []string {
	cells := make([]string, len(t.measures))
	for i, name := range t.measures {
		if x, ok := c.Measures[name]; ok {
			cells[i] = floatCell(&x)
		}
	}
	return cells
}

// pointCells follow pointColumns. Payoffs and means are the first player's.
func pointCells(c *records.Checkpoint) []string {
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
