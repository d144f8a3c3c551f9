package experiments

import (
	"cmp"
	"fmt"
	"math"

	"github.com/nashlab/nashlab/internal/text"
)

// A tally is what the checks need of all seeds of one learner on one game.
type tally struct {
	runs            int
	worstGap        float64 // at the end of a run
	worstValueError float64
	matches         int64
	played, skipped int    // checkpoints
	whySkipped      string // the first reason
	stray, offValue string // the first checkpoint that fails each check
}

func (t *tally) add(game *gameRecord, job *jobRecord) {
	t.runs++
	t.worstGap = max(t.worstGap, job.final().NashConv)
	if e := job.final().ValueError; e != nil {
		t.worstValueError = max(t.worstValueError, *e)
	}
	for _, c := range job.Curve {
		where := func() string { return fmt.Sprintf("seed %d, iteration %s", job.Seed, text.Count(c.Iteration)) }
		if c.Skipped != "" {
			t.skipped, t.whySkipped = t.skipped+1, cmp.Or(t.whySkipped, c.Skipped)
		}
		if c.Matches > 0 {
			t.played, t.matches = t.played+1, t.matches+c.Matches
		}
		if c.Strays && t.stray == "" {
			t.stray = fmt.Sprintf("%s: the means are %s ± %s, the exact payoffs %s", where(), numbers(c.Mean), numbers(c.Stderr), numbers(c.Payoffs))
		}
		if len(game.Bounds) == 2 && t.offValue == "" {
			// Whatever the strategy, the first player can get at least the value, and be held to at most it.
			low, high := c.Payoffs[0]+c.Payoffs[1]-c.BestResponse[1], c.BestResponse[0]
			if slack := game.slack(math.Abs(low) + math.Abs(c.Payoffs[1])); game.Bounds[1] < low-slack || game.Bounds[0] > high+slack {
				t.offValue = fmt.Sprintf("%s: best responses put the value from %.12g to %.12g, the solver from %.12g to %.12g", where(), low, high, game.Bounds[0], game.Bounds[1])
			}
		}
	}
}

// checkRuns makes the checks that every experiment has, and those of its spec.
func (f *findings) checkRuns(g *gameResults, l *learnerResults) {
	t, spec, name := l.tally, f.manifest.Spec, g.name+", "+l.label+": "
	worst := ""
	if t.runs > 1 {
		worst = " in the worst of " + plural(t.runs, "seed")
	}
	if len(g.Bounds) == 2 {
		f.check(name+"the exact value lies between the best responses", t.offValue == "",
			"%s", cmp.Or(t.offValue, "at every checkpoint; the final value error is "+gap(t.worstValueError)+worst))
	}
	if t.played > 0 {
		f.check(name+"simulated means are within 5 standard errors of the exact payoffs", t.stray == "",
			"%s", cmp.Or(t.stray, text.Count(t.matches)+" matches at "+plural(t.played, "checkpoint")))
	}
	if limit := spec.MaxNashConv; limit != nil {
		f.check(name+"NashConv is at most "+text.Number(*limit), t.worstGap <= *limit, "it is %s%s", text.Number(t.worstGap), worst)
	}
	if limit := spec.MaxValueError; limit != nil && g.HasValue {
		name += "the value error is at most " + text.Number(*limit)
		if _, known := g.value(); known {
			f.check(name, t.worstValueError <= *limit, "it is %s%s", text.Number(t.worstValueError), worst)
		} else {
			f.check(name, t.worstGap <= *limit, `without the exact value ("exact: true") its only bound is NashConv, %s%s`, text.Number(t.worstGap), worst)
		}
	}
}
