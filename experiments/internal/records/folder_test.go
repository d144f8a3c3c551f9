package records

import (
	"testing"

	"github.com/nashlab/nashlab/experiments/internal/store"
)

func TestAFolderIsKnownByItsRecordsAlone(t *testing.T) {
	f := Folder(t.TempDir())
	for _, name := range []string{"summary.csv", "games/mine.json"} {
		if err := store.WriteFile(f.Path(name), []byte("{}")); err != nil {
			t.Fatal(err)
		}
	}
	if f.CheckWritable(nil) == nil {
		t.Error("someone else's folder is accepted")
	}
	if err := f.Games().Put("key", Game{}); err != nil {
		t.Fatal(err)
	}
	if err := f.CheckWritable(nil); err != nil {
		t.Error(err)
	}
}
