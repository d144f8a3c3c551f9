package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/learners/evolve"
)

var evolveColumns = []string{
	"game", "dynamics", "selection", "population", "mutation", "steps", "runs", "time", "start", "seed",
	"quantity", "player", "action", "case", "exact", "estimate", "stderr",
}

// evolveRows returns a row of populations.csv for each share and each chance of fixation.
func evolveRows(game string, r *evolve.Result) (rows [][]string) {
	o := r.Options
	settings := []string{
		text.Cell(game), string(o.Dynamics), floatCell(&o.Selection), fmt.Sprint(o.Population), floatCell(&o.Mutation),
		fmt.Sprint(o.Steps), fmt.Sprint(max(o.Runs, 0)), floatCell(&o.Time), strings.Trim(fmt.Sprint(o.Start), "[]"),
		fmt.Sprint(o.Seed),
	}
	add := func(quantity string, population int, action, which string, exact, estimate, stderr *float64) {
		rows = append(rows, slices.Concat(settings, []string{
			quantity, text.Cell(r.Populations[population].Name), text.Cell(action), text.Cell(which),
			floatCell(exact), floatCell(estimate), floatCell(stderr),
		}))
	}
	members := membersOf(r)
	addShares := func(quantity, which string, exact, estimate, stderr evolve.Shares) {
		if exact == nil && estimate == nil {
			return
		}
		for _, m := range members {
			action := r.Populations[m.population].Actions[m.action]
			add(quantity, m.population, action, which, m.in(exact), m.in(estimate), m.in(stderr))
		}
	}
	addShares("final", "", r.Final, nil, nil)
	for i, point := range r.RestPoints {
		addShares("rest_point", fmt.Sprint(i+1, " ", point.Stability), point.Shares, nil, nil)
	}
	addShares("rare_mutation_share", "", r.RareMutationShares, nil, nil)
	if long := r.LongRun; long != nil {
		which := "mixed"
		if !long.Mixed {
			which = "not mixed"
		}
		addShares("long_run_share", which, long.Expected, long.Mean, long.Stderr)
	}
	for _, x := range r.Fixation {
		add("fixation", x.Population, x.Mutant, residentsOf(x), &x.Exact, x.Estimate, x.Stderr)
	}
	return rows
}

// in returns the member's share, or nil if there are no shares.
func (m member) in(shares evolve.Shares) *float64 {
	if shares == nil {
		return nil
	}
	return new(m.of(shares))
}
