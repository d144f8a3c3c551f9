package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/nashlab/nashlab/internal/fault"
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

// findings gathers what an experiment shows, from stored records alone.
type findings struct {
	manifest *manifest
	folder   folder
	options  Options
	builtin  *builtin
	failures map[string]error // why jobs are missing, where that is known

	games    []*gameResults // those that are shown
	labels   []string       // of all learners
	overview plots.HeatMap  // the final NashConv by game and learner
	missing  bool           // whether some job or task has no result

	result   *Result
	sections []*report.Section
	current  *report.Section // where tables, notes and figures go

	drawing    errgroup.Group
	palette    []string
	figureUses map[string]int
	mu         sync.Mutex
	lettering  map[string]bool // notes on labels that no font could draw
}

// gameResults are the stored results on one game.
type gameResults struct {
	*gameRecord
	name     string
	source   string
	learners []*learnerResults
}

// learnerResults are one learner's runs on one game, by seed.
type learnerResults struct {
	label string
	runs  []*jobRecord // at least one
	tally tally
}

func newFindings(m *manifest, dir folder, options Options) *findings {
	f := &findings{manifest: m, folder: dir, options: options, builtin: findBuiltin(m.Builtin), labels: m.labels(),
		result: newResult(m, dir), figureUses: map[string]int{}, lettering: map[string]bool{}}
	f.drawing.SetLimit(options.Workers)
	f.choosePalette()
	f.section("Summary")
	return f
}

// gather reads the records game by game, and starts drawing. The caller holds the folder's lock.
func (f *findings) gather(ctx context.Context, tables *tableWriter) error {
	for _, entry := range f.manifest.Games {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := f.addGame(entry, tables); err != nil {
			return err
		}
	}
	return nil
}

// present concludes and writes the report, unless gathering ended in err. Either way it waits for the figures.
func (f *findings) present(ctx context.Context, err error) (*Result, error) {
	if f.current = f.sections[0]; err == nil {
		err = f.summarize()
	}
	if err = cmp.Or(err, f.drawing.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	for _, note := range slices.Sorted(maps.Keys(f.lettering)) {
		f.note("%s", note)
	}
	if len(f.lettering) > 0 {
		f.result.sections = append(f.result.sections, report.Section{Notes: []string{
			"Some labels could not be drawn with the fonts here, and are numbered in the figures. The report says what each number stands for; --format svg keeps the labels."}})
	}
	return f.result, f.writeReport()
}

// choosePalette gives each built-in learner the same look in every figure.
func (f *findings) choosePalette() {
	f.palette = []string{"fp", "rm", "cfr", "cfr+", "pcfr+", "dcfr", "mccfr-es", "mccfr-os"} // these get a colour to themselves
	for _, d := range learners.All() {
		if !slices.Contains(f.palette, d.Name) {
			f.palette = append(f.palette, d.Name)
		}
	}
}

func (f *findings) addGame(entry gameEntry, tables *tableWriter) error {
	g := &gameResults{gameRecord: &gameRecord{}, name: entry.Name, source: entry.Source}
	if err := f.folder.games().Get(entry.Key, g.gameRecord); store.Lost(err) {
		f.lack(entry.Name, entry.Key, err)
		return nil
	} else if err != nil {
		return err
	}
	for _, check := range g.Checks {
		f.check(g.name+": "+check.Name, check.OK, "%s", check.Detail)
	}
	for _, series := range entry.Series {
		l := &learnerResults{label: series.Label}
		for i := range uint64(series.Seeds) {
			seed := f.manifest.Spec.Seed + i
			job, err := f.folder.readJob(series.jobKey(seed))
			if store.Lost(err) {
				f.lack(jobName(g.name, l.label, seed), series.jobKey(seed), err)
				continue
			} else if err != nil {
				return err
			}
			tables.add(g, l.label, job)
			if l.tally.add(g.gameRecord, job); len(l.runs) < maxShownSeeds {
				l.runs = append(l.runs, job)
			}
		}
		if len(l.runs) > 0 {
			g.learners = append(g.learners, l)
			f.checkRuns(g, l)
		}
	}
	f.addOverviewRow(g)
	if len(f.games) < maxShownGames || f.builtin.conclude != nil {
		f.games = append(f.games, g)
		f.showGame(g, entry.Skipped)
	}
	return nil
}

// lack records that something has no result.
func (f *findings) lack(what, key string, err error) {
	reason := err.Error() + "; run the experiment again"
	if errors.Is(err, fs.ErrNotExist) {
		reason = "no result is stored; run the experiment again"
	}
	if failure := f.failures[key]; failure != nil {
		reason = failure.Error()
	}
	f.missing = true
	f.check(what+" finishes", false, "%s", reason)
}

func (f *findings) summarize() (err error) {
	defer fault.Catch("the experiment", &err)
	for _, name := range slices.Sorted(maps.Keys(f.manifest.Tasks)) {
		if err := f.folder.tasks().Get(f.manifest.Tasks[name], &struct{}{}); store.Lost(err) {
			f.lack(name, f.manifest.Tasks[name], err)
		} else if err != nil {
			return err
		}
	}
	if f.builtin.conclude != nil && (!f.missing || f.builtin.lenient) {
		f.builtin.conclude(f)
		f.result.sections = append(f.result.sections, *f.sections[0])
		return nil
	}
	if f.manifest.Spec.Seeds > 1 && !f.manifest.seeded() {
		f.note("Each learner ran once, since none draws random numbers; with start=random the seeds differ.")
	}
	if len(f.overview.Rows) > 1 {
		f.figure("overview", f.overviewFigure())
	}
	if len(f.manifest.Games) > len(f.games) && !f.missing {
		f.note("Only the first %d of %s games are shown one by one; summary.csv and curves.csv have them all.", len(f.games), text.Count(len(f.manifest.Games)))
	}
	for _, section := range append(slices.Clone(f.sections[1:]), f.sections[0]) {
		f.result.sections = append(f.result.sections, *section)
	}
	return nil
}

// game returns the results on a game, named as in the spec.
func (f *findings) game(source string) *gameResults {
	i := slices.IndexFunc(f.games, func(g *gameResults) bool { return g.source == source })
	if i < 0 {
		panic("no results on " + source)
	}
	return f.games[i]
}

// learner returns the runs of a learner, by its label.
func (g *gameResults) learner(label string) *learnerResults {
	i := slices.IndexFunc(g.learners, func(l *learnerResults) bool { return l.label == label })
	if i < 0 {
		panic("no results of " + label + " on " + g.name)
	}
	return g.learners[i]
}

func (f *findings) section(title string) *report.Section {
	f.current = &report.Section{Title: title}
	f.sections = append(f.sections, f.current)
	return f.current
}

// check adds a verdict. The detail gives the figures that were compared.
func (f *findings) check(name string, ok bool, detail string, args ...any) {
	f.result.Checks = append(f.result.Checks, Check{name, ok, fmt.Sprintf(detail, args...)})
}

func (f *findings) table(t text.Table) { f.current.Tables = append(f.current.Tables, t) }

// note adds a sentence or a paragraph, once.
func (f *findings) note(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	if slices.Contains(f.current.Notes, note) {
		return
	}
	f.current.Notes = append(f.current.Notes, note)
	if f.current != f.sections[0] && len(f.manifest.Games) > 1 {
		note = f.current.Title + ": " + note
	}
	f.result.Notes = append(f.result.Notes, note)
}

// figure draws figures/NAME.png, or the other formats asked for, in the background.
func (f *findings) figure(name string, figure plots.Figure) {
	name = text.Slug(name)
	if f.figureUses[name]++; f.figureUses[name] > 1 {
		name += fmt.Sprint("_", f.figureUses[name])
	}
	if figure.Palette == nil {
		figure.Palette = f.palette
	}
	formats := f.options.Formats
	shown := slices.IndexFunc(formats, func(format string) bool { return format != "pdf" })
	if shown < 0 {
		formats, shown = append(slices.Clone(formats), "png"), len(formats) // a page cannot show a PDF
	}
	for i, format := range formats {
		path := f.folder.path("figures/" + name + "." + format)
		f.result.Figures = append(f.result.Figures, path)
		if i == shown {
			f.current.Images = append(f.current.Images, report.Image{Path: path, Alt: figure.Title})
		}
		f.drawing.Go(func() error { return f.draw(path, format, figure) })
	}
}
