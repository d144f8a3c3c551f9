package runner

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nashlab/nashlab/experiments/internal/records"
)

func TestNumberedLabelsAreExplained(t *testing.T) {
	dir := t.TempDir()
	game := filepath.Join(dir, "game.csv")
	// Arabic needs shaping, so it is numbered whatever fonts are installed.
	if err := os.WriteFile(game, []byte(",x,y\nحجر,1,-1\nb,-1,2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	spec := records.Spec{Games: []string{game}, Learners: records.Learners("fp"), Iterations: 3}
	e, err := New(t.Context(), spec, Options{Dir: filepath.Join(dir, "out")})
	if err != nil {
		t.Fatal(err)
	}
	result, err := e.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var printed strings.Builder
	if err := result.WriteText(&printed); err != nil {
		t.Fatal(err)
	}
	notes := strings.Join(result.Notes, "\n")
	if !strings.Contains(notes, `[1] stands for "حجر"`) || !strings.Contains(printed.String(), "are numbered") {
		t.Errorf("the notes are %q, and the terminal shows\n%s", notes, &printed)
	}
}
