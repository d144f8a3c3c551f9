package runner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/nashlab/nashlab/games"
	"github.com/nashlab/nashlab/games/gamefile"
	"github.com/nashlab/nashlab/internal/builtin"
	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/records"
	"github.com/nashlab/nashlab/internal/specfile"
	"github.com/nashlab/nashlab/internal/store"
	"github.com/nashlab/nashlab/internal/text"
	"github.com/nashlab/nashlab/learners"
)

// Experiment is a spec whose games and learners have all been found and checked.
type Experiment struct {
	spec     records.Spec
	options  Options
	study    *builtin.Study
	manifest *records.Manifest
	folder   records.Folder
	games    []*gameSource
	series   []*series // without repeats

	// code is the digest of the executable in a built-in experiment. That checks or times
	// this very build, so it must not pass on the results of another.
	code string

	recent atomic.Pointer[subject] // keeps the game in memory from one of its jobs to the next
}

// A series is the jobs of one learner on one game, which differ only in their seeds.
type series struct {
	records.SeriesEntry
	game    *gameSource
	learner learners.Spec
	start   string  // the path of its start file, if any
	startID string  // the hash of the strategy there
	until   float64 // NashConv at which to stop
}

// New compiles every game and checks every learner and setting. It writes nothing.
func New(ctx context.Context, spec records.Spec, options Options) (*Experiment, error) {
	spec, err := spec.Resolved()
	if err != nil {
		return nil, spec.File.Locate("", err)
	}
	if options, err = options.resolved(); err != nil {
		return nil, err
	}
	e := &Experiment{spec: spec, options: options, study: builtin.Of(spec.Builtin), manifest: records.NewManifest(spec, options.Command)}
	if spec.Builtin != "" {
		if e.code, err = executableDigest(); err != nil {
			return nil, err
		}
	}
	methods, err := e.parseLearners()
	if err != nil {
		return nil, err
	}
	if err := e.planGames(ctx, methods); err != nil {
		return nil, err
	}
	e.planTasks()
	if e.manifest.Digest, err = e.manifest.Hash(); err != nil {
		return nil, fault.Input(err)
	}
	e.folder = records.Folder(cmp.Or(options.Out, filepath.Join("results", text.Slug(spec.Name)+"-"+e.manifest.Digest[:8])))
	return e, nil
}

// A method is a learner of the spec, before it meets a game.
type method struct {
	learners.Spec
	entry      string // as the spec has it
	label      string
	iterations int64
	seeds      int
	code       string // identifies the code of a user's own learner
}

func (e *Experiment) parseLearners() ([]method, error) {
	var methods []method
	var labels []string
	seen := map[string]bool{}
	for _, l := range e.spec.Learners {
		parsed, err := learners.Parse(l.Name, e.options.Learners...)
		if err != nil {
			return nil, e.spec.File.Locate(l.Name, err)
		}
		m := method{Spec: parsed, entry: l.Name, iterations: e.spec.Length(l, parsed.Definition().Sampled), seeds: 1}
		if parsed.Seeded() {
			m.seeds = e.spec.Seeds
		}
		if slices.ContainsFunc(e.options.Learners, func(d learners.Definition) bool { return d.Name == parsed.Definition().Name }) {
			if m.code, err = executableDigest(); err != nil {
				return nil, err
			}
		}
		if id := fmt.Sprint(parsed, " ", m.iterations); !seen[id] {
			seen[id] = true
			methods, labels = append(methods, m), append(labels, parsed.Label())
		}
	}
	jobs := 0.0
	for i, label := range parse.Unique(labels) {
		methods[i].label = label
		jobs += float64(methods[i].seeds) * float64(len(e.spec.Games))
	}
	if jobs > specfile.MaxJobs {
		return nil, e.spec.File.Locate("", fault.Inputf("%s jobs are past the limit of %s", text.Count(int64(jobs)), text.Count(specfile.MaxJobs)))
	}
	return methods, nil
}

var executableDigest = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return store.SumFile(path)
})

// planGames pairs every game with the learners that can take it.
func (e *Experiment) planGames(ctx context.Context, methods []method) error {
	suited, refusals := make([]bool, len(methods)), make([]error, len(methods))
	seen, uses := map[string]bool{}, map[string]int{}
	held := int64(0)
	for _, ref := range e.spec.Games {
		source := &gameSource{experiment: e, ref: ref}
		game, err := source.open(ctx)
		if err != nil {
			return e.spec.File.Locate(ref, err)
		}
		found, _ := e.resolver().Find(ref) // it has just been opened
		source.digest = game.Digest()
		source.key = store.Key("game", fmt.Sprint(engine.Numerics), e.code, source.digest, game.Name(), fmt.Sprint(e.spec.Exact, found.BuiltIn))
		if seen[source.key] {
			continue
		}
		seen[source.key] = true
		source.name = game.Name()
		if uses[game.Name()]++; uses[game.Name()] > 1 {
			source.name += fmt.Sprint("#", uses[game.Name()])
		}
		if held += footprint(game); held < maxHeld || len(e.games) == 0 {
			source.held = game
		}
		entry := records.GameEntry{Name: source.name, Source: ref, Digest: source.digest, Key: source.key}
		for i, m := range methods {
			if err := m.Suits(game); err != nil {
				refusals[i], entry.Skipped = err, append(entry.Skipped, err.Error())
				continue
			}
			s, err := e.planSeries(source, game, m)
			if err != nil {
				return e.spec.File.Locate(m.entry, err)
			}
			suited[i], entry.Series = true, append(entry.Series, s.SeriesEntry)
			if !seen[s.Key] { // two names for one game share their jobs
				seen[s.Key], e.series = true, append(e.series, s)
			}
		}
		e.games, e.manifest.Games = append(e.games, source), append(e.manifest.Games, entry)
	}
	for i, m := range methods {
		if !suited[i] && refusals[i] != nil && (!e.study.Lenient || len(e.series) == 0) {
			return e.spec.File.Locate(m.entry, refusals[i])
		}
	}
	return nil
}

func (e *Experiment) planSeries(source *gameSource, game *games.Game, m method) (*series, error) {
	s := &series{game: source, learner: m.Spec, start: m.StartFile(), until: e.spec.Until}
	if e.study.UntilShare > 0 && s.until == 0 {
		s.until = e.study.UntilShare * game.PayoffRange()
	}
	identity := m.String()
	if s.start != "" {
		if !filepath.IsAbs(s.start) {
			s.start = filepath.Join(e.spec.File.Dir(), s.start)
		}
		_, id, err := e.loadStart(s.start, game)
		if err != nil {
			return nil, err
		}
		s.startID, identity = id, strings.TrimSuffix(identity, m.StartFile())+id
	}
	settings := fmt.Sprint(m.iterations, s.until, int64(e.spec.Budget), e.spec.Checkpoints, e.spec.Matches, e.spec.MaxMoves, e.spec.Exact, e.recordsJoint(game))
	s.SeriesEntry = records.SeriesEntry{Label: m.label, Learner: identity, Iterations: m.iterations, Seeds: m.seeds,
		Key: store.Key("series", fmt.Sprint(engine.Numerics), cmp.Or(m.code, e.code), source.digest, identity, settings)}
	return s, nil
}

// recordsJoint goes by size, since joint play can cost as much as learning.
func (e *Experiment) recordsJoint(game *games.Game) bool {
	return game.Form() == games.Normal && (e.spec.Joint || !e.study.Timed && engine.Unwrap(game).Nodes() <= 10_000)
}

// loadStart reads a start file, and returns a hash of the strategy in it.
func (e *Experiment) loadStart(path string, game *games.Game) (*games.Strategy, string, error) {
	strategy, err := gamefile.LoadStrategy(path, game, e.options.Files)
	if err != nil {
		return nil, "", fault.Input(fmt.Errorf("start is uniform, random or a strategy file: %w", err))
	}
	return &strategy, store.Key(fmt.Sprint(strategy.Probs())), nil
}

// Dir returns the result folder.
func (e *Experiment) Dir() string { return string(e.folder) }
