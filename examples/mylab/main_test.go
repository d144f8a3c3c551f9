package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// buildApart builds this program as a module of its own, which can import nothing internal.
func buildApart(t *testing.T) (program string) {
	t.Helper()
	dir := t.TempDir()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"main.go", "morra.go", "squares.go", "../../go.mod", "../../go.sum"} {
		data, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, filepath.Base(path)), data, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	const nashlab = "github.com/nashlab/nashlab"
	program = filepath.Join(dir, "mylab.exe") // Windows needs the extension, and the others do not mind
	for _, args := range [][]string{
		{"mod", "edit", "-module=example.com/mylab", "-require=" + nashlab + "@v0.0.0", fmt.Sprintf("-replace=%s=%s", nashlab, root)},
		{"build", "-o", program, "."},
	} {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", args[0], err, output)
		}
	}
	return program
}

func TestASeparateModuleGetsEveryCommand(t *testing.T) {
	program, dir := buildApart(t), t.TempDir()
	run := func(line string) string {
		t.Helper()
		var complaints strings.Builder
		cmd := exec.CommandContext(t.Context(), program, strings.Fields(line)...)
		cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader("2\n"), &complaints
		cmd.Env = append(os.Environ(), "PATH="+dir) // so that submit finds no real cluster to ask
		output, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s", line, err, &complaints)
		}
		return string(output)
	}
	spec := "games: [morra, kuhn]\nlearners: [squares]\niterations: 1e4\nmatches: 1k\nchecks: {nash_conv: 0.02}\n"
	if err := os.WriteFile(filepath.Join(dir, "spec.yaml"), []byte(spec), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]string{
		{"list games", "morra"},
		{"list learners", "squares"},
		{"show morra:fingers=3", "Odd"},
		{"solve morra", "-1/12"},                 // (2·4 − 3·3)/(2 + 4 + 3 + 3)
		{"eval morra --strategy uniform", "0.5"}, // what either gains by keeping to one action
		{"simulate morra --trace 1 --matches 1k", "Even gets"},
		{"play morra --seat odd", "Odd: 2"},
		{"export morra --out morra.nfg", "morra.nfg"},
		{"solve morra.nfg", "-1/12"},
		{"new mine.star", "mine.star"},
		{"run spec.yaml --out study", "squares"},
		{"plot study --format svg", "study"},
		{"bench morra --learner squares --seeds 1 --budget 0.1s", "squares"},
		{"submit spec.yaml --dry-run", filepath.Base(program)},
	} {
		if output := run(c[0]); !strings.Contains(output, c[1]) {
			t.Errorf("%s printed no %q:\n%s", c[0], c[1], output)
		}
	}

	var learnt struct{ Runs []struct{ Payoffs []float64 } }
	if err := json.Unmarshal([]byte(run("learn morra --learner squares --iterations 1e4 --matches 0 --json")), &learnt); err != nil {
		t.Fatal(err)
	}
	if miss := learnt.Runs[0].Payoffs[0] + 1.0/12; max(miss, -miss) > 1e-3 {
		t.Errorf("the learner misses the value by %v", miss)
	}
}
