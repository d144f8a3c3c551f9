package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"testing"
)

func TestRewordNamesOptionsAndLeavesOtherText(t *testing.T) {
	limit := Inputf("%q is too large; raise %s", "Options.MaxMemory", Option("MaxMemory"))
	flag := map[string]string{"Options.MaxMemory": "<MaxMemory>", "Options.Pure": "<Pure>", "exact.Solve": "solve"}
	const reworded = `"Options.MaxMemory" is too large; raise <MaxMemory>`
	for _, c := range []struct {
		err  error
		want string
	}{
		{limit, reworded},
		{fmt.Errorf("a.star: %w (twice)", limit), "a.star: " + reworded + " (twice)"},
		{Input(fmt.Errorf("line 2: %w", limit)), "line 2: " + reworded},
		{Inputf("%w, or set %s", limit, Option("Pure")), reworded + ", or set <Pure>"},
		{errors.Join(fs.ErrClosed, limit), fs.ErrClosed.Error() + "\n" + reworded},
		{Inputf("use %s or %s", Symbol("exact.Solve"), Symbol("sim.Run")), "use solve or sim.Run"},
		{fs.ErrClosed, fs.ErrClosed.Error()},
	} {
		if got := Reword(c.err, flag); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestInputErrorKeepsItsCauseAndOptions(t *testing.T) {
	inner := Inputf("%w; see %s", fs.ErrNotExist, Option("Dir"))
	err := Inputf("%w; or %s, or %s", fmt.Errorf("x: %w", inner), Option("Cells"), Option("Dir"))
	input, ok := errors.AsType[*InputError](err)
	if !ok || !errors.Is(err, fs.ErrNotExist) || !slices.Equal(input.Options(), []string{"Cells", "Dir"}) {
		t.Errorf("%v has lost its type, cause or options", err)
	}
}
