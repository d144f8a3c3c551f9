// Package analysis turns the records of a result folder into checks, tables, figures
// and a report. It runs nothing, so a folder can be redrawn without its games.
package analysis

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/records"
	"github.com/nashlab/nashlab/internal/report"
	"github.com/nashlab/nashlab/internal/store"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/learners"
	"github.com/nashlab/nashlab/plots"
)

// The CSV files hold everything. What people look at, and memory, stop at these.
const (
	maxShownGames = 40
	maxShownSeeds = 1000
)

// Style is how a built-in experiment departs from the standard presentation.
type Style struct {
	// Conclude adds checks, tables, notes and figures. It reads stored results only, since
	// a folder can be redrawn. Unless lenient, it is not called if a job or a task has failed.
	Conclude func(*Findings)

	Plain   bool // leave out the standard figures of each game
	Lenient bool // leave out a learner that suits none of the games, rather than refuse
	Timed   bool // record nothing that slows learning down
}

// Options say what to make of a folder's records.
type Options struct {
	Style
	Formats  []string // of the figures
	Workers  int
	Tables   bool             // write the CSV files too
	Failures map[string]error // why jobs are missing, by key, where that is known
}

// Present checks the records of a folder, and writes its figures and report. The caller holds the folder's lock.
func Present(ctx context.Context, m *records.Manifest, dir records.Folder, options Options) (*Result, error) {
	f := newFindings(m, dir, options)
	if !options.Tables {
		return f.finish(ctx, f.gather(ctx, nil))
	}
	return f.finish(ctx, writeTables(dir, func(tables *tableWriter) error { return f.gather(ctx, tables) }))
}

// Findings gathers what an experiment shows, from stored records alone.
type Findings struct {
	Manifest *records.Manifest
	Folder   records.Folder
	options  Options

	games    []*Game       // those that are shown
	labels   []string      // of all learners
	overview plots.HeatMap // the final NashConv by game and learner
	missing  bool          // whether some job or task has no result

	result   *Result
	sections []*report.Section
	current  *report.Section // where tables, notes and figures go

	drawing    errgroup.Group
	palette    []string
	figureUses map[string]int
	mu         sync.Mutex
	lettering  map[string]bool // notes on labels that no font could draw
}

// Game is the stored results on one game.
type Game struct {
	*records.Game
	Name     string
	source   string
	Learners []*Learner
}

// Learner is one learner's runs on one game, by seed.
type Learner struct {
	Label string
	Runs  []*records.Job // at least one
	Tally Tally
}

func newFindings(m *records.Manifest, dir records.Folder, options Options) *Findings {
	f := &Findings{Manifest: m, Folder: dir, options: options, labels: m.Labels(),
		result: NewResult(m, dir), figureUses: map[string]int{}, lettering: map[string]bool{}}
	f.drawing.SetLimit(options.Workers)
	f.choosePalette()
	f.section("Summary")
	return f
}

// gather reads the records game by game, and starts drawing.
func (f *Findings) gather(ctx context.Context, tables *tableWriter) error {
	for _, entry := range f.Manifest.Games {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := f.addGame(entry, tables); err != nil {
			return err
		}
	}
	return nil
}

// finish concludes and writes the report, unless gathering ended in err. Either way it waits for the figures.
func (f *Findings) finish(ctx context.Context, err error) (*Result, error) {
	if f.current = f.sections[0]; err == nil {
		err = f.summarize()
	}
	if err = cmp.Or(err, f.drawing.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	for _, note := range slices.Sorted(maps.Keys(f.lettering)) {
		f.Note("%s", note)
	}
	if len(f.lettering) > 0 {
		f.result.sections = append(f.result.sections, report.Section{Notes: []string{
			"Some labels could not be drawn with the fonts here, and are numbered in the figures. The report says what each number stands for; --format svg keeps the labels."}})
	}
	return f.result, f.writeReport()
}

// choosePalette gives each built-in learner the same look in every figure.
func (f *Findings) choosePalette() {
	f.palette = []string{"fp", "rm", "cfr", "cfr+", "pcfr+", "dcfr", "mccfr-es", "mccfr-os"} // these get a colour to themselves
	for _, d := range learners.All() {
		if !slices.Contains(f.palette, d.Name) {
			f.palette = append(f.palette, d.Name)
		}
	}
}

func (f *Findings) addGame(entry records.GameEntry, tables *tableWriter) error {
	g := &Game{Game: &records.Game{}, Name: entry.Name, source: entry.Source}
	if err := f.Folder.Games().Get(entry.Key, g.Game); store.Lost(err) {
		f.lack(entry.Name, entry.Key, err)
		return nil
	} else if err != nil {
		return err
	}
	for _, check := range g.Checks {
		f.Check(g.Name+": "+check.Name, check.OK, "%s", check.Detail)
	}
	for _, series := range entry.Series {
		l := &Learner{Label: series.Label}
		for i := range uint64(series.Seeds) {
			seed := f.Manifest.Spec.Seed + i
			job, err := f.Folder.ReadJob(series.JobKey(seed))
			if store.Lost(err) {
				f.lack(records.JobName(g.Name, l.Label, seed), series.JobKey(seed), err)
				continue
			} else if err != nil {
				return err
			}
			tables.add(g, l.Label, job)
			if l.Tally.add(g.Game, job); len(l.Runs) < maxShownSeeds {
				l.Runs = append(l.Runs, job)
			}
		}
		if len(l.Runs) > 0 {
			g.Learners = append(g.Learners, l)
			f.checkRuns(g, l)
		}
	}
	f.addOverviewRow(g)
	if len(f.games) < maxShownGames || f.options.Conclude != nil {
		f.games = append(f.games, g)
		f.showGame(g, entry.Skipped)
	}
	return nil
}

// lack records that something has no result.
func (f *Findings) lack(what, key string, err error) {
	reason := err.Error() + "; run the experiment again"
	if errors.Is(err, fs.ErrNotExist) {
		reason = "no result is stored; run the experiment again"
	}
	if failure := f.options.Failures[key]; failure != nil {
		reason = failure.Error()
	}
	f.missing = true
	f.Check(what+" finishes", false, "%s", reason)
}

func (f *Findings) summarize() (err error) {
	defer fault.Catch("the experiment", &err)
	for _, name := range slices.Sorted(maps.Keys(f.Manifest.Tasks)) {
		if err := f.Folder.Tasks().Get(f.Manifest.Tasks[name], &struct{}{}); store.Lost(err) {
			f.lack(name, f.Manifest.Tasks[name], err)
		} else if err != nil {
			return err
		}
	}
	if f.options.Conclude != nil && (!f.missing || f.options.Lenient) {
		f.options.Conclude(f)
		f.result.sections = append(f.result.sections, *f.sections[0])
		return nil
	}
	if f.Manifest.Spec.Seeds > 1 && !f.Manifest.Seeded() {
		f.Note("Each learner ran once, since none draws random numbers; with start=random the seeds differ.")
	}
	if len(f.overview.Rows) > 1 {
		f.Figure("overview", f.OverviewFigure())
	}
	if len(f.Manifest.Games) > len(f.games) && !f.missing {
		f.Note("Only the first %d of %s games are shown one by one; summary.csv and curves.csv have them all.", len(f.games), text.Count(len(f.Manifest.Games)))
	}
	for _, section := range append(slices.Clone(f.sections[1:]), f.sections[0]) {
		f.result.sections = append(f.result.sections, *section)
	}
	return nil
}
