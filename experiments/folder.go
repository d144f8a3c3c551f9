package experiments

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/nashlab/nashlab/internal/engine"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/store"
)

const (
	manifestFormat = "nashlab-experiment"
	manifestFile   = "manifest.json"
)

// outputs are what a folder shows of the experiment in its manifest. They are made from the records.
var outputs = []string{"curves.csv", "summary.csv", "timings.csv", "bench.csv", "report.html", "figures"}

// manifest says which records of a folder make up the experiment, and what made them.
type manifest struct {
	Format   string            `json:"format"`
	Version  int               `json:"version"`
	Digest   string            `json:"digest"` // of Spec, Games and Tasks
	Builtin  string            `json:"builtin,omitempty"`
	Command  string            `json:"command,omitempty"`
	SpecFile string            `json:"spec_file,omitempty"` // its text
	Spec     Spec              `json:"spec"`
	Build    build             `json:"build"`
	Games    []gameEntry       `json:"games"`
	Tasks    map[string]string `json:"tasks,omitempty"` // keys by name
}

type build struct {
	Numerics int    `json:"numerics"`
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

type gameEntry struct {
	Name    string        `json:"name"`
	Source  string        `json:"source"`
	Digest  string        `json:"digest"`
	Key     string        `json:"key"`
	Series  []seriesEntry `json:"learners"`
	Skipped []string      `json:"skipped,omitempty"` // why some learners cannot take it
}

type seriesEntry struct {
	Label      string `json:"label"`
	Learner    string `json:"resolved"`
	Iterations int64  `json:"iterations"`
	Seeds      int    `json:"seeds"`
	Key        string `json:"key"`
}

func (s seriesEntry) jobKey(seed uint64) string { return store.Key("job", s.Key, fmt.Sprint(seed)) }

func newManifest(spec Spec, command string) *manifest {
	b := build{engine.Numerics, "unknown", runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok {
		b.Version = info.Main.Version
	}
	return &manifest{Format: manifestFormat, Version: store.Version, Builtin: spec.builtin, Command: command,
		SpecFile: spec.file.text, Spec: spec, Build: b}
}

// digest hashes what the tables depend on.
func (m *manifest) digest() (string, error) {
	settings, err := json.Marshal(manifest{Builtin: m.Builtin, Spec: m.Spec, Games: m.Games, Tasks: m.Tasks})
	// A byte that is not UTF-8 is written as an escape, but as a letter once it has been read back.
	return store.Key(strings.ReplaceAll(string(settings), `\ufffd`, "\ufffd")), err
}

// labels returns the learners of the experiment, in order.
func (m *manifest) labels() (labels []string) {
	seen := map[string]bool{}
	for _, game := range m.Games {
		for _, series := range game.Series {
			if !seen[series.Label] {
				seen[series.Label], labels = true, append(labels, series.Label)
			}
		}
	}
	return labels
}

// seeded reports whether some learner runs from more than one seed.
func (m *manifest) seeded() bool {
	return slices.ContainsFunc(m.Games, func(game gameEntry) bool {
		return slices.ContainsFunc(game.Series, func(s seriesEntry) bool { return s.Seeds > 1 })
	})
}

// folder is the path of a result folder.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

func (f folder) jobs() store.Shelf  { return store.Shelf{Dir: f.path("jobs"), Format: "nashlab-job"} }
func (f folder) games() store.Shelf { return store.Shelf{Dir: f.path("games"), Format: "nashlab-game"} }
func (f folder) tasks() store.Shelf { return store.Shelf{Dir: f.path("jobs"), Format: "nashlab-task"} }
func (f folder) states() store.Shelf {
	return store.Shelf{Dir: f.path("running"), Format: "nashlab-state"}
}

func (f folder) lockPath(key string) string { return f.path("running/" + key + ".lock") }

// lock keeps other processes from writing the manifest and the outputs.
func (f folder) lock(ctx context.Context) (*store.Lock, error) {
	return store.WaitLock(ctx, f.lockPath("folder"))
}

func (f folder) has(name string) bool {
	_, err := os.Lstat(f.path(name))
	return err == nil
}

func (f folder) readManifest() (*manifest, error) {
	path := f.path(manifestFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m := &manifest{}
	err = json.Unmarshal(data, m)
	if m.Format == manifestFormat && m.Version > store.Version {
		return nil, store.TooNew(path, m.Version)
	}
	if digest, _ := m.digest(); err != nil || m.Format != manifestFormat || digest != m.Digest {
		return nil, fmt.Errorf("%s %w", path, store.ErrDamaged)
	}
	return m, nil
}

// vet refuses a folder in which writing would replace files that nashlab did not make.
func (f folder) vet() error {
	if info, err := os.Stat(string(f)); err == nil && !info.IsDir() {
		return fault.Inputf("%s is a file; results need a folder", f)
	}
	_, err := f.readManifest()
	switch {
	case err == nil || store.Lost(err) && f.has("running/folder.lock"):
		return nil
	case !store.Lost(err):
		return fault.Input(err)
	}
	for _, name := range append([]string{manifestFile}, outputs...) {
		// Another process may have claimed the folder a moment ago; it locks before it writes.
		if f.has(name) && !f.has("running/folder.lock") {
			return fault.Inputf("%s is not a result folder, and its %s would be overwritten; choose another with --out", f, name)
		}
	}
	return nil
}

// claim makes the folder's manifest m. The outputs of other settings are set aside first.
// The caller holds the lock.
func (f folder) claim(m *manifest, notice func(string)) error {
	old, err := f.readManifest()
	switch {
	case err == nil && old.Digest == m.Digest:
		return nil
	case errors.Is(err, store.ErrDamaged):
		notice(err.Error() + ", and is written again")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	}
	if slices.ContainsFunc(outputs, f.has) {
		aside, err := f.setAside()
		if err != nil {
			return err
		}
		notice(fmt.Sprintf("%s held results for %s; their tables and figures are now in %s", f, difference(old, m), aside))
	}
	return store.Write(f.path(manifestFile), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(m)
	})
}

func (f folder) setAside() (aside string, err error) {
	n := 1
	for f.has("earlier/" + strconv.Itoa(n)) {
		n++
	}
	aside = f.path("earlier/" + strconv.Itoa(n))
	if err := os.MkdirAll(aside, 0o777); err != nil {
		return "", err
	}
	for _, name := range append(slices.Clone(outputs), manifestFile) { // the manifest last, in case of a kill
		if err := os.Rename(f.path(name), filepath.Join(aside, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return aside, nil
}

// difference names what has changed between two manifests, as far as that is not plain from the command.
func difference(old, m *manifest) string {
	if old == nil {
		return "unknown settings"
	}
	if old.Build.Numerics != m.Build.Numerics {
		return "another numerics version"
	}
	digests := map[string]string{}
	for _, game := range old.Games {
		digests[game.Source] = game.Digest
	}
	for _, game := range m.Games {
		if digest, ok := digests[game.Source]; ok && digest != game.Digest {
			return "an earlier version of " + game.Source
		}
	}
	return "other settings or code"
}

// readJob returns a finished job whose strategy file is intact.
func (f folder) readJob(key string) (*jobRecord, error) {
	record := &jobRecord{}
	if err := f.jobs().Get(key, record); err != nil {
		return nil, err
	}
	if !filepath.IsLocal(record.StrategyFile) || len(record.Curve) == 0 {
		return nil, fmt.Errorf("%s %w", f.jobs().Path(key), store.ErrDamaged)
	}
	path := f.path(record.StrategyFile)
	sum, err := store.SumFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s %w: %s is missing", f.jobs().Path(key), store.ErrDamaged, path)
	} else if err == nil && sum != record.StrategySum {
		return nil, fmt.Errorf("%s %w", path, store.ErrDamaged)
	}
	return record, err
}

// adopt copies a finished job from another folder, if that has it.
func (f folder) adopt(from folder, key string) (found bool, err error) {
	record, missing := from.readJob(key)
	if missing != nil {
		return false, nil //nolint:nilerr // the job is simply run
	}
	strategy, err := os.ReadFile(from.path(record.StrategyFile))
	if err == nil {
		err = store.WriteFile(f.path(record.StrategyFile), strategy)
	}
	if err == nil {
		err = f.jobs().Put(key, record)
	}
	return err == nil, err
}
