package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nashlab/nashlab/experiments"
	"github.com/nashlab/nashlab/internal/fault"
	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/learners/evolve"
)

// evolveSettings are the flags that become the parameters of the dynamics, which the experiment reads and checks.
var evolveSettings = []struct{ name, kind, help string }{
	{"start", "X,Y…", "the first share of each action, for each population in turn (default even)"},
	{"time", "X", "how long to follow the shares; generations in a finite population (default 100)"},
	{"selection", "X", "how strongly payoffs count (default 1, or 0.1 for moran)"},
	{"population", "N", "the individuals of each population, for moran and fermi (default 100)"},
	{"runs", "N", "trials of each mutant's fixation; 0 for none (default 1e4, or none with --mutation)"},
	{"mutation", "X", "the chance that a step is a change to a random other action"},
	{"steps", "N", "steps to simulate with --mutation (default 1e7, or more in a large population)"},
}

func (a *app) evolveCommand() *cobra.Command {
	var options experiments.Options
	var dynamics string
	given := map[string]string{}
	cmd := &cobra.Command{
		Use:   "evolve GAME",
		Short: "Follow a population in which actions that pay more spread",
		Long: `Follow a population that plays a one-move game. A symmetric game has one, and any
other has one for each player. Under replicator and logit it is infinite, and its
rest points are listed with their stability. Under moran and fermi it is finite,
and simulated chances of fixation and long-run shares stand beside exact ones.
Tables, figures and a report go to a folder.`,
		Example: `  nashlab evolve rock-paper-scissors --start 0.6,0.3,0.1
  nashlab evolve prisoners-dilemma --dynamics moran --population 30 --runs 1M
  nashlab evolve battle-of-the-sexes --dynamics fermi --population 20 --mutation 0.01`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name, err := a.folderName(args[0])
			if err != nil {
				return err
			}
			spec := experiments.Spec{Name: name, Games: args, Seed: a.seed}
			spec.Evolve = []string{dynamicsEntry(dynamics, given)}
			result, err := a.runExperiment(cmd.Context(), spec, options)
			if err != nil {
				return err
			}
			return a.showEvolution(result)
		},
	}
	choiceFlag(cmd, &dynamics, "dynamics", string(evolve.Replicator), "the rule of change",
		string(evolve.Replicator), string(evolve.Logit), string(evolve.Moran), string(evolve.Fermi))
	separators := strings.NewReplacer(",", " ", "，", " ", ";", " ")
	for _, setting := range evolveSettings {
		typedFlag(cmd, setting.name, setting.kind, "", setting.help, func(typed string) (err error) {
			switch setting.kind {
			case "N":
				var n int64
				n, err = parse.Count(typed)
				typed = strconv.FormatInt(n, 10)
			case "X":
				_, err = parse.Rat(typed)
			}
			given[setting.name] = strings.TrimSpace(separators.Replace(typed))
			if err == nil && given[setting.name] == "" {
				return fault.Inputf("needs a value")
			}
			return err
		})
	}
	a.outputFlags(cmd, &options)
	return cmd
}

// dynamicsEntry writes the flags as a spec would have them: "moran:selection=0.1,population=20".
func dynamicsEntry(dynamics string, given map[string]string) string {
	separator := ":"
	for _, setting := range evolveSettings {
		if value, ok := given[setting.name]; ok {
			dynamics += separator + setting.name + "=" + value
			separator = ","
		}
	}
	return dynamics
}

// evolveReport is the JSON of evolve. What only the figures need stays in the folder.
type evolveReport struct {
	experimentReport
	Options            evolve.Options      `json:"options"`
	Populations        []evolve.Population `json:"populations"`
	Final              evolve.Shares       `json:"final,omitempty"`
	RestPoints         []evolve.RestPoint  `json:"rest_points,omitempty"`
	Fixation           []evolve.Fixation   `json:"fixation,omitempty"`
	RareMutationShares evolve.Shares       `json:"rare_mutation_shares,omitempty"`
	*evolve.LongRun
}

func (a *app) showEvolution(result *experiments.Result) error {
	if !a.json || len(result.Evolutions) == 0 {
		return a.showResult(result, nil)
	}
	r := result.Evolutions[0].Result
	for i := range r.Fixation {
		r.Fixation[i].BySelection = nil
	}
	report := evolveReport{
		newExperimentReport(result, nil), r.Options, r.Populations,
		r.Final, r.RestPoints, r.Fixation, r.RareMutationShares, r.LongRun,
	}
	if err := a.printJSON(report); err != nil {
		return err
	}
	return failedChecks(result)
}
