package runner

import (
	"context"
	"errors"
	"os"

	"github.com/nashlab/nashlab/internal/analysis"
	"github.com/nashlab/nashlab/internal/builtin"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/records"
	"github.com/nashlab/nashlab/internal/store"
)

// Redraw makes the figures and the report of a result folder again, from what is
// stored there. It needs no game files. Of the options it uses Formats, Workers and Notice.
func Redraw(ctx context.Context, dir string, options Options) (*analysis.Result, error) {
	options, err := options.resolved()
	if err != nil {
		return nil, err
	}
	f := records.Folder(dir)
	if _, err := os.Stat(dir); err != nil {
		return nil, fault.Input(err)
	}
	if !f.Has(records.ManifestFile) {
		return nil, fault.Inputf("%s is not a result folder: it has no %s", dir, records.ManifestFile)
	}
	if f.Has("jobs") {
		lock, err := f.Lock(ctx)
		if err != nil {
			return nil, err
		}
		defer lock.Release()
	}
	m, err := f.ReadManifest()
	if errors.Is(err, store.ErrDamaged) {
		return nil, fault.Inputf("%w, or is not nashlab's; running the experiment again restores it, and reuses the jobs", err)
	} else if err != nil {
		return nil, fault.Input(err)
	}
	return analysis.Present(ctx, m, f, options.presentation(builtin.Of(m.Builtin)))
}
