package analysis

import (
	"cmp"
	"fmt"
	"math"

	"github.com/nashlab/nashlab/internal/records"
	"github.com/nashlab/nashlab/internal/text"
)

// A Tally is what the checks need of all seeds of one learner on one game.
type Tally struct {
	runs            int
	WorstGap        float64 // at the end of a run
	worstValueError float64
	Matches         int64
	played, skipped int    // checkpoints
	whySkipped      string // the first reason
	stray, offValue string // the first checkpoint that fails each check
}

func (t *Tally) add(game *records.Game, job *records.Job) {
	t.runs++
	t.WorstGap = max(t.WorstGap, job.Final().NashConv)
	if e := job.Final().ValueError; e != nil {
		t.worstValueError = max(t.worstValueError, *e)
	}
	for _, c := range job.Curve {
		where := func() string { return fmt.Sprintf("seed %d, iteration %s", job.Seed, text.Count(c.Iteration)) }
		if c.Skipped != "" {
			t.skipped, t.whySkipped = t.skipped+1, cmp.Or(t.whySkipped, c.Skipped)
		}
		if c.Matches > 0 {
			t.played, t.Matches = t.played+1, t.Matches+c.Matches
		}
		if c.Strays && t.stray == "" {
			t.stray = fmt.Sprintf("%s: the means are %s ± %s, the exact payoffs %s", where(), numbers(c.Mean), numbers(c.Stderr), numbers(c.Payoffs))
		}
		if len(game.Bounds) == 2 && t.offValue == "" {
			// Whatever the strategy, the first player can get at least the value, and be held to at most it.
			low, high := c.Payoffs[0]+c.Payoffs[1]-c.BestResponse[1], c.BestResponse[0]
			if slack := game.Slack(math.Abs(low) + math.Abs(c.Payoffs[1])); game.Bounds[1] < low-slack || game.Bounds[0] > high+slack {
				t.offValue = fmt.Sprintf("%s: best responses put the value from %.12g to %.12g, the solver from %.12g to %.12g", where(), low, high, game.Bounds[0], game.Bounds[1])
			}
		}
	}
}

// checkRuns makes the checks that every experiment has, and those of its spec.
func (f *Findings) checkRuns(g *Game, l *Learner) {
	t, spec, name := l.Tally, f.Manifest.Spec, g.Name+", "+l.Label+": "
	worst := ""
	if t.runs > 1 {
		worst = " in the worst of " + text.Plural(t.runs, "seed")
	}
	if len(g.Bounds) == 2 {
		f.Check(name+"the exact value lies between the best responses", t.offValue == "",
			"%s", cmp.Or(t.offValue, "at every checkpoint; the final value error is "+text.Gap(t.worstValueError)+worst))
	}
	if t.played > 0 {
		f.Check(name+"simulated means are within 5 standard errors of the exact payoffs", t.stray == "",
			"%s", cmp.Or(t.stray, text.Count(t.Matches)+" matches at "+text.Plural(t.played, "checkpoint")))
	}
	if limit := spec.MaxNashConv; limit != nil {
		f.Check(name+"NashConv is at most "+text.Number(*limit), t.WorstGap <= *limit, "it is %s%s", text.Number(t.WorstGap), worst)
	}
	if limit := spec.MaxValueError; limit != nil && g.HasValue {
		name += "the value error is at most " + text.Number(*limit)
		if _, known := g.Value(); known {
			f.Check(name, t.worstValueError <= *limit, "it is %s%s", text.Number(t.worstValueError), worst)
		} else {
			f.Check(name, t.WorstGap <= *limit, `without the exact value ("exact: true") its only bound is NashConv, %s%s`, text.Number(t.WorstGap), worst)
		}
	}
}
