package analysis

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/nashlab/nashlab/experiments/internal/records"
	"github.com/nashlab/nashlab/experiments/internal/store"
	"github.com/nashlab/nashlab/internal/fault"
)

// A conclusion adds a study's checks, tables, notes and figures to the findings, and its values to the result.
type conclusion func(f *Findings, study records.Study) error

// conclusions has the conclusion of each kind of study, by its key in a spec.
func conclusions() map[string]conclusion {
	return map[string]conclusion{
		records.TournamentKind: concludeFrom(concludeTournament),
		"evolve":               concludeFrom(concludeEvolve),
	}
}

// concludeFrom makes a conclusion of a function that takes the study's plan, and its jobs' records in their order.
// If a job has no record, that is a failed check and the function is not called.
func concludeFrom[Plan, Record any](conclude func(*Findings, records.Study, Plan, []Record) error) conclusion {
	return func(f *Findings, study records.Study) error {
		var plan Plan
		if err := json.Unmarshal(study.Plan, &plan); err != nil {
			return err
		}
		jobs := make([]Record, len(study.Jobs))
		complete := true
		for i, job := range study.Jobs {
			switch err := f.Folder.StudyJobs().Get(job.Key, &jobs[i]); {
			case store.MissingOrDamaged(err):
				f.reportMissing(study.JobName(job), job.Key, err)
				complete = false
			case err != nil:
				return err
			default:
				f.result.Reused++
			}
		}
		if !complete {
			f.removeStudyTables(study)
			return nil
		}
		return conclude(f, study, plan, jobs)
	}
}

// addStudies concludes each study in a section of its own.
func (f *Findings) addStudies(ctx context.Context) (err error) {
	defer fault.Catch("the experiment", &err)
	for _, study := range f.Manifest.Studies {
		if err := ctx.Err(); err != nil {
			return err
		}
		conclude, known := conclusions()[study.Kind]
		if !known {
			return fault.Inputf("%s holds jobs of the kind %q, which this nashlab lacks; upgrade it", f.Folder, study.Kind)
		}
		f.section(study.Game + ": " + study.Kind)
		if err := conclude(f, study); err != nil {
			return err
		}
	}
	return nil
}

// removeStudyTables keeps the tables of an earlier run from passing for those of one that failed.
func (f *Findings) removeStudyTables(study records.Study) {
	for _, file := range study.Files {
		if f.options.Tables && filepath.IsLocal(file) {
			_ = os.Remove(f.Folder.Path(file)) // usually there is none
		}
	}
}

// writeStudyTable writes one of a study's Files, unless the folder is only being redrawn. The first row is the header.
func (f *Findings) writeStudyTable(file string, rows [][]string) error {
	if !f.options.Tables {
		return nil
	}
	if !filepath.IsLocal(file) {
		return fmt.Errorf("%s %w", f.Folder.Path(records.ManifestFile), store.ErrDamaged)
	}
	return writeCSV(f.Folder.Path(file), rows[0], func(w *csv.Writer) error { return w.WriteAll(rows[1:]) })
}
